// Draws a prediction, a drill, or a round of revision, and adds each answer to the journal.
// A prediction replies from its spec. The others ask Python.

function make(name, properties = {}, ...children) {
  const element = Object.assign(document.createElement(name), properties);
  element.append(...children);
  return element;
}

// Plain text, in which only `code` is special.
function prose(text) {
  return text.split("`").map((part, i) => (i % 2 ? make("code", {}, part) : part));
}

function choices(legend, texts, values = texts, className = "") {
  const name = `rlcourse-${Math.random()}`;
  const inputs = texts.map(() => make("input", { type: "radio", name }));
  const labels = texts.map((text, i) => make("label", {}, inputs[i], make("span", {}, ...prose(text))));
  return {
    element: make("fieldset", { className }, make("legend", {}, legend), ...labels),
    read: () => values[inputs.findIndex((input) => input.checked)] ?? "",
    write: (text) => inputs.forEach((input, i) => (input.checked = values[i] === text)),
  };
}

function blank(label) {
  // A phone's number pad may lack a minus and a slash, so this is a box for text.
  const input = make("input", { type: "text", autocomplete: "off", spellcheck: false, maxLength: 40 });
  input.setAttribute("autocapitalize", "off");
  return {
    element: make("fieldset", { className: "blank" }, make("label", {}, make("span", {}, label), input)),
    read: () => input.value,
    write: (text) => (input.value = text),
  };
}

function verdict(right, heading, ...lines) {
  const [first = "", ...rest] = lines;
  return make(
    "div",
    { className: `verdict ${right ? "right" : "wrong"}` },
    make("p", {}, make("strong", {}, heading), " ", ...prose(first)),
    ...rest.map((line) => make("p", {}, ...prose(line))),
  );
}

// Shift+Enter gives an answer that `isPending()`, and otherwise goes on.
function frame(spec, { submit, isPending, goOn }, ...children) {
  const form = make("form", { className: "rlcourse-question", lang: spec.language, tabIndex: -1 }, ...children);
  form.onsubmit = (event) => {
    event.preventDefault();
    submit();
  };
  form.onkeydown = (event) => {
    if (event.ctrlKey || event.metaKey) return; // Ctrl+S and the like
    event.stopPropagation(); // other keys typed here are not JupyterLab's commands
    if (event.key !== "Enter" || !event.shiftKey || event.isComposing) return;
    event.preventDefault();
    if (isPending()) submit();
    else goOn?.();
  };
  return form;
}

// A control that is about to be disabled or hidden must give up the focus, or every key goes dead.
function keepFocus(form, control) {
  if (control.contains(document.activeElement)) form.focus({ preventScroll: true });
}

function replyArea() {
  const area = make("div", { className: "reply" });
  area.setAttribute("aria-live", "polite");
  return area;
}

const newSeed = () => 1 + Math.floor(Math.random() * 999999);

// The date where the student is, such as 2027-01-04.
function today() {
  const now = new Date();
  return new Date(now - 60000 * now.getTimezoneOffset()).toISOString().slice(0, 10);
}

// revision/journal.py describes an entry. The journal ignores an answer that it already has.
function note({ journal, inRevision = false }, entry) {
  const defaults = { right: false, mistakes: [], helped: false, in_revision: inRevision };
  if (entry.question) journal.add({ ...defaults, ...entry, day: today(), time: Date.now() });
}

// What a typed number may mean: "১৭/২০" is 0.85, and "20%" is 20 or 0.2. Nothing, if it is unclear.
function readings(typed) {
  const text = typed
    .normalize("NFKC")
    .replace(/[০-৯]/g, (digit) => "০১২৩৪৫৬৭৮৯".indexOf(digit))
    .replace(/[−–—‐]/g, "-")
    .replace(/[⁄÷]/g, "/")
    .replace(/[\u200b-\u200f]|।\s*$/g, "")
    .replace(/\s*([-+/%])\s*/g, "$1")
    .trim();
  const decimal = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;
  const grouped = /^[-+]?[1-9]\d{0,2}([, ]\d{2,3})*[, ]\d{3}(\.\d+)?$/; // 1,146 or 10,00,000
  const one = (part) => (decimal.test(part) || grouped.test(part) ? +part.replace(/[, ]/g, "") : NaN);
  const [top, bottom = "1", ...more] = text.replace(/%$/, "").split("/");
  const value = one(top) / one(bottom);
  if (more.length || !Number.isFinite(value) || /[¼-¾⅐-⅞²³¹⁰-⁹]/.test(typed)) return [];
  return text.endsWith("%") ? [value, value / 100] : [value];
}

