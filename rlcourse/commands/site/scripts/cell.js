// A cell that can be edited: its text, its buttons and its saved record.
import { earlierTexts, replacing } from "./merge.js";
import { load } from "./network.js";
import { Outputs, message } from "./outputs.js";
import { about, button, make, reworded, say } from "./page.js";
import { forgetRuns, runAlone, runDownTo, stop, withPython } from "./running.js";
import * as store from "./store.js";

const DOUBLE_TAP = 500; // milliseconds
// All that a written answer holds at first: a line in italics for each language, or nbgrader's.
const PLACEHOLDER = /^((\*[^*\n]+\*|YOUR ANSWER HERE)\s*)+$/;

export const inThisLanguage = (code) =>
  code.replace(/^(rl\.set_language\(")\w+/m, `$1${about.language}`);

// How many characters of an element's text come before a point of the window.
function offsetAt(element, x, y) {
  const caret = document.caretPositionFromPoint?.(x, y);
  const range = document.caretRangeFromPoint?.(x, y);
  const node = caret?.offsetNode ?? range?.startContainer;
  if (!element.contains(node ?? null)) return undefined;
  const before = new Range();
  before.setStart(element, 0);
  before.setEnd(node, caret?.offset ?? range.startOffset);
  return before.toString().length;
}

export class Cell {
  outputs = new Outputs(this);
  status = make("div", { className: "status", role: "status" });
  hints = make("div", { className: "hints" });
  buttons = make("div", { className: "tools" });

  // `data` is the notebook's cell. The student's own has `own: true`, and no source of its own.
  constructor(notebook, data, element) {
    const { nbgrader = {}, tags = [], rlcourse, jupyter } = data.metadata;
    Object.assign(this, {
      notebook,
      data,
      element,
      key: data.key,
      path: `${notebook.name}/${data.key}`,
    });
    this.prose = data.cell_type !== "code";
    this.isAnswer = Boolean(nbgrader.solution);
    this.isCheck = Boolean(nbgrader.grade) && !this.isAnswer;
    this.tooLarge = tags.includes("needs-computer");
    this.hasWidget = Boolean(data.shows?.some(({ kind }) => kind === "widget"));
    const isQuestion = this.hasWidget && Boolean(rlcourse); // a prediction or a drill
    this.folded = isQuestion || Boolean(jupyter?.source_hidden && !this.isAnswer);
    this.givesMarks = /^rl\.progress\(.*\)$/.test(data.source.trim());
    this.hasPlaceholder =
      this.prose && !data.metadata.rlcourse_key && PLACEHOLDER.test(data.source);
    element.classList.toggle("answer", this.isAnswer);
    // Marks, and a student's own numbers for a question, would mislead even if they were dimmed.
    element.classList.toggle("exact", this.givesMarks || /^homework\.show\(/.test(data.source));
  }

  get record() {
    return store.read(`cell/${this.path}`) ?? {};
  }

  get editable() {
    return !(this.tooLarge || this.isCheck || this.folded || this.givesMarks);
  }

  get source() {
    const { source, language } = this.record;
    if (typeof source !== "string") return this.data.source;
    return language === about.language ? source : inThisLanguage(source); // one copy serves both
  }

  // The text in the editor. A placeholder is no part of it.
  get typed() {
    return this.hasPlaceholder && this.source === this.data.source ? "" : this.source;
  }

  save(changes) {
    const place = this.data.own ? {} : { above: this.notebook.keysAbove(this) };
    const typedIn = "source" in changes && { language: about.language };
    store.write(`cell/${this.path}`, {
      ...this.record,
      ...place,
      prose: this.prose,
      ...typedIn,
      ...changes,
    });
    store.askToPersist();
    this.refresh();
    this.notebook.markOutdated();
  }

  // Called once, when the notebook has paired each answer with its check.
  draw() {
    const { element, data } = this;
    if (this.answer) element.classList.add("check");
    if (data.own)
      element.prepend(
        make("p", { className: "note" }, say(this.key.startsWith("own-") ? "yours" : "displaced")),
      );
    element.append(this.buttons, this.status, this.hints, this.outputs.element);
    if (this.tooLarge) this.tell(say("needs_computer"));
    if (this.source === data.source) this.outputs.show(data.shows ?? []);
    const text = element.querySelector(".source");
    text.onclick = ({ x, y }) =>
      this.editable && getSelection().isCollapsed && this.edit(offsetAt(text, x, y));
    this.refresh();
  }

  // Make the page agree with the saved record, which another tab may have changed.
  refresh() {
    const { removed, passed } = this.record;
    this.element.classList.toggle("folded", Boolean(this.folded || this.givesMarks || this.answer));
    this.element.classList.toggle("removed", Boolean(removed));
    if (this.editable && (this.isAnswer || this.data.own || this.source !== this.data.source))
      this.openEditor();
    this.editor?.write(this.typed);
    const isCourses = this.shownFor === undefined; // the outputs that the build made
    this.outputs.element.classList.toggle("stale", isCourses && this.source !== this.data.source);
    if (this.check && this.check.shownFor === undefined)
      this.check.outputs.show(passed ? [{ kind: "passed", text: say("passed") }] : []);
    const awaited = this.spoils && !this.hasWidget && !store.read(`widget/${this.spoils.path}`);
    this.outputs.element.hidden = Boolean(awaited && !this.revealed && this.data.shows?.length);
    const names = this.buttonNames();
    if (`${names}` === `${this.shownButtons}`) return;
    this.shownButtons = names;
    const focused = this.buttons.contains(document.activeElement);
    const isMain = (name) => ["check", "marks", "stop"].includes(name);
    this.buttons.replaceChildren(
      ...names.map((name) => button(name, () => this.press(name), isMain(name) ? "main" : "")),
    );
    this.lockButtons(this.locked);
    if (focused) this.buttons.firstChild?.focus({ preventScroll: true });
  }

  // `checksum` is that of the code from the top of the page to here, as it now stands.
  markOutdated(checksum) {
    const outdated = this.shownFor !== undefined && this.shownFor !== checksum && !this.folded;
    this.outputs.markOutdated(outdated);
  }

  // A button often gives way to its opposite, which the second half of a double tap must not press.
  lockButtons(locked) {
    this.locked = Boolean(locked);
    for (const one of this.buttons.children) one.setAttribute("aria-disabled", this.locked);
  }

  buttonNames() {
    const { removed } = this.record;
    if (removed) return ["undo_remove"];
    if (!this.editable) {
      if (this.busy) return ["stop"];
      if (this.outputs.element.hidden) return ["reveal"];
      if (this.folded && this.data.metadata.jupyter) return ["unfold"];
      if (this.givesMarks) return ["marks"];
      return this.isCheck && !this.answer ? ["check"] : [];
    }
    const changed = this.source !== this.data.source;
    return [
      !this.prose && (this.busy ? "stop" : this.check ? "check" : "run"),
      this.check && "hint",
      this.outputs.element.hidden && "reveal",
      !this.editor && !this.isAnswer && "edit",
      this.data.own ? "remove" : (changed || this.isAnswer) && "reset",
      earlierTexts(this.record).some((text) => text !== this.source) && "undo_reset",
      !this.prose && "add",
    ].filter(Boolean);
  }

  press(name) {
    if (this.locked) return;
    this.lockButtons(true);
    setTimeout(() => this.lockButtons(false), DOUBLE_TAP);
    if (name === "reset" || name === "remove" || name === "marks") forgetRuns();
    const actions = {
      run: () => this.run(),
      check: () => this.run(),
      marks: () => this.run(),
      stop,
      reveal: () => ((this.revealed = true), this.refresh()),
      unfold: () => ((this.folded = false), this.refresh()),
      hint: () => this.hint(),
      edit: () => this.edit(),
      reset: () => this.save(replacing(this.record, undefined)),
      undo_reset: () => this.bringBack(),
      add: () => this.notebook.addBelow(this.check ?? this),
      remove: () => this.save({ removed: true }),
      undo_remove: () => this.save({ removed: false }),
    };
    actions[name]();
  }

  // Show the latest of the earlier texts. This one goes last, so that each comes round in turn.
  bringBack() {
    const [source, ...rest] = earlierTexts(this.record).filter((text) => text !== this.source);
    const earlier = [...rest, this.record.source].filter((text) => text !== undefined);
    this.save({ source, earlier, passed: false });
  }

  openEditor() {
    return (this.opening ??= load("editor").then(({ editor }) => {
      const given = this.hasPlaceholder ? "" : this.data.source;
      const onEdit = (source) =>
        this.save({ source: source === given ? undefined : source, passed: false });
      const onRun = () => this.prose || this.run();
      this.editor = editor({
        source: this.typed,
        prompt: this.hasPlaceholder ? reworded(this.data.source).replace(/\*/g, "") : "",
        prose: this.prose,
        words: about.words,
        onEdit,
        onRun,
      });
      this.element.querySelector(".source").replaceWith(this.editor.element);
      this.refresh();
    }));
  }

  async edit(offset) {
    await this.openEditor();
    this.editor.focus(offset);
  }

  async run() {
    this.revealed = true;
    const job = (kernel) => runDownTo(kernel, this.notebook.downTo(this.check ?? this), this);
    await withPython(this, job);
    // Bring a verdict into view, unless the reader has scrolled away meanwhile.
    const { top } = this.buttons.getBoundingClientRect();
    if (this.check && top > 0 && top < innerHeight)
      this.check.outputs.element.scrollIntoView({ block: "nearest" });
  }

  // A widget has been asked for something that only Python can give.
  async wake() {
    if (this.waiting) return;
    // The news goes below the controls. Above them, it would push them from under the finger.
    (this.element.querySelector(".panel") ?? this.outputs.element).after(this.status);
    const alone = this.data.alone && this.source === this.data.source;
    await (alone
      ? withPython(this, (kernel) => runAlone(kernel, this.notebook.top, this))
      : this.run());
    if (!this.status.isConnected || !this.status.hasChildNodes()) this.buttons.after(this.status);
  }

  hint() {
    return withPython(this, async (kernel) => {
      const setUp = this.notebook
        .downTo(this)
        .filter((cell) => cell === this.notebook.top || cell.data.metadata.jupyter);
      if (!setUp.every((cell) => kernel.ran.some((ran) => ran.cell === cell))) {
        kernel = await runDownTo(kernel, this.notebook.downTo(setUp.at(-1)), this);
      }
      const hints = await kernel.call("hints", this.data.metadata.nbgrader.grade_id);
      this.hints.replaceChildren(
        ...hints.map((text) => message(text.replace(/(?<=\S)\n(?=\S)/g, " "), "hint")),
      );
      this.tell();
    });
  }

  // The cell has been run, after code with this checksum, its own included.
  // For a check, `answered` is the code that it checked.
  ranAs(checksum, outputs, kernel, answered) {
    this.shownFor = checksum;
    this.failed = outputs.some(({ kind }) => kind === "error" || kind === "diagnosis");
    if (this.answer) {
      // A homework's check may only say that an answer has the right form. That has no tick.
      const passed = !this.failed && outputs.some(({ text }) => text?.startsWith("✓"));
      outputs = outputs.map((output) =>
        output.kind === "text" ? { ...output, kind: passed ? "passed" : "remark" } : output,
      );
      // An answer that Python could not read shows its own error. A second one would only confuse.
      if (this.answer.failed) outputs = outputs.filter(({ kind }) => kind !== "error");
      if (answered === this.answer.source && passed !== Boolean(this.answer.record.passed))
        this.answer.save({ passed });
      if (passed) this.answer.hints.replaceChildren();
    }
    this.outputs.show(outputs, kernel);
    (this.answer ?? this).refresh();
    this.notebook.markOutdated();
  }

  tell(...parts) {
    this.status.replaceChildren(...parts);
  }

  setBusy(busy) {
    this.busy = this.element.ariaBusy = busy;
    this.refresh();
  }
}
