// Builds the controls that Python describes, and shows the frames that Python draws.
// A widget has one update in flight and merges later ones, so a fast drag queues no frames.
// While the kernel is idle, a slider in use asks for the frames of its nearest notches.

const NOTCHES_AHEAD = 20; // to each side
const FRAMES_KEPT = 200;

const ICONS = {
  rewind: "M3 3h2v10H3zM13 3v10L5 8z",
  back: "M10 2 4 8l6 6 1.5-1.5L7 8l4.5-4.5z",
  play: "M4 2v12l10-6z",
  pause: "M3 3h4v10H3zM9 3h4v10H9z",
  step: "M6 2l6 6-6 6-1.5-1.5L9 8 4.5 3.5z",
};
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };

function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
}

function dress(button, icon, label) {
  button.title = button.ariaLabel = label;
  button.innerHTML = `<svg viewBox="0 0 16 16" aria-hidden="true"><path d="${ICONS[icon]}"/></svg>`;
  return button;
}

function render({ model, el }) {
  const { controls, words, language } = model.get("spec");
  const get = (name) => model.get("settings")[name];
  const set = (name, value) => {
    model.set("settings", { ...model.get("settings"), [name]: value });
    model.save_changes();
  };
  const key = JSON.stringify;
  const waiting = () => key(model.get("settings")) !== key(model.get("shown").settings);
  const refreshers = [];
  const timers = [];
  const frames = new Map();
  let shown;
  let nearby = () => []; // the settings that the slider in use could reach next
  let asked = false;

  function lookAhead() {
    const next = !asked && !waiting() && nearby().find((settings) => !frames.has(key(settings)));
    if (!next) return;
    asked = true;
    model.send(next);
  }

  function keep(frame) {
    frames.set(key(frame.settings), frame);
    if (frames.size > FRAMES_KEPT) frames.delete(frames.keys().next().value);
    return frame;
  }

  function Slider({ name, label, low, high, step = 1 }) {
    const input = make("input", { type: "range", name, min: low, max: high, step, ariaLabel: label });
    const output = make("span", { className: "number" });
    const end = () => shown.ends[name] ?? high;
    // A slider left at its end stays at the end when that moves.
    const clamp = (value) => (value >= end() ? high : Math.max(low, +value.toFixed(9)));
    const go = (value) => set(name, clamp(value));
    const notches = () =>
      Array.from({ length: 2 * NOTCHES_AHEAD }, (_, i) => (i % 2 ? -1 : 1) * (1 + (i >> 1)))
        .map((away) => ({ ...model.get("settings"), [name]: clamp(+input.value + away * step) }));
    input.oninput = () => go(input.valueAsNumber);
    input.onpointerenter = input.onfocus = () => ((nearby = notches), lookAhead());
    input.onpointerleave = input.onblur = () => (nearby = () => []);
    refreshers.push(() => {
      input.max = end();
      input.value = output.textContent = Math.min(get(name), end());
    });
    const row = make("div", { className: "control" }, make("span", {}, label), output, input);
    return Object.assign(row, { go, end, now: () => Math.min(get(name), end()) });
  }

  function Player(control) {
    const row = Slider(control);
    let timer;
    const pause = () => {
      timer = clearInterval(timer);
      dress(play, "play", words.play);
    };
    const start = () => {
      if (row.now() >= row.end()) row.go(control.low);
      const tick = () => waiting() || (row.now() < row.end() ? row.go(row.now() + 1) : pause());
      timers.push((timer = setInterval(tick, Math.min(600, Math.max(60, 6000 / row.end())))));
      dress(play, "pause", words.pause);
    };
    const button = (name, onclick) => dress(make("button", { name, onclick }), name, words[name]);
    const jump = (name, to) => button(name, () => (pause(), row.go(to())));
    const play = button("play", () => (timer ? pause() : start()));
    const rewind = jump("rewind", () => control.low);
    const [back, step] = [jump("back", () => row.now() - 1), jump("step", () => row.now() + 1)];
    row.append(make("div", { className: "buttons" }, rewind, back, play, step));
    row.addEventListener("input", pause);
    return row;
  }

  function radios(name, label, options, choose) {
    const items = Object.entries(options).map(([value, text]) =>
      make("label", {}, make("input", { type: "radio", name, value }), text),
    );
    const form = make("form", { className: "choice", role: "radiogroup", ariaLabel: label });
    form.append(make("span", {}, label), ...items);
    form.onchange = (event) => choose(event.target.value);
    form.onsubmit = () => false;
    return form;
  }

  function Choice({ name, label, options }) {
    const form = radios(name, label, options, (value) => set(name, value));
    refreshers.push(() => (form.elements[name].value = get(name)));
    return form;
  }

  const pick = controls.find(({ kind }) => kind === "Pick");
  const paint = controls.find(({ kind }) => kind === "Paint");
  const earlier = [];
  let brush = ""; // none: a click picks the cell
  let ink;
  let cursor = pick?.value ?? [0, 0];

  function Paint({ name, brushes }) {
    const swipes = make("input", { type: "checkbox", name: "swipes" });
    const choose = (letter) => {
      brush = letter;
      pictures.classList.toggle("painting", brush !== "");
      pictures.classList.toggle("no-scrolling", brush !== "" && swipes.checked);
    };
    swipes.onchange = (event) => (event.stopPropagation(), choose(brush));
    const form = radios(name, words.brush, pick ? { ...brushes, "": words.inspect } : brushes, choose);
    form.querySelector("input").checked = true;
    choose(Object.keys(brushes)[0]);
    const undo = () => earlier.length && set(name, earlier.pop());
    form.append(make("button", { type: "button", name: "undo", onclick: undo }, words.undo));
    const afresh = () => {
      earlier.push(get(name));
      kept.hidden = true;
      model.set("settings", Object.fromEntries(controls.map((control) => [control.name, control.value])));
      model.save_changes();
    };
    form.append(make("button", { type: "button", name: "afresh", onclick: afresh }, words.afresh));
    form.append(make("label", { className: "for-fingers" }, swipes, words.swipes));
    return form;
  }

  // A stroke that begins on its own letter rubs out.
  function begin([row, column]) {
    cursor = [row, column];
    if (!brush) return;
    earlier.push(get(paint.name));
    ink = get(paint.name)[row][column] === brush && brush !== "S" ? "." : brush;
  }

  // Carry the stroke on to a cell, through those that a fast pointer skipped.
  function reach(cell) {
    const from = cursor;
    cursor = cell;
    if (!brush) return set(pick.name, cell);
    const rows = get(paint.name).map((row) => [...(ink === "S" ? row.replace("S", ".") : row)]);
    const length = ink === "S" ? 0 : Math.max(...cell.map((to, i) => Math.abs(to - from[i])));
    for (let k = 0; k <= length; k++) {
      const [row, column] = cell.map((to, i) => Math.round(to + ((from[i] - to) * k) / (length || 1)));
      if (rows[row][column] !== "S") rows[row][column] = ink; // only its own brush moves the start
    }
    set(paint.name, rows.map((row) => row.join("")));
  }

  const shape = (grid) => [+grid.dataset.rows, +grid.dataset.columns];
  const inside = (cell, grid) => cell.every((at, i) => at >= 0 && at < shape(grid)[i]);

  function cellAt({ clientX, clientY }) {
    for (const grid of pictures.querySelectorAll(".cells")) {
      const box = grid.getBoundingClientRect();
      const share = [(clientY - box.top) / box.height, (clientX - box.left) / box.width];
      const cell = share.map((part, i) => Math.floor(part * shape(grid)[i]));
      if (inside(cell, grid)) return cell;
    }
  }

  function drawCursor() {
    pictures.querySelector(".cursor")?.remove();
    const grid = pictures.querySelector(".cells");
    if (!grid) return;
    const size = grid.getAttribute("width") / shape(grid)[1];
    const d = `M${cursor[1] * size} ${cursor[0] * size}h${size}v${size}h${-size}z`;
    grid.insertAdjacentHTML("afterend", `<path class="cursor" d="${d}"/>`);
  }

  // A painting comes back with its sliders. The cell's code may say otherwise, so name what differs.
  const isChanged = (control) => control !== pick && key(get(control.name)) !== key(control.value);
  const changed = paint ? controls.filter(isChanged).map(({ label }) => label ?? words.map) : [];
  const kept = make("p", { className: "kept", hidden: !changed.length }, `${words.kept} ${changed.join(", ")}`);
  const pictures = make("div", { className: "pictures" });
  const help = make("p", { className: "help" });
  if (pick || paint) {
    help.textContent = paint ? words.paint_help : words.pick_help;
    Object.assign(pictures, { tabIndex: 0, role: "application", ariaLabel: help.textContent });
    let stroke = false;
    let mayScroll = false; // a finger scrolls the page, unless swipes were asked to paint
    pictures.onclick = (event) => {
      const cell = mayScroll && cellAt(event); // it was a tap after all
      if (cell) begin(cell), reach(cell);
    };
    pictures.onpointerdown = (event) => {
      mayScroll = event.pointerType !== "mouse" && !pictures.classList.contains("no-scrolling");
      const cell = !mayScroll && event.button === 0 && cellAt(event);
      if (!(stroke = Boolean(cell))) return;
      pictures.setPointerCapture(event.pointerId);
      begin(cell);
      reach(cell);
    };
    pictures.onpointermove = (event) => {
      const cell = stroke && cellAt(event);
      if (cell && `${cell}` !== `${cursor}`) reach(cell);
    };
    pictures.onlostpointercapture = () => (stroke = false);
    pictures.onkeydown = (event) => {
      const move = ARROWS[event.key];
      if (!move && event.key !== " ") return;
      event.preventDefault();
      const cell = cursor.map((at, i) => at + (move?.[i] ?? 0));
      if (inside(cell, pictures.querySelector(".cells"))) cursor = cell;
      if (!move || !brush) begin(cursor), reach(cursor);
      drawCursor();
    };
  }

  const caption = make("p", { className: "caption", role: "status" });
  const error = make("p", { className: "error", role: "alert" });
  const table = make("table");
  const builders = { Slider, Player, Choice, Paint };
  const panel = controls.filter((control) => control !== pick).map((c) => builders[c.kind](c));
  const root = make("div", { className: "rlcourse", lang: language });
  // JupyterLab would take these keys for itself. It keeps Shift+Enter, Ctrl+S and the like.
  root.onkeydown = (event) => event.ctrlKey || event.metaKey || event.shiftKey || event.stopPropagation();
  const notes = make("div", { className: "notes" }, error, caption, table, help);
  root.append(kept, make("div", { className: "panel" }, ...panel), make("div", { className: "stage" }, pictures, notes));
  el.append(root);

  // Show the frame for the controls as they stand. Failing that, one that has just come.
  function refresh(arrived = shown) {
    const frame = frames.get(key(model.get("settings"))) ?? arrived;
    if (key(frame.settings) !== key(shown?.settings)) show(frame);
    refreshers.forEach((refresher) => refresher());
    root.ariaBusy = waiting();
    lookAhead();
  }

  function show(frame) {
    shown = frame;
    pictures.innerHTML = shown.pictures.join("");
    for (const svg of pictures.children) {
      const width = svg.getAttribute("width"); // pictures shrink a little before they stack
      svg.style.cssText = `flex: ${width} 1 ${0.62 * width}px; max-width: min(100%, ${width}px)`;
    }
    caption.textContent = shown.caption;
    error.textContent = shown.error ?? "";
    const row = (cells) => make("tr", {}, ...cells.map((text) => make("td", {}, text)));
    table.replaceChildren(...shown.table.map(row));
    if (pick || paint) drawCursor();
  }

  const answered = () => refresh(keep(model.get("shown")));
  model.on("change:settings", () => refresh());
  model.on("change:shown", answered);
  model.on("msg:custom", (frame) => ((asked = false), keep(frame), refresh()));
  answered();
  return () => timers.forEach(clearInterval);
}

export default { render };
