// Run by Node.js during the build: bundle each script with its libraries, into out/.
const libraries = process.argv[2];
const { buildSync } = require(`${libraries}/esbuild`);

const common = {
  bundle: true,
  minify: true,
  charset: "utf8",
  nodePaths: [libraries],
  outdir: "out",
};
buildSync({
  ...common,
  entryPoints: ["main.js", "editor.js", "markup.js", "search.js", "worker.js"],
  format: "esm",
  target: ["chrome88", "safari16.4", "firefox113"], // the oldest that browser.js admits
  external: ["node:*", "ws"], // Pyodide names these, for when it runs outside a browser
  loader: { ".woff2": "file", ".woff": "empty", ".ttf": "empty" },
});
buildSync({
  ...common,
  entryPoints: ["service-worker.js", "unfinished.js"],
  target: "es2017",
  loader: { ".html": "text" },
});
buildSync({ ...common, entryPoints: ["stills.js"], target: "es5" });
buildSync({
  ...common,
  entryPoints: ["build-pages.js"],
  platform: "node",
  outExtension: { ".js": ".cjs" },
});
