// Python, in a worker, so that the page still answers while it runs. python.js talks to this.
import { loadPyodide } from "pyodide";
import { loadPython } from "./load.js";
import { Snapshot, unzipped } from "./snapshot.js";

const KERNEL = "rlcourse.commands.site.kernel";
let call;

// Pyodide holds on to what it started from, for which a phone has no memory to spare.
const free = ({ buffer }) => void structuredClone(buffer, { transfer: [buffer] });

// `packs` has a gzip file for each name in python.py.
async function start(packs, cacheName, edition, language) {
  const snapshot = new Snapshot(cacheName, edition);
  const unpack = async ([name, blob]) => [name, await unzipped(blob.stream())];
  const [memory, ...unpacked] = await Promise.all([
    snapshot.read(),
    ...Object.entries(packs).map(unpack),
  ]);
  const files = Object.fromEntries(unpacked);
  const script = new Blob([files["pyodide.asm.mjs"]], { type: "text/javascript" });
  const parts = {
    loadPyodide,
    createModule: (await import(URL.createObjectURL(script))).default,
    read: (name) => files[name],
    archives: [files.libraries, files.rlcourse],
  };
  const options = { indexURL: `${location.origin}/`, _loadSnapshot: memory, _makeSnapshot: !memory };
  const pyodide = await loadPython(parts, options).catch(async (error) => {
    await snapshot.drop(); // in case that was the cause
    throw error;
  });
  if (!memory) {
    pyodide.runPython(`import ${KERNEL} as kernel; kernel.warm_up()`);
    snapshot.write(() => pyodide.makeMemorySnapshot());
  }
  [memory, files["pyodide.asm.wasm"]].filter(Boolean).forEach(free);
  call = pyodide.pyimport(KERNEL).in_browser(language, (printed) => postMessage({ printed }));
}

self.onmessage = async ({ data: { id, method, args } }) => {
  try {
    const result =
      method === "start" ? await start(...args) : JSON.parse(call(method, JSON.stringify(args)));
    postMessage({ id, result });
  } catch (error) {
    postMessage({
      id,
      error: String(error).trim().split("\n").pop(),
      fatal: error.type === undefined,
    });
  }
};
