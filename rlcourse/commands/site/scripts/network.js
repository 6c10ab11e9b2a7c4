// Fetch files over a connection that may be slow or cut, and keep them in the browser's cache.
// A pack is one gzip file in pieces: a list of [address, size]. See shared.py.
import { about, notice, storageName, top } from "./page.js";

const SILENCE = 20_000; // milliseconds with no byte, after which a connection counts as cut
const PAUSE = 3_000; // between attempts

// There is no cache on a plain http address, nor in some private windows.
export const cache = Promise.resolve(globalThis.caches?.open(storageName)).catch(() => undefined);

export const kept = async (address) =>
  (await cache)?.match(new URL(address, top)).catch(() => undefined);

export class Outdated extends Error {}

// One attempt. `onBytes` hears how much has come so far.
async function fetchWhole(address, { onBytes, signal, ...options } = {}) {
  const cut = new AbortController();
  let timer = setTimeout(() => cut.abort(), SILENCE);
  signal?.throwIfAborted();
  signal?.addEventListener("abort", () => cut.abort());
  const response = await fetch(new URL(address, top), { ...options, signal: cut.signal });
  if (response.status === 404) throw new Outdated();
  if (!response.ok) throw new Error(response.statusText);
  const [reader, chunks] = [response.body.getReader(), []];
  for (let size = 0, read; !(read = await reader.read()).done;) {
    clearTimeout(timer);
    timer = setTimeout(() => cut.abort(), SILENCE);
    chunks.push(read.value);
    onBytes?.((size += read.value.length));
  }
  clearTimeout(timer);
  return new Blob(chunks, { type: response.headers.get("Content-Type") });
}

// Returns whether the file is now in the cache.
export async function keep(address, blob, headers = {}) {
  try {
    await (await cache).put(new URL(address, top), new Response(blob, { headers }));
    return true;
  } catch {
    if (await cache) notice("not_kept");
    return false;
  }
}

// Try until the file has come. `size`, if it is known, tells a whole file from a cut one.
export async function fetchPatiently(address, { size, quiet, ...options } = {}) {
  for (let failed = false; ; failed = true) {
    try {
      const onBytes = (bytes) => (failed && notice("no_network", false), options.onBytes?.(bytes));
      const blob = await fetchWhole(address, {
        ...options,
        onBytes,
        ...(failed && { cache: "reload" }),
      });
      if (blob.size === (size ?? blob.size)) return blob;
    } catch (error) {
      if (options.signal?.aborted) throw (notice("no_network", false), error);
      if (error instanceof Outdated) throw (quiet || notice("outdated"), error);
    }
    if (!quiet) notice("no_network");
    await new Promise((resolve) => {
      setTimeout(resolve, PAUSE);
      addEventListener("online", resolve, { once: true });
      options.signal?.addEventListener("abort", resolve, { once: true });
    });
  }
}

// A file of shared/, from the cache if it is there.
export async function download([address, size], options = {}) {
  const found = await kept(address);
  if (found) return found.blob();
  const blob = await fetchPatiently(address, { size, cache: "force-cache", ...options });
  await keep(address, blob);
  return blob;
}

export const sizeOf = (pieces) => pieces.reduce((total, [, size]) => total + size, 0);

export async function missing(pieces) {
  const found = await Promise.all(pieces.map(([address]) => kept(address)));
  return pieces.filter((_, i) => !found[i]);
}

// Do `work` for each piece, three at a time. It is handed a function that hears of its bytes.
export async function inTurn(pieces, work, onProgress) {
  const [results, bytes] = [[], pieces.map(() => 0)];
  const waiting = pieces.entries(); // shared by the three
  const lane = async () => {
    for (const [i, piece] of waiting) {
      const onBytes = (count) => {
        bytes[i] = count;
        onProgress?.(
          bytes.reduce((a, b) => a + b),
          sizeOf(pieces),
        );
      };
      results[i] = await work(piece, onBytes);
      onBytes(piece[1]);
    }
  };
  await Promise.all([lane(), lane(), lane()]);
  return results;
}

export const downloadAll = (pieces, { onProgress, ...options } = {}) =>
  inTurn(pieces, (piece, onBytes) => download(piece, { ...options, onBytes }), onProgress);

const joined = (blobs) =>
  new Response(new Blob(blobs).stream().pipeThrough(new DecompressionStream("gzip")));

export const unpackJson = async (pack) => joined(await downloadAll(pack)).json();

// The address, inside this browser, of one of the scripts that come on demand.
export async function scriptAddress(name, options) {
  const code = await joined(await downloadAll(about.packs[name], options)).arrayBuffer();
  return URL.createObjectURL(new Blob([code], { type: "text/javascript" }));
}

const modules = {};
export const load = (name) =>
  (modules[name] ??= scriptAddress(name).then((address) => import(address)));
