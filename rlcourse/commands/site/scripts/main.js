// Every page starts here.
import "./site.css";
import { fileKey } from "./absorb.js";
import { canRunPages, warnOfLimits } from "./browser.js";
import { inThisLanguage } from "./cell.js";
import { carryOver, followBookmark } from "./earlier.js";
import { home } from "./home.js";
import { load, unpackJson } from "./network.js";
import { Notebook } from "./notebook.js";
import { keepCourse, keepPage } from "./offline.js";
import { about, firstTouch, make, notice, reworded, say } from "./page.js";
import { followReader, goToPlace, keepPlaceOnSwitch } from "./place.js";
import { results } from "./results.js";
import * as store from "./store.js";

// Each kind of page returns the packs that it needs to work offline, beyond those it has fetched:
// some for now, and some for later, when it is first touched.
const PAGES = {
  door: followBookmark,
  home,
  search: results,

  async notebook() {
    goToPlace();
    const content = await unpackJson(about.notebook);
    new Notebook(about.name, about.name.split("/").pop(), content);
    followReader(about.name);
    const outputs = content.cells.flatMap((cell) => cell.shows ?? []);
    const frames = outputs.map((output) => output.frames).filter(Boolean);
    return { now: frames.slice(0, 1), later: [...frames.slice(1), about.packs.editor] };
  },

  async open() {
    const id = new URLSearchParams(location.search).get("file");
    const [article, file] = [document.querySelector("article"), store.read(`file/${id}`)];
    if (!file) return article.append(make("p", {}, say("no_such_file")));
    const { cellHtml } = await load("markup");
    const cells = file.notebook.cells.map((cell) =>
      fileKey(cell) ? { ...cell, key: fileKey(cell), source: inThisLanguage(cell.source) } : cell,
    );
    const element = (cell, i) => {
      const shown = cell.key ? { ...cell, cell_type: "code" } : cell; // a written answer gets an editor too
      return make("div", {
        className: `cell ${shown.cell_type}`,
        id: `cell-${i}`,
        innerHTML: cellHtml({ ...shown, source: reworded(cell.source) }),
      });
    };
    article.append(
      make("p", { className: "note" }, say("opened", { name: (document.title = file.fileName) })),
      ...cells.map(element),
    );
    const { handout, name } = file.notebook.metadata.rlcourse ?? {};
    const stem = handout ? String(name) : file.fileName.replace(/\.ipynb.*$/i, "");
    new Notebook(`file/${id}`, stem, { ...file.notebook, cells });
    goToPlace();
    followReader(`file/${id}`);
    return { later: [about.packs.editor] };
  },
};

async function start() {
  document.documentElement.dataset.started = true; // see stills.js
  if (about.language) warnOfLimits();
  keepPlaceOnSwitch();
  await store.openStore();
  await carryOver();
  const { now = [], later = [] } = (await PAGES[about.kind]()) ?? {};
  document.documentElement.dataset.ready = true;
  // A failure from here on costs only the offline copy, and the next visit tries again.
  const ignore = () => {};
  keepPage(now).catch(ignore);
  if (later.length) firstTouch.then(() => keepPage(later)).catch(ignore);
  if (store.read("course") && about.kind !== "home") keepCourse({ quiet: true }).catch(ignore);
}

addEventListener("beforeprint", () =>
  document.querySelectorAll(".cell details").forEach((fold) => (fold.open = true)),
);
if (canRunPages)
  start().catch(
    (error) => document.getElementById("notice-outdated") || notice("broken", true, { error }),
  );
