// Start Pyodide from files that are already at hand, afresh or from a snapshot of its memory.
const PACKAGES = "/lib/python3.14/site-packages";

// `read(name)` gives one of Pyodide's own files. `archives`, as __init__.py makes them, hold the
// packages. `options` are for `loadPyodide`, and may have `_makeSnapshot` or `_loadSnapshot`.
export function loadPython({ loadPyodide, createModule, read, archives }, options) {
  const headers = { "Content-Type": "application/wasm" };
  globalThis.fetch = async (url) => new Response(read(String(url).split("/").pop()), { headers });
  const createPyodideModule = (module) => {
    module.onRuntimeInitialized = () => {
      for (const archive of archives) install(module, archive);
      if (options._loadSnapshot) module.growMemory(options._loadSnapshot.length);
    };
    return createModule(module);
  };
  return loadPyodide({ ...options, createPyodideModule });
}

// Put an archive's files into the in-memory file system.
function install(module, archive) {
  let start = archive.indexOf("\n".charCodeAt(0)) + 1;
  for (const [name, size] of JSON.parse(new TextDecoder().decode(archive.subarray(0, start)))) {
    const path = `${PACKAGES}/${name}`;
    module.FS.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    module.FS.writeFile(path, archive.subarray(start, start + size), { canOwn: true });
    start += size;
    // A snapshot holds memory but no code. Loaded before Python starts, and in the same order,
    // NumPy's libraries have the same addresses in every run.
    if (name.endsWith(".so")) module.loadDynamicLibrary(path, { global: false, nodelete: true }, {});
  }
}
