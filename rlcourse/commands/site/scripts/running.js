// Run a cell, after those above it that have not been run as they now stand.
import CRC32 from "crc-32";
import { canRunPython } from "./browser.js";
import { holdStill, make, say } from "./page.js";
import * as python from "./python.js";

let queue = Promise.resolve();
let stopper = new AbortController();
let atWork; // the cell whose code is running
let pageQuestions = []; // which the Python after a Stop gets ready for again

export function stop() {
  stopper.abort(atWork);
  stopper = new AbortController();
  python.stop();
  startAhead();
}

// Start Python before it is asked for, if it is on the device, and have it get ready for the page's
// `questions`, one at a time. None of the page's code runs. A failure will show when it matters.
export async function startAhead(questions = pageQuestions) {
  pageQuestions = questions;
  if (!canRunPython || document.hidden || !(await python.isKept())) return;
  const { signal } = stopper;
  const inTurn = (job) => (queue = queue.then(() => signal.aborted || job()).catch(() => {}));
  await inTurn(() => python.start(() => {}, signal));
  for (const question of questions) await inTurn(() => python.running?.call("prepare", ...question));
}

// Have the next run start from the top in a new Python, where nothing that was run has left a trace.
export function forgetRuns() {
  if (python.running?.ran.length) python.running.isSpoilt = true;
}

// The checksum of all the code down to a cell, from that of the code above it.
export const checksumAfter = (above, source) => CRC32.str(source, above);

// Do `job` with Python, when its turn comes. `host` is the cell that shows how it is going.
export async function withPython(host, job) {
  if (!canRunPython) return host.tell(say("no_python"));
  if (host.waiting) return;
  host.waiting = true;
  const tell = (...parts) => host.tell(...parts);
  await python.agreed(tell);
  const { signal } = stopper;
  host.setBusy(true);
  tell(say("running"));
  queue = queue.then(async () => {
    try {
      signal.throwIfAborted();
      if (python.running?.isSpoilt) python.stop();
      await job(await python.start(tell, signal));
    } catch (error) {
      const above = signal.reason?.element && ![host, host.check].includes(signal.reason);
      if (above) tell(linkTo(signal.reason, "stopped_above"));
      else if (signal.aborted) tell(say("stopped"));
      else tell(say(/memory|alloc/i.test(error) ? "no_memory" : "crashed", { error: error.message }));
    }
    atWork = undefined;
    host.waiting = false;
    host.setBusy(false);
  });
  return queue;
}

// `cells` go from the top of the page to the one that was asked for, which is always run.
// Returns the Python that ran them, which may be a new one.
export async function runDownTo(kernel, cells, host) {
  const { ran } = kernel;
  const stands = (cell, i) => ran[i]?.cell === cell && ran[i].source === cell.source;
  const first = cells.findIndex((cell, i) => !stands(cell, i) || i === cells.length - 1);
  // Going back brings back the names of that time, but can't undo `ACTIONS.remove(UP)`.
  const undone = ran.slice(first).map(({ cell }) => cell.key);
  if (!(await kernel.call("can_undo", undone))) {
    python.stop();
    const fresh = await python.start((...parts) => host.tell(...parts), stopper.signal);
    return runDownTo(fresh, cells, host);
  }
  ran.length = first;
  for (const cell of cells.slice(first)) {
    const [number, total] = [ran.length + 1, cells.length - 1];
    host.tell(
      number > total || cell === host ? say("running") : say("running_above", { number, total }),
    );
    const [above, { source }] = [ran.at(-1), cell];
    const checksum = checksumAfter(above?.checksum ?? 0, source);
    const error = await runOne(kernel, cell, above?.cell, host, { checksum });
    ran.push({ cell, source, checksum, error });
  }
  const cause = causeAbove(ran, host);
  host.tell(...(cause ? [linkTo(cause, "failed_above")] : []));
  return kernel;
}

// The first cell above whose error may have caused the last one's. Bad syntax is a cell's own.
function causeAbove(ran, host) {
  const place = ran.findIndex(({ cell }) => cell === host);
  const above = ran.slice(0, place < 0 ? -1 : place);
  const error = ran.slice(above.length).find((one) => one.error)?.error;
  if (!error || error.is_syntax) return undefined;
  const isMeant = ({ answer, data }) => answer || data.metadata.tags?.includes("raises-exception");
  return above.find((one) => one.error && !isMeant(one.cell))?.cell;
}

// For a widget that needs only the page's first cell. What the other cells have made is kept.
export async function runAlone(kernel, top, cell) {
  if (kernel.ran[0]?.source !== top.source) await runDownTo(kernel, [top], cell);
  cell.tell(say("running"));
  await runOne(kernel, cell, top, cell, { name: `${cell.key} alone` });
  cell.tell();
}

// Returns the cell's error, if it ended in one.
async function runOne(kernel, cell, above, host, { name = cell.key, checksum }) {
  const { source } = (atWork = cell);
  const answered = cell.answer?.source;
  kernel.onPrint = cell.outputs.printer();
  const outputs = await kernel
    .call("run", name, source, above?.key ?? "")
    .finally(() => (kernel.onPrint = () => {}));
  holdStill(host.element, () => cell.ranAs(checksum, outputs, kernel, answered));
  return outputs.find(({ kind }) => kind === "error");
}

const linkTo = (cell, words) =>
  make("a", { href: `#${(cell.answer ?? cell).element.id}` }, say(words));
