// Version 0.1.0 of this site saved whole files, through JupyterLite. They are read, never changed.
import { createStore, values } from "idb-keyval";
import { Refused, absorb } from "./absorb.js";
import { top } from "./page.js";
import * as store from "./store.js";

// The files, newest first. Each has `path`, `name`, `format`, `content` and `last_modified`.
export async function earlierFiles() {
  try {
    const name = `JupyterLite Storage - ${top.pathname}run/`;
    if (!(await indexedDB.databases()).some((database) => database.name === name)) return [];
    const files = (await values(createStore(name, "files"))).filter(
      (file) => file.type !== "directory",
    );
    return files.sort((a, b) => new Date(b.last_modified) - new Date(a.last_modified));
  } catch {
    return []; // storage is blocked, which store.js says aloud
  }
}

// Where two files answer the same exercise, the newer answer is the one on the page.
export async function carryOver() {
  for (const { path, name, content, last_modified } of await earlierFiles()) {
    if (!name.endsWith(".ipynb") || store.read(`carried/${path}`)?.last_modified === last_modified)
      continue;
    const keepWhatIsHere = () => false;
    const saved = await absorb(name, content, keepWhatIsHere).catch(
      (error) => error instanceof Refused,
    );
    if (saved) await store.write(`carried/${path}`, { last_modified });
  }
}

export function contentOf({ format, content }) {
  if (format === "base64") return Uint8Array.from(atob(content), (letter) => letter.charCodeAt(0));
  return format === "json" ? JSON.stringify(content, null, 1) : content;
}

// A bookmark such as run/notebooks/index.html?path=exercises/bn/NAME.ipynb leads to its page.
export function followBookmark() {
  const path = new URLSearchParams(location.search).get("path") ?? "";
  const [, folder, language, name] =
    path.match(/^(notebooks|exercises)\/([a-z]{2})\/([\w-]+)\.ipynb$/) ?? [];
  if (name) location.replace(new URL(`${language}/${folder}/${name}.html`, top));
}
