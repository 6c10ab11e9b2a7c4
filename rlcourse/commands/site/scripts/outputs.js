// What stands under a cell. kernel.py lists the kinds of output.
import { make, say } from "./page.js";
import { Widget } from "./widgets.js";

const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

// Columns of numbers scroll sideways. Sentences wrap.
const printed = (text) =>
  make("pre", { className: /^ |\S {2,}\S/m.test(text) ? "columns" : "" }, text.trimEnd());

// A check's words. Its indented lines hold code or numbers.
export function message(text, className) {
  const parts = text
    .trimEnd()
    .split(/((?:^ .*\n?)+)/m)
    .filter((part) => part.trim());
  const paragraph = (part) => (part.startsWith(" ") ? printed(part) : make("p", {}, part.trim()));
  return make("div", { className: `message ${className}` }, ...parts.map(paragraph));
}

const DRAW = {
  text: ({ text }) => printed(text),
  passed: ({ text }) => message(text, "passed"),
  remark: ({ text }) => message(text, "remark"),
  diagnosis: ({ text }) => message(text, "diagnosis"),
  error: ({ text, advice }) =>
    make("div", { className: "message error" }, printed(text), advice && make("p", {}, advice)),
  html: ({ html }) => make("div", { className: "html", innerHTML: html }),
  pictures: ({ svgs }) => make("div", { className: "drawn", innerHTML: svgs.join("") }),
};

export class Outputs {
  element = make("div", { className: "outputs" });
  widgets = [];

  constructor(cell) {
    this.cell = cell;
  }

  // Say whether the code has changed since these outputs came. site.css shows the words.
  markOutdated(outdated) {
    if (outdated) this.element.dataset.outdated = say("code_changed");
    else delete this.element.dataset.outdated;
  }

  // Show what a cell prints while it is still running.
  printer() {
    const soFar = make("pre", { className: "so-far" });
    this.element.querySelector(".so-far")?.remove(); // of a run that was stopped
    return (text) => {
      if (!soFar.isConnected) this.element.prepend(soFar);
      soFar.append(text);
    };
  }

  show(outputs, kernel) {
    const before = this.widgets;
    this.widgets = [];
    const elements = outputs.map((output) =>
      output.kind === "widget"
        ? this.widget(output, before[this.widgets.length], kernel)
        : DRAW[output.kind](output),
    );
    before.filter((widget) => !this.widgets.includes(widget)).forEach((widget) => widget.close?.());
    // A widget that stays must not leave the page, or the finger on its slider would lose it.
    [...this.element.children]
      .filter((child) => !elements.includes(child))
      .forEach((child) => child.remove());
    elements.forEach(
      (element, i) =>
        this.element.children[i] === element ||
        this.element.insertBefore(element, this.element.children[i] ?? null),
    );
    this.element.classList.remove("stale");
  }

  // When a cell is run again, its widget keeps its settings, such as a painted map.
  widget(output, old, kernel) {
    const sameControls = old && same(old.output.spec, output.spec);
    const stays = sameControls && (this.cell.folded || same(old.output.shown, output.shown));
    const widget = stays
      ? old
      : new Widget(output, this.cell, this.widgets.length, sameControls ? old : undefined);
    if (kernel) widget.attach(kernel, output.number);
    this.widgets.push(widget);
    return widget.element;
  }
}
