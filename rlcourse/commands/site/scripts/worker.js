// Python, in a worker, so that the page still answers while it runs. python.js talks to this.
import { loadPyodide } from "pyodide";

let call;

async function start(files, language) {
  // Pyodide fetches its own parts. They are already here, unpacked.
  const headers = { "Content-Type": "application/wasm" };
  self.fetch = async (address) =>
    new Response(files[String(address).split("/").pop()], { headers });
  const script = new Blob([files["pyodide.asm.mjs"]], { type: "text/javascript" });
  const pyodide = await loadPyodide({
    indexURL: `${location.origin}/`,
    createPyodideModule: (await import(URL.createObjectURL(script))).default,
  });
  const extractDir = pyodide.runPython("import site; site.getsitepackages()[0]");
  for (const name of ["libraries.zip", "rlcourse.zip"])
    pyodide.unpackArchive(files[name], "zip", { extractDir });
  files = {};
  call = pyodide
    .pyimport("rlcourse.commands.site.kernel")
    .in_browser(language, (printed) => postMessage({ printed }));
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
