// Wraps a widget's script, which jupyter.py puts above this one under the name `widget`.

function sayAbove(el, className, textContent) {
  el.querySelector(`.${className}`)?.remove();
  el.prepend(Object.assign(document.createElement("p"), { className, textContent }));
}

// The journal is in files, which the kernel reads and writes. It answers calls in order.
function journalOf(model, el) {
  const waiting = new Map();
  model.on("msg:custom", ({ journal_call, result, error }) => {
    if (error && waiting.has(journal_call)) sayAbove(el, "not-kept", error);
    else waiting.get(journal_call)?.(result);
    waiting.delete(journal_call);
  });
  const call = (method) => (argument = null) =>
    new Promise((resolve) => {
      const journal_call = Math.random();
      waiting.set(journal_call, resolve);
      model.send({ journal_call, method, argument });
    });
  return { add: call("add"), entries: call("entries"), record: call("record") };
}

// Select the next cell, and leave this one as it is. Running it again would draw another question.
function goOn(el) {
  const cell = el.closest(".jp-Cell");
  (cell?.nextElementSibling ?? cell)?.focus();
}

// When the kernel restarts or stops, the controls can change nothing. So they give way to a line
// that says how to bring them back.
function renderUntilAsleep({ model, el }) {
  const { kernel } = model.widget_manager; // other notebook programs may not show theirs
  const fallAsleep = () => {
    if (el.querySelector("fieldset:disabled") && model.get("spec").kind === "prediction") return;
    sayAbove(el, "asleep", model.get("asleep"));
    el.lastElementChild.inert = true;
  };
  kernel?.statusChanged?.connect((_, status) => /restarting|dead/.test(status) && fallAsleep());
  kernel?.disposed?.connect(fallAsleep);
  return widget.render({ model, el, journal: journalOf(model, el), goOn: () => goOn(el) });
}

export default { render: renderUntilAsleep };
