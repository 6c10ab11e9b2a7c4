// A code editor for a phone's keyboard. It comes on demand, so it imports nothing of the page's.
import {
  defaultKeymap,
  history,
  historyKeymap,
  indentLess,
  indentMore,
  indentWithTab,
  undo,
} from "@codemirror/commands";
import { pythonLanguage } from "@codemirror/lang-python";
import {
  bracketMatching,
  indentOnInput,
  indentUnit,
  syntaxHighlighting,
} from "@codemirror/language";
import { Annotation, EditorState, Transaction } from "@codemirror/state";
import { Decoration, EditorView, keymap, lineNumbers } from "@codemirror/view";
import { classHighlighter } from "@lezer/highlight";

const SYMBOLS = [...'()[]:=+-*/_.,<>"#'];
const PLAIN = { "“": '"', "”": '"', "„": '"', "‘": "'", "’": "'", "\u00a0": " " };
const fromOutside = Annotation.define();

// Some keyboards curl quotes whatever the page asks. Python can't read those.
const plainQuotes = EditorState.transactionFilter.of((transaction) => {
  if (!transaction.isUserEvent("input")) return transaction;
  const changes = [];
  transaction.changes.iterChanges((_from, _to, start, _end, text) => {
    for (const { 0: curly, index } of text.toString().matchAll(/[“”„‘’\u00a0]/g)) {
      changes.push({ from: start + index, to: start + index + 1, insert: PLAIN[curly] });
    }
  });
  return changes.length ? [transaction, { changes, sequential: true }] : transaction;
});

// A long line wraps under its own beginning, so that the code's shape can still be seen.
const indents = EditorView.decorations.compute(["doc"], ({ doc }) => {
  const lines = Array.from({ length: doc.lines }, (_, i) => doc.line(i + 1));
  const mark = ({ text, from }) =>
    Decoration.line({ attributes: { style: `--indent:${text.search(/[^ ]|$/)}` } }).range(from);
  return Decoration.set(lines.map(mark));
});

function keys(view, words) {
  const row = Object.assign(document.createElement("div"), { className: "keys" });
  const type = (text) => () =>
    view.dispatch(view.state.replaceSelection(text), {
      scrollIntoView: true,
      userEvent: "input.type",
    });
  const commands = [
    ["⇥", indentMore, words.indent],
    ["⇤", indentLess, words.outdent],
  ];
  for (const [sign, command, label] of [
    ...commands,
    ...SYMBOLS.map((s) => [s, type(s), s]),
    ["↶", undo, words.undo],
  ]) {
    const key = Object.assign(document.createElement("button"), {
      type: "button",
      tabIndex: -1,
      textContent: sign,
      ariaLabel: label,
    });
    key.onclick = () => (command(view), view.focus());
    row.append(key);
  }
  row.onmousedown = (event) => event.preventDefault(); // the editor keeps the focus, and the keyboard stays
  return row;
}

export function editor({ source, prompt, prose, words, onEdit, onRun }) {
  const forCode = [
    pythonLanguage,
    syntaxHighlighting(classHighlighter),
    indentOnInput(),
    bracketMatching(),
    lineNumbers(),
    indents,
    plainQuotes,
  ];
  const view = new EditorView({
    doc: source,
    extensions: [
      prose ? [] : forCode,
      // site.css draws it. CodeMirror's own placeholder is an element, which can take the tap.
      EditorView.contentAttributes.compute(["doc"], ({ doc }) =>
        prompt && !doc.length ? { "aria-placeholder": prompt } : {},
      ),
      EditorView.lineWrapping,
      history(),
      indentUnit.of("    "),
      keymap.of([
        { key: "Shift-Enter", run: () => (onRun(), true) },
        ...(prose ? [] : [indentWithTab]),
        ...defaultKeymap,
        ...historyKeymap,
      ]),
      EditorView.contentAttributes.of({ "aria-label": prose ? words.written : words.code }),
      EditorView.scrollMargins.of(() => ({ top: 50, bottom: 90 })), // clear of the header and the keys
      EditorView.updateListener.of(({ docChanged, transactions, state }) => {
        if (docChanged && !transactions.some((one) => one.annotation(fromOutside)))
          onEdit(state.doc.toString());
      }),
    ],
  });
  const element = Object.assign(document.createElement("div"), {
    className: prose ? "editor prose" : "editor",
  });
  // The keys stay until another editor is in use. If they went with the focus, the button under a
  // finger would move away in mid-tap.
  element.addEventListener("focusin", () => {
    if (element.classList.contains("in-use")) return;
    const before = element.getBoundingClientRect().top;
    document.querySelector(".editor.in-use")?.classList.remove("in-use");
    element.classList.add("in-use");
    scrollBy(0, element.getBoundingClientRect().top - before);
  });
  element.append(view.dom, prose ? "" : keys(view, words));
  return {
    element,
    write(insert) {
      const annotations = [fromOutside.of(true), Transaction.addToHistory.of(false)];
      if (insert !== view.state.doc.toString())
        view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert }, annotations });
    },
    focus(offset = Infinity) {
      view.dispatch({ selection: { anchor: Math.min(offset, view.state.doc.length) } });
      view.focus();
    },
  };
}
