// Fetch Python, start it in a worker, call it and stop it. kernel.py has the methods to call.
import CRC32 from "crc-32";
import { downloadAll, missing, scriptAddress, sizeOf } from "./network.js";
import { about, button, make, megabytes, progressBar, say, storageName } from "./page.js";
import * as store from "./store.js";

export const SMALL = 1e6; // bytes that are fetched without asking, such as a correction to the package
export const pieces = Object.values(about.python).flat();

const edition = CRC32.str(`${pieces} ${about.packs.worker}`) >>> 0;

// Can Python start with nothing downloaded?
export const isKept = async () => !(await missing([...pieces, ...about.packs.worker])).length;

let accept;
const accepted = new Promise((resolve) => (accept = resolve));

// Resolves once the student knows the size and has said yes. `tell` shows them the offer.
export async function agreed(tell) {
  const size = sizeOf(await missing(pieces));
  if (size < SMALL || running) return;
  tell(make("span", {}, say("offer", { size: megabytes(size) })), button("accept", accept, "main"));
  await accepted;
}

// The Python that is running, if any. It has none of the names of the one before it.
export let running;

export async function start(tell, signal) {
  if (running) return running;
  const needed = sizeOf(await missing(pieces));
  const onProgress = (done, size) => needed && !signal.aborted && tell(progressBar(done, size));
  const blobs = await downloadAll(pieces, { onProgress, signal });
  if (!store.read("python")) store.write("python", {});
  tell(say("starting"));
  const packs = {};
  for (const [name, pack] of Object.entries(about.python))
    packs[name] = new Blob(blobs.splice(0, pack.length));
  const script = await scriptAddress("worker", { signal });
  signal.throwIfAborted();
  running = new Python(script);
  await running
    .call("start", packs, `${storageName} snapshot`, edition, about.language)
    .catch((error) => Promise.reject((stop(), error)));
  return running;
}

// Ending the worker is the one way to stop a loop that needs no special headers from the host.
export function stop(reason = new Error("stopped")) {
  running?.worker.terminate();
  running?.calls.forEach(({ reject }) => reject(reason));
  running = undefined;
}

class Python {
  calls = new Map();
  count = 0;
  ran = []; // the cells that it has run from the top of the page down, each with its code
  onPrint = () => {};

  constructor(script) {
    this.worker = new Worker(script, { type: "module" });
    this.worker.onerror = (event) => stop(new Error(event.message));
    this.worker.onmessage = ({ data: { id, result, error, fatal, printed } }) => {
      if (printed !== undefined) return this.onPrint(printed);
      if (fatal) return stop(new Error(error));
      if (error) this.calls.get(id).reject(new Error(error));
      else this.calls.get(id).resolve(result);
      this.calls.delete(id);
    };
  }

  call(method, ...args) {
    return new Promise((resolve, reject) => {
      if (this !== running) return reject(new Error("stopped"));
      this.calls.set(++this.count, { resolve, reject });
      this.worker.postMessage({ id: this.count, method, args });
    });
  }
}
