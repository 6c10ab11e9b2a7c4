// The student's work: a record for each cell, in IndexedDB, shared by both languages and all tabs.
// docs/site.md lists the keys.
import { createStore, entries, promisifyRequest } from "idb-keyval";
import { notice, storageName } from "./page.js";

const records = new Map();
const unsaved = new Set();
const listeners = [];
const otherTabs = new BroadcastChannel(storageName);
let database;

const store = () => (database ??= createStore(storageName, "work"));

export const read = (key) => records.get(key);

// The records whose keys begin with `prefix`, as [the rest of the key, the record].
export const under = (prefix) =>
  [...records]
    .filter(([key]) => key.startsWith(prefix))
    .map(([key, record]) => [key.slice(prefix.length), record]);

// `listener` is called when another tab has changed something.
export const onChange = (listener) => listeners.push(listener);

// Returns whether everything is saved. What fails stays in memory, and is tried again next time.
// A record from another device keeps the time at which it was `made`.
export async function write(key, record, made = Date.now()) {
  const time = Math.max(made, (read(key)?.time ?? 0) + 1);
  records.set(key, { ...record, time });
  otherTabs.postMessage([[key, read(key)]]);
  unsaved.add(key);
  try {
    await Promise.all([...unsaved].map(save));
    notice("not_saved", false);
    return true;
  } catch {
    database = undefined; // a phone may close the connection while the page sleeps
    notice("not_saved");
    return false;
  }
}

async function save(key) {
  const record = read(key);
  await store()("readwrite", (work) => {
    work.put(record, key);
    work.transaction.commit(); // now, or leaving the page straight away would undo it
    return promisifyRequest(work.transaction);
  });
  if (record === read(key)) unsaved.delete(key);
}

function takeIn(found) {
  const newer = found.filter(([key, record]) => record.time > (read(key)?.time ?? 0));
  for (const [key, record] of newer) records.set(key, record);
  if (newer.length) listeners.forEach((listener) => listener());
}

async function readAll() {
  try {
    takeIn(await entries(store()));
  } catch {
    database = undefined;
    notice("not_saved");
  }
}

export function openStore() {
  otherTabs.onmessage = (event) => takeIn(event.data);
  // A tab that was asleep has missed the messages.
  document.addEventListener("visibilitychange", () => document.hidden || readAll());
  addEventListener("beforeunload", (event) => {
    const failing = document.getElementById("notice-not_saved");
    if (failing && [...unsaved].some((key) => key.startsWith("cell/"))) event.preventDefault();
  });
  return readAll();
}

// Ask the browser not to clear this site's storage when the device runs short of space.
let asked;
export const askToPersist = () => (asked ??= navigator.storage?.persist?.().catch(() => false));
