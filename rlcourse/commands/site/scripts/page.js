// What the build wrote into this page, and small helpers for adding to the page.
export const about = JSON.parse(document.getElementById("about").textContent);
export const top = new URL(about.top, location.href);

// Several sites can share one host, so this one's storage is named after its path.
export const storageName = `rlcourse ${top.pathname}`;

export function say(key, blanks = {}) {
  return about.words[key].replace(/\{(\w+)\}/g, (_, name) => blanks[name]);
}

// A handout's text, with the site's own words in place of those that are for JupyterLab.
export const reworded = (text) =>
  (about.rewordings ?? []).reduce((now, [from, to]) => now.replace(from, to), text);

export const megabytes = (bytes) => (bytes / 1e6).toFixed(1);

export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

export const button = (name, onclick, className = "") =>
  make("button", { type: "button", name, onclick, className }, say(name));

export function progressBar(done, size) {
  const words = say("downloading", { done: megabytes(done), size: megabytes(size) });
  return make(
    "label",
    { className: "progress" },
    words,
    make("progress", { max: size, value: done }),
  );
}

// Say something at the top of the window, until `notice(key, false)` takes it away.
export function notice(key, shown = true, blanks = {}) {
  const standing = document.getElementById(`notice-${key}`);
  if (!shown) standing?.remove();
  else if (!standing)
    document
      .getElementById("notices")
      ?.append(make("p", { id: `notice-${key}` }, say(key, blanks)));
}

// Change the page above an element that is in view, and leave that element where it is.
export function holdStill(element, change) {
  const { top, bottom } = element.getBoundingClientRect();
  change();
  const moved = element.getBoundingClientRect().top - top;
  if (bottom > 0 && top < innerHeight && Math.abs(moved) > 1) scrollBy(0, moved);
}

export function saveFile(name, content) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  make("a", { href, download: name }).click();
}

// Resolves when the reader first touches, scrolls or types.
export const firstTouch = new Promise((resolve) => {
  for (const kind of ["pointerdown", "wheel", "keydown"])
    addEventListener(kind, resolve, { once: true, passive: true });
});