// Of the answers whose range holds the number, the one with the narrowest range.
function nearest(answers, values) {
  const holds = ({ number, within = 0 }) =>
    values.some((value) => Math.abs(value - number) <= within + 1e-9 * Math.abs(number));
  return answers.filter(holds).sort((a, b) => (a.within ?? 0) - (b.within ?? 0))[0];
}

function prediction(model, spec, host) {
  const { answers, words } = spec;
  const { seed = 0 } = host;
  const numeric = "number" in answers[0];
  const field = numeric ? blank(words.yours) : choices(words.yours, answers.map((a) => a.text), Object.keys(answers));
  const button = make("button", { className: "main" }, words.commit);
  const reply = replyArea();

  function give(typed) {
    if (button.hidden) return;
    model.set("settings", { typed });
    model.save_changes();
    draw();
  }

  function submit() {
    if (numeric ? readings(field.read()).length : field.read()) give([field.read()]);
    else reply.replaceChildren(make("p", {}, numeric ? words.not_a_number : words.choose));
  }

  function draw() {
    const [typed] = model.get("settings")?.typed ?? [];
    const given = numeric ? nearest(answers, readings(typed ?? "")) : answers[typed];
    if (typed === undefined || !(given || numeric)) return;
    field.write(typed);
    keepFocus(form, form);
    field.element.disabled = button.hidden = true;
    const right = Boolean(given?.right);
    note(host, { question: spec.name, seed, typed: [typed], right, mistakes: given?.mistake ? [given.mistake] : [] });
    reply.replaceChildren(verdict(right, right ? words.right : words.wrong, given?.reply ?? spec.otherwise));
    if (right) return;
    const best = answers.find((answer) => answer.right);
    const heading = make("strong", {}, ...prose(best.text ?? String(best.number).replace("-", "−")));
    const why = [make("p", {}, heading), make("p", {}, ...prose(best.reply))];
    reply.append(make("details", {}, make("summary", {}, words.reveal), ...why));
  }

  const keys = { submit, isPending: () => !button.hidden && field.read() !== "", goOn: host.goOn };
  const form = frame(spec, keys, field.element, make("div", { className: "buttons" }, button), reply);
  if (spec.name) {
    host.journal.entries(spec.name).then((entries) => {
      const earlier = entries.find((entry) => entry.seed === seed);
      if (earlier) give(earlier.typed);
    });
  }
  form.setAttribute("aria-label", spec.question);
  return { form, draw, on: "change:settings" };
}

function drill(model, spec, host) {
  const { words } = spec;
  const [question, asked, steps] = ["question", "asked", "steps"].map((className) => make("div", { className }));
  const reply = replyArea();
  const waiting = make("p", { className: "waiting" }, words.waiting);
  const button = (label, onclick) => make("button", { type: "button", onclick }, label);
  const stepButton = button(words.step, () => send({ steps: model.get("shown").steps.length + 1 }));
  const newButton = button(words.again, () => (leave(), send({ seed: newSeed(), typed: [], steps: 0 })));
  const buttons = make("div", { className: "buttons" }, make("button", { className: "main" }, words.check), stepButton);
  if (!host.inRevision) buttons.append(newButton);
  const submit = () => send({ typed: fields.map((field) => field.read()) });
  const isPending = () => fields.some((field, i) => field.read() !== (model.get("settings").typed[i] ?? ""));
  const form = frame(spec, { submit, isPending, goOn: host.goOn }, question);
  form.append(asked, buttons, waiting, reply, steps);
  let fields = [];
  let drawn;

  function send(change) {
    const settings = { ...model.get("settings"), ...change };
    const answered = model.get("shown").settings;
    form.ariaBusy = Object.keys(answered).some((key) => JSON.stringify(settings[key]) !== JSON.stringify(answered[key]));
    reply.hidden &&= !change.typed || form.ariaBusy === "true";
    model.set("settings", settings);
    model.save_changes();
  }

  function record(outcome) {
    const { name, settings, steps } = model.get("shown");
    note(host, { question: name, seed: settings.seed, helped: steps.length > 0, ...outcome });
  }

  // To read the steps and go on with no answer is a miss too.
  function leave() {
    const { steps, verdict } = model.get("shown");
    if (steps.length && !verdict?.heading) record({ typed: [] });
  }

  function draw() {
    const shown = model.get("shown");
    form.ariaBusy = false;
    if (drawn !== shown.question + shown.settings.seed) {
      drawn = shown.question + shown.settings.seed;
      question.innerHTML = shown.question; // the package's own HTML, with nothing that was typed
      fields = shown.asks.map((ask) => (ask.choices.length ? choices(ask.label, ask.choices, ask.choices, "in-a-row") : blank(`${ask.label} =`)));
      fields.forEach((field, i) => field.write(shown.settings.typed[i] ?? ""));
      keepFocus(form, asked);
      asked.replaceChildren(...fields.map((field) => field.element));
    }
    const { right, heading, lines, mistakes = [] } = shown.verdict ?? {};
    if (heading && !shown.error) record({ typed: shown.settings.typed, right, mistakes });
    reply.replaceChildren(heading ? verdict(right, heading, ...lines) : lines ? make("p", {}, ...lines) : "");
    if (shown.error) reply.replaceChildren(make("p", {}, shown.error));
    reply.hidden = Boolean(lines) && fields.some((field, i) => field.read() !== shown.settings.typed[i]);
    steps.innerHTML = shown.steps.length ? `<ol>${shown.steps.join("")}</ol>` : "";
    stepButton.textContent = shown.steps.length ? words.next_step : words.step;
    if (!shown.more_steps) keepFocus(form, stepButton);
    stepButton.disabled = !shown.more_steps;
  }

  asked.oninput = () => (reply.hidden = true); // a verdict must not stand beside other numbers
  return { form, draw, leave, on: "change:shown" };
}

