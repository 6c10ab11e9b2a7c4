// All of a student's work and their journal in one file, for another device. `rlcourse save` and
// `rlcourse load` use the same file, and docs/revision.md has its format.
import { MOST_BYTES, Refused, absorb, isTable, tidy } from "./absorb.js";
import { downloadTools } from "./files.js";
import { journal } from "./journal.js";
import { earlierTexts, mergeWork } from "./merge.js";
import { megabytes, say } from "./page.js";
import { today } from "./standing.js";
import * as store from "./store.js";

const FORMAT = 1;
const WORK = /^(cell|widget|read|file)\/|^student$/; // the other records describe this device

function asFile() {
  const content = {
    rlcourse_work: FORMAT,
    journal: store.under("journal/").map(([, record]) => record.entry),
    notebooks: {},
    files: {},
    site: Object.fromEntries(store.under("").filter(([key]) => WORK.test(key))),
  };
  const text = JSON.stringify(content);
  const isTooLarge = new Blob([text]).size > MOST_BYTES;
  document.querySelector("#everything .note").textContent = isTooLarge
    ? say("everything_too_large", { size: +megabytes(MOST_BYTES) })
    : "";
  return [`rlcourse-work-${today()}.json`, text];
}

export const offerEverything = () =>
  document.querySelector("#everything").append(downloadTools("download_everything", asFile));

export const isEverything = (content) => isTable(content) && "rlcourse_work" in content;

const isText = (value) => typeof value === "string";
const isTexts = (value) => Array.isArray(value) && value.every(isText);

const isEntry = (entry) =>
  isTable(entry) &&
  isTexts([entry.question, entry.day]) &&
  !Number.isNaN(Date.parse(entry.day)) &&
  [entry.typed, entry.mistakes].every(isTexts) &&
  [entry.right, entry.helped, entry.in_revision].every((value) => typeof value === "boolean") &&
  [entry.seed, entry.time].every(Number.isInteger);

function isRecord([key, record]) {
  if (!WORK.test(key) || !isTable(record) || !Number.isInteger(record.time)) return false;
  const { source = "", earlier = [], above = [], settings = {}, place = "", id = "" } = record;
  if (key.startsWith("file/")) return isText(record.fileName) && isTable(record.notebook);
  return (
    isTexts([source, place, id, earlier].flat()) &&
    isTexts(above) &&
    isTable(settings) &&
    isTexts(settings.typed ?? [])
  );
}

// Refuse the file before anything is changed. Returns its records, with each notebook tidied.
function checked(name, content) {
  if (content.rlcourse_work > FORMAT) throw new Refused(say("work_is_newer", { name }));
  const { journal: entries, notebooks, site } = content;
  const isWhole =
    Array.isArray(entries) &&
    entries.every(isEntry) &&
    isTable(notebooks) &&
    Object.values(notebooks).every(isTable) &&
    isTable(site) &&
    Object.entries(site).every(isRecord);
  if (!isWhole) throw new Refused(say("work_is_damaged", { name }));
  for (const [path, notebook] of Object.entries(notebooks))
    if (notebook.cells?.length !== 0) tidy(path, notebook);
  return Object.entries(site).map(([key, record]) =>
    key.startsWith("file/") ? [key, { ...record, notebook: tidy(name, record.notebook) }] : [key, record],
  );
}

// What to write of a record that both devices have, if anything. Their texts are already merged.
function merged(key, here, there) {
  if (key.startsWith("cell/")) {
    const earlier = [...new Set([here, there].flatMap(earlierTexts))];
    const passed = here.passed || (there.passed && here.source === there.source);
    return { ...here, earlier, passed };
  }
  if (key.startsWith("read/")) return there.share > here.share && there;
  const isPrediction = key.includes("/prediction-"); // its first answer stands
  return key.startsWith("widget/") && !isPrediction && there.time > here.time && there;
}

// Returns a sentence on what came in. merge.js describes `ask`.
export async function takeEverything(name, content, ask) {
  const records = checked(name, content).sort(([, a], [, b]) => a.time - b.time);
  const differs = ([key, { source, removed }]) => {
    const here = key.startsWith("cell/") && store.read(key);
    return here && isText(source) && !removed && source !== here.source;
  };
  const saved = [await mergeWork(records.filter(differs), ask)];
  // One at a time: each write also repeats all those that are not yet saved.
  for (const [key, there] of records) {
    const here = store.read(key);
    const record = here ? merged(key, here, there) : there;
    if (record) saved.push(await store.write(key, record, there.time));
  }
  const notebooks = Object.entries(content.notebooks).filter(([, { cells }]) => cells.length);
  for (const [path, notebook] of notebooks)
    saved.push(await absorb(path.split("/").pop(), notebook, ask));
  for (const entry of content.journal) saved.push(await journal.add(entry));
  return saved.every(Boolean) ? say("work_came_in", { name }) : say("not_saved");
}
