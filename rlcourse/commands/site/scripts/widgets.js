// A widget's model, in place of Jupyter's. Its answers come from frames that the build drew, until
// its cell has been run. explorers/widget.py describes what a script may ask of it.
import { journal } from "./journal.js";
import { unpackJson } from "./network.js";
import { make } from "./page.js";
import * as python from "./python.js";
import * as store from "./store.js";
import scripts from "./widget-scripts.js";

const key = JSON.stringify;

// The address of the prediction "lesson/name", from any other lesson's page.
const placeOf = (name) => name.replace("/", ".html#prediction-");

export class Widget extends EventTarget {
  element = make("div", { className: "widget" });

  // `cell.wake()` runs the cell, which then calls `attach`. `place` counts the cell's widgets.
  // `old` is the widget with the same controls that this one replaces, if any.
  constructor(output, cell, place, old) {
    super();
    Object.assign(this, { output, cell, standsAlone: output.spec.needs_python === false });
    this.path = `widget/${cell.path}${place ? `/${place}` : ""}`;
    // A question and a painting are work, which is kept. Sliders alone start where the lesson says.
    this.isPainting = Boolean(output.spec.controls?.some(({ kind }) => kind === "Paint"));
    // Earlier settings hold only while the cell's code asks for the same widget.
    this.origin = this.isPainting ? key(output.shown.settings) : cell.record.source;
    const carried = old?.origin === this.origin && old?.get("settings");
    this.values = {
      spec: output.spec,
      shown: output.shown,
      settings: carried || this.saved() || output.shown.settings,
    };
    this.close = scripts[output.script].render({ model: this, el: this.element, journal, placeOf });
    if (!this.standsAlone && key(this.values.settings) !== key(output.shown.settings))
      this.restore();
  }

  saved() {
    const record = store.read(this.path);
    return record?.origin === this.origin && record?.settings;
  }

  // What is drawn is not for these settings. Hide it, and ask for theirs when it comes into view.
  restore() {
    this.element.classList.add("restoring");
    this.on("change:shown", () => this.element.classList.remove("restoring"));
    const watcher = new IntersectionObserver((entries) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      watcher.disconnect();
      this.answer();
    });
    watcher.observe(this.element);
  }

  isWork(settings) {
    if (this.output.spec.keeps_settings === false) return false;
    if (!this.isPainting) return !this.output.spec.controls;
    return key(settings.layout) !== key(this.output.shown.settings.layout);
  }

  get = (name) => this.values[name];

  set(name, value) {
    this.values[name] = value;
    this.emit(`change:${name}`);
  }

  on = (name, listener) => this.addEventListener(name, (event) => listener(event.detail));

  emit = (name, detail) => this.dispatchEvent(new CustomEvent(name, { detail }));

  save_changes() {
    const { settings } = this.values;
    if (this.isWork(settings)) store.write(this.path, { settings, origin: this.origin });
    else if (this.saved()) store.write(this.path, {});
    if (this.standsAlone) this.cell.notebook.refresh();
    else this.answer();
  }

  async send(settings) {
    this.unanswered = settings; // asked again when Python comes
    if (!this.live) return;
    const frame = await this.kernel.call("preview", this.number, settings).catch(() => undefined);
    if (!frame) return;
    this.unanswered = undefined;
    this.emit("msg:custom", frame);
  }

  get live() {
    return this.kernel !== undefined && this.kernel === python.running;
  }

  // Join the widget that Python has just made, and give it the settings that are on the screen.
  attach(kernel, number) {
    Object.assign(this, { kernel, number });
    if (this.standsAlone) return;
    this.answer({ evenIfShown: true });
    if (this.unanswered) this.send(this.unanswered);
  }

  // One question is in flight at a time, so a fast drag queues nothing.
  async answer({ evenIfShown = false } = {}) {
    const { settings, shown } = this.values;
    if (!evenIfShown && (this.asking || key(settings) === key(shown.settings))) return;
    this.asking = true;
    const wasLive = this.live;
    const frame = await (
      wasLive ? this.kernel.call("change", this.number, settings) : this.drawn(settings)
    ).catch(() => undefined);
    this.asking = false;
    if (frame) this.set("shown", { ...frame, settings });
    if (frame || settings !== this.values.settings) this.answer();
    else if (!wasLive && !this.live) this.cell.wake();
  }

  async drawn(settings) {
    this.frames ??= this.output.frames ? unpackJson(this.output.frames) : [];
    return [this.output.shown, ...(await this.frames)].find(
      (frame) => key(frame.settings) === key(settings),
    );
  }
}
