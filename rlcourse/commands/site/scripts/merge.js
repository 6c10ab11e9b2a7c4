// Bring work from a file in among the work on this device. No text is ever dropped: the one that is
// not shown stays behind "Bring back my earlier text".
import * as store from "./store.js";

// A record's other texts, the latest first. Version 0.2 kept just one, and not in a list.
export const earlierTexts = ({ earlier }) => [earlier ?? []].flat();

// The fields of a record that is to show `source`, and to keep its other texts.
export function replacing(record, source) {
  const others = new Set([...earlierTexts(record), record.source]);
  others.delete(source);
  others.delete(undefined);
  const earlier = [...others].sort((a, b) => (b === record.source) - (a === record.source));
  return { source, earlier, passed: false };
}

// `incoming` is a list of [key, record]. Where the device has another text for a cell,
// `ask([{ here, there }, ...])` resolves to whether the file's texts are to be shown.
// `unsure` has the text that a cell with no record shows, by key, if that too may be the student's.
// Returns whether everything was saved.
export async function mergeWork(incoming, ask, unsure = {}) {
  const textHere = (key) => store.read(key)?.source ?? unsure[key];
  const differs = ([key, { source }]) => Boolean(textHere(key)) && textHere(key) !== source;
  const conflicts = incoming.filter(differs);
  const takeFile =
    !conflicts.length ||
    (await ask(conflicts.map(([key, { source }]) => ({ here: textHere(key), there: source }))));
  const merged = ([key, record]) => {
    const now = store.read(key) ?? {};
    if (now.source === record.source) return { ...now, removed: false };
    if (takeFile || !differs([key, record])) return { ...record, ...replacing(now, record.source) };
    return { ...now, earlier: [...new Set([record.source, ...earlierTexts(now)])] };
  };
  const saved = await Promise.all(incoming.map((one) => store.write(one[0], merged(one))));
  return saved.every(Boolean);
}
