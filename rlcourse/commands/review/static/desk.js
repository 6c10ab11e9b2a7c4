// The desk's page is made by the server. This sends it taps and keys, in order, and draws its replies.

const PAUSE = 1200; // milliseconds after the last letter of a comment, before it is saved
const one = (selector) => document.querySelector(selector);
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const isBox = (element) => element?.matches("textarea, select, input:not([type=file])");

const edited = new Set(); // boxes whose text the server does not have
const unsaved = () => [...edited].filter((box) => box.isConnected && box.form?.matches("[data-autosave]"));
let steps = [];
let busy = false;
let clashed = false; // another tab was first, so only a tap on "try again" may send this text
let retry = null;
let typing, polling;

// One step at a time, so that a key pressed early acts on the page that the keys before it lead to.
async function queue(step) {
  steps.push(step);
  if (busy) return;
  busy = true;
  document.body.ariaBusy = "true";
  try {
    while (steps.length) await steps.shift()();
  } finally {
    busy = false;
    document.body.ariaBusy = "false";
  }
}

function complain(words) {
  steps = [];
  one("#problem p").textContent = words;
  one("#problem").hidden = false;
  one("#status").textContent = "";
}

function dismiss() {
  one("#problem").hidden = true;
  clashed = false;
}

async function ask(address, body) {
  try {
    const reply = await fetch(address, { method: body ? "POST" : "GET", body, headers: { Accept: "application/json" } });
    return await reply.json();
  } catch {
    return { problem: one("#problem").dataset[body ? "unsent" : "stopped"] };
  }
}

async function visit(address, history = "pushState") {
  for (const form of new Set(unsaved().map((box) => box.form))) {
    if (!one("#problem").hidden || !(await send(form))) return one("#problem button").focus();
  }
  const reply = await ask(address);
  retry = () => visit(address, history);
  if (reply.problem) return complain(reply.problem);
  dismiss();
  draw(reply, history);
}

async function send(form, button) {
  if (clashed && form.matches("[data-autosave]")) return false;
  clearTimeout(typing);
  const body = new FormData(form, button);
  body.set("seen", form.closest("[data-seen]")?.dataset.seen ?? "");
  const sent = new Map([...form.elements].map((box) => [box, box.value]));
  one("#status").textContent = one("#status").dataset.saving;
  const address = button?.getAttribute("formaction") ?? form.getAttribute("action");
  const reply = await ask(address, body);
  if (reply.problem) {
    if (reply.page) draw(reply, "replaceState");
    clashed = Boolean(reply.page);
    retry = () => form.isConnected && send(form, button?.isConnected ? button : null);
    complain(reply.problem);
    return false;
  }
  for (const [box, value] of sent) if (box.value === value) edited.delete(box);
  form.closest("details.editor")?.removeAttribute("open");
  if (!unsaved().length) dismiss();
  draw(reply, "replaceState");
  one("#status").textContent = reply.saved && !unsaved().length ? one("#status").dataset.saved : "";
  return true;
}

// Send files, each as [its path, the file], to one of the boxes of the "bring" screen.
async function bring(kind, files) {
  if (!one(".drop")) await visit("bring");
  const form = one(`.drop.${kind}`);
  if (!form) return;
  retry = () => bring(kind, files);
  for (const [path, file] of files) {
    if (file.size > form.dataset.limit) return complain(form.dataset.tooLarge);
    one("#status").textContent = one("#status").dataset.saving;
    const about = new URLSearchParams({ path, modified: file.lastModified });
    const reply = await ask(`${form.getAttribute("action")}&${about}`, file);
    if (reply.problem) return complain(reply.problem);
    dismiss();
    if (file === files.at(-1)[1]) draw(reply, "replaceState");
  }
}

// The files in something that was dropped. Safari turns a downloaded zip file into a folder.
async function filesIn(entry) {
  if (entry.isFile) return [[entry.fullPath, await new Promise((done, fail) => entry.file(done, fail))]];
  const [reader, files] = [entry.createReader(), []];
  for (let some; (some = await new Promise((done, fail) => reader.readEntries(done, fail))).length; ) {
    for (const inner of some) files.push(...(await filesIn(inner)));
  }
  return files;
}

function draw({ page, address }, history) {
  const fresh = new DOMParser().parseFromString(page, "text/html");
  const [before, after] = [one("#desk"), fresh.querySelector("#desk")];
  if (before.dataset.place === after.dataset.place) {
    patch(before, after);
  } else {
    before.replaceWith(after);
    edited.clear();
    scrollTo(0, 0);
    one("#status").textContent = "";
  }
  document.title = fresh.title;
  if (new URL(address, location).href !== location.href) window.history[history](null, "", address);
  poll();
}

