// What Deno runs. `build` saves a snapshot of a warmed-up Python. `serve` restores it, gives
// up every permission, and runs kernel.py on standard input and output. See runtime.py.

import { loadPython } from "./load.js";

const deno = Deno;
const GUEST = "rlcourse.commands.grade.run.wasm.guest";
const ENVIRONMENT = { PYTHONHASHSEED: "0", PYTHONBREAKPOINT: "0", IPYTHONDIR: "/tmp" };
const read = (name) => deno.readFileSync(name);

/** Start Pyodide as the site does, in what it takes for a browser's worker, on any system. */
async function startPython(options) {
  delete globalThis.Deno;
  delete globalThis.process;
  globalThis.WorkerGlobalScope = Object;
  Object.defineProperty(globalThis, "location", { value: new URL("file:///") });
  const { loadPyodide } = await import("./pyodide.mjs");
  const { default: createModule } = await import("./pyodide.asm.mjs");
  WebAssembly.instantiateStreaming = async (response, imports) =>
    WebAssembly.instantiate(await (await response).arrayBuffer(), imports);
  const parts = { loadPyodide, createModule, read, archives: [read("packages.bin")] };
  return await loadPython(parts, { indexURL: "/", env: ENVIRONMENT, jsglobals: {}, ...options });
}

async function build() {
  const python = await startPython({ _makeSnapshot: true });
  python.runPython(`import ${GUEST} as guest; guest.warm_up()`);
  deno.writeFileSync("snapshot.bin", python.makeMemorySnapshot());
}

async function serve() {
  const python = await startPython({ _loadSnapshot: read("snapshot.bin") });
  python.setStdin({ read: (buffer) => deno.stdin.readSync(buffer) ?? 0 });
  python.setStdout({ write: (buffer) => deno.stdout.writeSync(buffer) });
  dropPermissions();
  const processTime = () => (deno.cpuUsage().user + deno.cpuUsage().system) / 1e6;
  python.pyimport(GUEST).serve(deno.pid, processTime);
}

/** Give up reading, the one permission that starting needs, and throw if any is left. */
function dropPermissions() {
  deno.permissions.revokeSync({ name: "read", path: "." });
  for (const name of ["read", "write", "net", "env", "sys", "run", "ffi"])
    if (deno.permissions.revokeSync({ name }).state === "granted")
      throw new Error(`the permission "${name}" is still granted`);
  // Deno lets these store data or start threads without asking for a permission.
  for (const name of ["localStorage", "sessionStorage", "caches", "Worker", "WebSocket", "fetch"])
    delete globalThis[name];
  try {
    read("main.js");
  } catch (error) {
    if (error instanceof deno.errors.NotCapable) return;
  }
  throw new Error("files can still be read");
}

await { build, serve }[deno.args[0]]();
deno.exit();
