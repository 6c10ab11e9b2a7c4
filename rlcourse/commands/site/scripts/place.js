// The reader's place: a cell, and the share of the way through it. It is the same in each language.
import { about, firstTouch } from "./page.js";
import * as store from "./store.js";

const LINE = 80; // pixels from the top of the window, just under the header
const cells = () =>
  [...document.querySelectorAll("article > .cell")].filter((cell) => cell.offsetHeight);

function place() {
  const cell = cells()
    .reverse()
    .find((one) => one.getBoundingClientRect().top <= LINE);
  if (!cell || !scrollY) return "";
  const { top, height } = cell.getBoundingClientRect();
  return `${cell.id}@${((LINE - top) / height).toFixed(3)}`;
}

// Mark a word inside the cell that a search led to, and return the mark.
function markMatch(cell, words) {
  const texts = document.createTreeWalker(cell, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const node = texts.currentNode;
    if (node.parentElement.closest(".katex-mathml, .tools, .outputs, noscript")) continue;
    const word = words.find((one) => node.data.toLowerCase().includes(one));
    if (!word) continue;
    node.parentElement.closest("details")?.setAttribute("open", "");
    const range = new Range();
    range.setStart(node, node.data.toLowerCase().indexOf(word));
    range.setEnd(node, range.startOffset + word.length);
    const mark = document.createElement("mark");
    range.surroundContents(mark);
    return mark;
  }
}

// Go to the place that the address names. Stay there as pictures and fonts arrive, until touched.
export function goToPlace() {
  const [id, share] = (history.state?.place ?? location.hash.slice(1)).split("@");
  const cell = document.getElementById(id);
  if (!cell) return;
  const sought = new URLSearchParams(location.search).getAll("find").filter(Boolean);
  const mark = sought.length && markMatch(cell, sought);
  const go = () => {
    if (mark?.isConnected && !share)
      return mark.scrollIntoView({ block: "center", inline: "center" });
    const { top, height } = cell.getBoundingClientRect();
    scrollBy(0, top + (share ?? 0) * height - LINE);
  };
  go();
  const watcher = new ResizeObserver(go);
  watcher.observe(document.body);
  firstTouch.then(() => watcher.disconnect());
}

export function followReader(name) {
  history.scrollRestoration = "manual";
  addEventListener("popstate", goToPlace);
  let timer;
  const remember = () => {
    history.replaceState({ place: place() }, "");
    const share = Math.round((100 * (scrollY + innerHeight)) / document.body.scrollHeight);
    store.write(`read/${name}`, {
      place: place(),
      share: Math.min(100, Math.max(share, store.read(`read/${name}`)?.share ?? 0)),
    });
  };
  firstTouch.then(() => {
    remember();
    addEventListener("scroll", () => (clearTimeout(timer), (timer = setTimeout(remember, 400))));
  });
}

export function keepPlaceOnSwitch() {
  for (const link of document.querySelectorAll(".switch")) {
    link.onclick = () =>
      Object.assign(link, {
        hash: place(),
        search: about.kind === "notebook" ? "" : location.search,
      });
  }
}
