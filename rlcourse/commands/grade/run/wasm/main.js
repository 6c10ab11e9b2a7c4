// What Deno runs. `build` saves a snapshot of a warmed-up Python. `serve` restores it, gives
// up every permission, and runs kernel.py on standard input and output. See runtime.py.

const deno = Deno;
const PACKAGES = "/lib/python3.14/site-packages";
const GUEST = "rlcourse.commands.grade.run.wasm.guest";
const ENVIRONMENT = { PYTHONHASHSEED: "0", PYTHONBREAKPOINT: "0", IPYTHONDIR: "/tmp" };
const read = (name) => deno.readFileSync(name);

/** Start Pyodide as the site does, in what it takes for a browser's worker, on any system. */
async function loadPython(index, options) {
  delete globalThis.Deno;
  delete globalThis.process;
  globalThis.WorkerGlobalScope = Object;
  Object.defineProperty(globalThis, "location", { value: new URL("file:///") });
  const { loadPyodide } = await import("./pyodide.mjs");
  const { default: createModule } = await import("./pyodide.asm.mjs");
  const headers = { "Content-Type": "application/wasm" };
  globalThis.fetch = async (url) => new Response(read(String(url).split("/").pop()), { headers });
  WebAssembly.instantiateStreaming = async (response, imports) =>
    WebAssembly.instantiate(await (await response).arrayBuffer(), imports);

  const createPyodideModule = (module) => {
    module.onRuntimeInitialized = () => {
      installPackages(module, index);
      if (options._loadSnapshot) module.growMemory(options._loadSnapshot.length);
    };
    return createModule(module);
  };
  const settings = { indexURL: "/", env: ENVIRONMENT, jsglobals: {}, createPyodideModule };
  return await loadPyodide({ ...settings, ...options });
}

/** Fill the in-memory file system from packages.bin. `index` has each file's name and place. */
function installPackages(module, index) {
  const contents = read("packages.bin");
  for (const [name, start, end] of index) {
    const path = `${PACKAGES}/${name}`;
    module.FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    module.FS.writeFile(path, contents.subarray(start, end), { canOwn: true });
    // A snapshot holds memory but no code. Loaded before Python starts, and in the same order,
    // NumPy's libraries have the same addresses in every run.
    if (name.endsWith(".so")) module.loadDynamicLibrary(path, { global: false, nodelete: true }, {});
  }
}

async function build(index) {
  const python = await loadPython(index, { _makeSnapshot: true });
  python.runPython(`import ${GUEST} as guest; guest.warm_up()`);
  deno.writeFileSync("snapshot.bin", python.makeMemorySnapshot());
}

async function serve(index) {
  const python = await loadPython(index, { _loadSnapshot: read("snapshot.bin") });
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
    read("index.json");
  } catch (error) {
    if (error instanceof deno.errors.NotCapable) return;
  }
  throw new Error("files can still be read");
}

await { build, serve }[deno.args[0]](JSON.parse(deno.readTextFileSync("index.json")));
deno.exit();