// Change only what differs, so that the caret, a half-typed word and an open fold all stay.
function patch(before, after) {
  if (before.nodeName !== after.nodeName || before.id !== after.id) return before.replaceWith(after);
  if (!(before instanceof Element)) return void (before.nodeValue = after.nodeValue);
  const typed = before.value;
  for (const name of new Set([...before.getAttributeNames(), ...after.getAttributeNames()])) {
    const value = after.getAttribute(name);
    if (name === "open" || value === before.getAttribute(name)) continue;
    value === null ? before.removeAttribute(name) : before.setAttribute(name, value);
  }
  const [old, fresh] = [[...before.childNodes], [...after.childNodes]];
  fresh.forEach((child, place) => (old[place] ? patch(old[place], child) : before.append(child)));
  old.slice(fresh.length).forEach((child) => child.remove());
  if (!before.matches("textarea, input:not([type=file])")) return;
  const isKept = edited.has(before) || (before === document.activeElement && before.matches("textarea"));
  const value = isKept ? typed : before.defaultValue;
  if (before.value !== value) before.value = value;
}

function poll() {
  clearTimeout(polling);
  if (one("[data-poll]")) polling = setTimeout(() => queue(refresh), 500);
}

const refresh = () => visit(location.href, "replaceState");
const save = (box) => queue(() => edited.has(box) && send(box.form));

function press(element) {
  if (element.matches("a")) return visit(element.href);
  if (element.matches("button")) return send(element.form, element);
  element.closest("details")?.setAttribute("open", "");
  element.focus();
  if (element.matches("input")) element.select();
}

async function pressKey({ key, code }) {
  const box = document.activeElement;
  if (!isBox(box)) {
    // `code` is the key's place on the keyboard, which is the same in a Bengali layout.
    const names = [key.toLowerCase(), code.replace(/^(Key|Digit|Numpad)/, "").toLowerCase()];
    const [target] = names.flatMap((name) => all(`#desk [data-keys~="${CSS.escape(name)}"]`));
    return target && press(target);
  }
  if (key === "Enter" && box.form.matches("[data-autosave]")) {
    box.blur();
    return pressKey({ key, code });
  }
  if (key.length === 1) {
    // It was typed before this box had the caret.
    box.setRangeText(key, box.selectionStart, box.selectionEnd, "end");
    edited.add(box);
  }
}

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (event.isComposing || event.altKey) return;
  if (isBox(target)) {
    const isDone = key === "Enter" && (target.matches("input") || event.ctrlKey || event.metaKey);
    if (key === "Escape") target.blur();
    if (key === "Tab" && !event.shiftKey && target.id === "score") {
      // The buttons in between each replace the score, and the next key would press one.
      event.preventDefault();
      one("#comment").focus();
    }
    if (!isDone || !target.form.matches("[data-autosave]")) return;
    target.blur(); // which saves it
  } else {
    const isOurs = key.length === 1 ? key !== " " : ["Enter", "ArrowLeft", "ArrowRight"].includes(key);
    const isTheirs = event.ctrlKey || event.metaKey || (key === "Enter" && target.matches("a, button, summary, input"));
    if (!isOurs || isTheirs || !one("[data-keys]")) return;
  }
  event.preventDefault();
  if (!event.repeat) queue(() => pressKey(event));
});

document.addEventListener("click", (event) => {
  const pressed = event.target.closest("a, button, summary");
  if (event.detail) pressed?.blur(); // so that Enter goes on, and does not press it again
  // A double click's second half would take the edit back, or answer the question that has come up.
  if (event.detail > 1 && pressed?.matches("button")) return event.preventDefault();
  if (!pressed?.matches("a[href]:not([target], [download], [href^='#'])") || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  const address = pressed.href;
  queue(() => visit(address));
});

document.addEventListener("submit", (event) => {
  event.preventDefault();
  const { target, submitter } = event;
  const value = submitter?.value;
  if (isBox(document.activeElement)) document.activeElement.blur(); // the next key is a command again
  queue(() => submitter?.value === value && send(target, submitter)); // unless it has since been drawn anew
});

document.addEventListener("input", ({ target }) => {
  if (!isBox(target)) return;
  edited.add(target);
  if (!target.form.matches("[data-autosave]")) return;
  one("#status").textContent = "";
  clearTimeout(typing);
  if (target.matches("textarea")) typing = setTimeout(() => save(target), PAUSE);
});

document.addEventListener("focusout", ({ target }) => {
  if (target.form?.matches("[data-autosave]") && isBox(target)) save(target);
});

document.addEventListener("change", ({ target }) => {
  if (!target.matches("[type=file]")) return;
  const files = [...target.files].map((file) => [file.name, file]);
  target.value = "";
  queue(() => bring(target.name, files));
});

document.addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
document.addEventListener("drop", (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  const kind = event.target.closest(".drop.master") ? "master" : "download";
  const found = [...event.dataTransfer.items]
    .filter((item) => item.kind === "file")
    .map((item) => [item.webkitGetAsEntry(), item.getAsFile()])
    .map(([entry, file]) => (entry?.isDirectory ? filesIn(entry) : [[file.name, file]]));
  queue(async () => bring(kind, (await Promise.all(found)).flat()));
});

one("#again").addEventListener("click", () => {
  dismiss();
  queue(retry);
});

one("#discard").addEventListener("click", () => {
  edited.clear();
  dismiss();
  queue(refresh);
});

addEventListener("popstate", () => {
  const address = location.href;
  queue(() => visit(address, "replaceState"));
});
addEventListener("beforeunload", (event) => unsaved().length && event.preventDefault());
poll();
