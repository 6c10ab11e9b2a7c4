// The student's journal of drills and predictions. This only stores it: question.js makes the
// entries, and rlcourse/revision/ says what they make due.
import * as store from "./store.js";

const entries = () => store.under("journal/").map(([, record]) => record.entry);

// How many exercises have passed their check, by lesson.
function solved() {
  const counts = {};
  for (const [key, { passed }] of store.under("cell/exercises/")) {
    const [lesson] = key.split("/");
    if (passed) counts[lesson] = (counts[lesson] ?? 0) + 1;
  }
  return counts;
}

// explorers/widget.py describes these calls. `add` resolves to whether everything is saved.
export const journal = {
  async add(entry) {
    const key = `journal/${entry.question}/${entry.seed}/${JSON.stringify(entry.typed)}`;
    if (store.read(key)?.entry.time <= entry.time) return true;
    store.askToPersist();
    return store.write(key, { entry });
  },
  entries: async (question) =>
    entries()
      .filter((entry) => entry.question === question)
      .sort((a, b) => a.time - b.time),
  record: async () => ({ entries: entries(), solved: solved() }),
};
