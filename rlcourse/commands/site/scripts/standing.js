// On the home page: what is due for revision, and how each lesson's questions stand.
import { journal } from "./journal.js";
import { make, say } from "./page.js";
import * as python from "./python.js";
import { startAhead } from "./running.js";

// The date where the student is, such as 2027-01-04.
export const today = () => new Date().toLocaleDateString("sv");

// Only Python knows the schedule, and a phone may not have it yet. Then just count predictions.
function counted(entries) {
  const words = (some) =>
    say("answered", { count: some.length, missed: some.filter(({ right }) => !right).length });
  const lessonOf = ({ question }) => question.split("/")[0];
  const lessons = {};
  for (const name of new Set(entries.map(lessonOf)))
    lessons[name] = words(entries.filter((entry) => lessonOf(entry) === name));
  return { summary: say("revision_waits"), lessons };
}

function show({ summary, lessons }) {
  const link = document.querySelector("#revision a");
  link.querySelector("small").textContent = summary;
  link.parentElement.hidden = false;
  for (const old of document.querySelectorAll(".topics .questions")) old.remove();
  for (const page of document.querySelectorAll("[data-page^='notebooks/']")) {
    const words = lessons[page.dataset.page.split("/")[1]];
    if (words) page.append(make("span", { className: "questions" }, words));
  }
}

export async function showStanding() {
  const record = await journal.record();
  if (!record.entries.length && !Object.keys(record.solved).length) return;
  const predictions = record.entries.filter(({ seed }) => seed === 0);
  if (!python.running) show(counted(predictions));
  await startAhead();
  const fromPython = await python.running?.call("standing", record, today()).catch(() => undefined);
  if (fromPython) show(fromPython);
}