// Python chooses each question, from the journal as it stands when the student asks for the next.
function revision(model, spec, host) {
  const { words } = spec;
  const [lines, slot] = [replyArea(), make("div")];
  const button = make("button", { type: "button", onclick: next });
  const waiting = make("p", { className: "waiting" }, spec.drill.words.waiting);
  const form = make("div", { className: "rlcourse-question revision", lang: spec.language, tabIndex: -1 });
  form.append(lines, slot, make("div", { className: "buttons" }, button), waiting);
  form.onkeydown = (event) => event.ctrlKey || event.metaKey || event.shiftKey || event.stopPropagation();
  let question;
  let drawn;

  async function next() {
    form.ariaBusy = true;
    slot.inert = true;
    question?.leave?.();
    const { name, settings } = model.get("shown");
    const asked = name ? [...settings.asked, name] : [];
    const record = await host.journal.record();
    model.set("settings", { record, today: today(), asked, seed: newSeed(), typed: [], steps: 0 });
    model.save_changes();
  }

  function ask({ spec: predictionSpec, settings: { seed } }) {
    const inner = { ...host, inRevision: true, seed, goOn: next };
    if (!predictionSpec) return drill(model, spec.drill, inner);
    const values = {};
    const local = { get: (name) => values[name], set: (name, value) => (values[name] = value), save_changes() {} };
    const asked = prediction(local, predictionSpec, inner);
    const href = host.placeOf?.(predictionSpec.name);
    const link = href ? make("a", { href, target: "_blank" }, words.in_lesson) : "";
    asked.form.prepend(make("p", {}, ...prose(predictionSpec.question), " ", link));
    return asked;
  }

  function reminders(list = []) {
    const item = ([title, text]) => make("li", {}, make("strong", {}, ...prose(title)), make("p", {}, ...prose(text)));
    return list.length ? [make("p", {}, words.reminders), make("ul", {}, ...list.map(item))] : [];
  }

  function draw() {
    const shown = model.get("shown");
    form.ariaBusy = slot.inert = false;
    const isBegun = "seed" in shown.settings;
    if (shown.error) return lines.replaceChildren(make("p", {}, shown.error));
    if (drawn !== shown.settings.seed) {
      drawn = shown.settings.seed;
      question = shown.name ? ask(shown) : undefined;
      lines.replaceChildren(...(shown.lines ?? []).map((line) => make("p", {}, line)));
      slot.replaceChildren(...(question ? [question.form] : reminders(shown.reminders)));
      (question?.form ?? form).focus({ preventScroll: true });
      lines.scrollIntoView({ block: "nearest" });
    }
    question?.draw();
    button.textContent = question ? words.next : !isBegun ? words.begin : shown.more ? words.more : words.look_again;
    button.className = !isBegun || shown.more ? "main" : "";
  }

  return { form, draw, on: "change:shown" };
}

function render({ model, el, ...host }) {
  const spec = model.get("spec");
  const { form, draw, on } = { prediction, drill, revision }[spec.kind](model, spec, host);
  el.append(form);
  draw();
  model.on(on, draw);
}

export default { render };
