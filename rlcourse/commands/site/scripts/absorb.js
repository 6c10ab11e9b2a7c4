// Take in a notebook file. One of the course's gives its work to the course's own page. Any other,
// such as an instructor's handout, is kept whole and shown by open.html.
import CRC32 from "crc-32";
import { inThisLanguage } from "./cell.js";
import { mergeWork } from "./merge.js";
import { unpackJson } from "./network.js";
import { MOST_ANCHORS } from "./notebook.js";
import { about, megabytes, say } from "./page.js";
import * as store from "./store.js";

export const MOST_BYTES = 20e6;
const MOST_CELLS = 2000;

export class Refused extends Error {}

const fingerprint = (source) => CRC32.str(source.trim()) >>> 0;
export const isTable = (value) =>
  typeof value === "object" && value !== null && !Array.isArray(value);
const table = (value) => (isTable(value) ? value : {});

// The file's cells with no outputs, and with nothing in them of an unexpected type.
export function tidy(name, { cells, metadata }) {
  if (!Array.isArray(cells) || !cells.length || !cells.every(isTable))
    throw new Refused(say("not_a_notebook", { name }));
  if (cells.length > MOST_CELLS) throw tooLarge(name);
  const ids = new Set();
  const tidyCell = (cell, i) => {
    const id =
      /^[\w-]{1,64}$/.test(cell.id ?? "") && !ids.has(cell.id) ? String(cell.id) : `unnamed-${i}`;
    ids.add(id);
    const { nbgrader, tags, ...rest } = table(cell.metadata);
    return {
      id,
      cell_type: ["code", "markdown"].includes(cell.cell_type) ? cell.cell_type : "raw",
      source: [cell.source ?? ""].flat().join("").replace(/\r\n?/g, "\n"),
      metadata: {
        ...rest,
        ...(isTable(nbgrader) && { nbgrader }),
        ...(Array.isArray(tags) && { tags }),
      },
      attachments: isTable(cell.attachments) ? cell.attachments : undefined,
    };
  };
  return { cells: cells.map(tidyCell), metadata: table(metadata) };
}

const tooLarge = (name) =>
  new Refused(say("too_large", { name, size: +megabytes(MOST_BYTES), cells: MOST_CELLS }));

export async function readFile(file) {
  if (file.size > MOST_BYTES) throw tooLarge(file.name);
  const start = new Uint16Array(await file.slice(0, file.size < 2 ? 0 : 2).arrayBuffer())[0];
  const text = new TextDecoder(start === 0xfeff ? "utf-16" : "utf-8").decode(
    await file.arrayBuffer(),
  );
  try {
    return JSON.parse(text);
  } catch {
    throw new Refused(say("not_a_notebook", { name: file.name }));
  }
}

// Returns the address of the page that now shows the notebook, or nothing if it could not be saved.
// merge.js describes `ask`.
export async function absorb(fileName, content, ask) {
  const notebook = tidy(fileName, table(content));
  const { pages, released } = await unpackJson(about.packs.catalogue);
  const { name, handout } = table(notebook.metadata.rlcourse);
  const graded = notebook.cells.some((cell) => cell.metadata.nbgrader?.solution);
  const page = `${graded && pages[`exercises/${name}`] ? "exercises" : "notebooks"}/${name}`;
  if (!handout && pages[page]) {
    const work = workIn(page, notebook.cells, courseCells(pages[page], released[page] ?? []));
    return (await mergeWork(work, ask)) && `${page}.html`;
  }
  const [id, kept] = keptCopyOf(notebook) ?? [];
  if (kept) return (await mergeCopy(`file/${id}`, kept, notebook, ask)) && `open.html?file=${id}`;
  const newId = idOf(notebook);
  return (await store.write(`file/${newId}`, { fileName, notebook })) && `open.html?file=${newId}`;
}

function idOf({ cells }) {
  const text = JSON.stringify(cells.map((cell) => cell.source));
  return `${fingerprint(text).toString(16)}-${text.length}`;
}

// For `workIn`: a file's cell on a page of the course.
const courseCells =
  (known, released) =>
  ({ id, cell_type, source, metadata }) => {
    const print = fingerprint(source);
    const named = metadata.nbgrader?.grade_id ?? metadata.rlcourse_key;
    const cell =
      known.find(({ key }) => key === named) ??
      known.find(({ fingerprints }) => fingerprints.includes(print));
    const isGiven =
      cell?.fingerprints.includes(print) ||
      released.includes(print) ||
      (cell_type !== "code" && /^(cell|prediction|drill)s?\b/.test(id));
    return { key: cell?.key, isGiven };
  };

// The cells that hold the student's work, each as [the key of its record, the record].
// `identify(cell)` gives the `key` that the page knows it by, if any, and whether it `isGiven` as is.
function workIn(page, cells, identify) {
  const work = [];
  const standing = new Set(
    store.under(`cell/${page}/`).map(([, { source, removed }]) => removed || source),
  );
  let above = [];
  cells.forEach((cell, rank) => {
    const { source, metadata } = cell;
    const { key, isGiven } = identify(cell);
    const add = (name, place) => work.push([`cell/${page}/${name}`, { source, above, ...place }]);
    const own = { prose: cell.cell_type !== "code", rank };
    const isCheck = metadata.nbgrader?.grade && !metadata.nbgrader.solution;
    if (!isGiven && !isCheck && source.trim()) {
      if (key) add(key);
      else if (isOwn(cell)) add(cell.id, own);
      else if (!standing.has(source)) add(`own-${fingerprint(source)}-${rank}`, own);
    }
    if (key) above = [key, ...above].slice(0, MOST_ANCHORS);
  });
  return work;
}

const isOwn = ({ id }) => id.startsWith("own-");
const isChanged = ({ metadata }) => Boolean(metadata.rlcourse_key); // on this site, by a student
const mayBeWork = (cell) => isChanged(cell) || cell.metadata.nbgrader?.solution;
const sameText = (a, b) => inThisLanguage(a.source) === inThisLanguage(b.source);
const byId = ({ cells }) => new Map(cells.map((cell) => [cell.id, cell]));

// The opened file that this notebook is a copy of, as [its id, its notebook]: all that differs is
// a student's work. A corrected handout is another notebook, and never replaces the first.
function keptCopyOf(notebook) {
  const [theirs, exact] = [byId(notebook), idOf(notebook)];
  // JupyterLab does not mark a student's cell, but only a student adds one to a handout.
  const wasAdded = (cell) =>
    isOwn(cell) || (notebook.metadata.rlcourse?.handout && !cell.metadata.nbgrader);
  const isCopyOf = (kept) => {
    const ours = byId(kept);
    const given = kept.cells.filter((cell) => !isOwn(cell));
    const agrees = (cell, other) =>
      other && (sameText(cell, other) || mayBeWork(cell) || mayBeWork(other));
    return (
      kept.metadata.rlcourse?.name === notebook.metadata.rlcourse?.name &&
      given.every((cell) => agrees(cell, theirs.get(cell.id))) &&
      given.some((cell) => sameText(cell, theirs.get(cell.id))) &&
      notebook.cells.every((cell) => ours.has(cell.id) || wasAdded(cell))
    );
  };
  if (store.read(`file/${exact}`) && !notebook.cells.some(isChanged)) return [exact, notebook];
  const [id, file] = store.under("file/").find(([, file]) => isCopyOf(file.notebook)) ?? [];
  return file && [id, file.notebook];
}

function mergeCopy(page, kept, notebook, ask) {
  const ours = byId(kept);
  const unsure = {};
  const identify = (cell) => {
    const given = ours.get(cell.id);
    if (!given) return {};
    const key = fileKey(given);
    // Either of two files may be the blank one, unless this site has marked the work in just one.
    if (isChanged(given) || !isChanged(cell)) unsure[`cell/${page}/${key}`] = given.source;
    // Work that came with the first file still counts against what has been written since.
    const isOlderWork = isChanged(cell) && store.read(`cell/${page}/${key}`)?.source;
    return { key, isGiven: !key || (sameText(cell, given) && !isOlderWork) };
  };
  return mergeWork(workIn(page, notebook.cells, identify), ask, unsure);
}

// The key of a cell of an opened file, if it is one that can be edited.
export const fileKey = ({ id, cell_type, metadata }) =>
  cell_type === "code" || metadata.nbgrader?.solution ? `file-${id}` : undefined;
