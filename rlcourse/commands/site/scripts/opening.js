// The home page's way in for a file, whether it is chosen or pasted as text.
import { Refused, absorb, readFile } from "./absorb.js";
import { isEverything, takeEverything } from "./everything.js";
import { button, make, say } from "./page.js";

const MOST_COMPARED = 3;
const find = (selector) => document.querySelector(`#files ${selector}`);

// Show where the file and this device differ. Resolves to whether the student wants the file's text.
function askWhich(name, conflicts) {
  const side = (label, text) => [make("small", {}, say(label)), make("pre", {}, text)];
  const compare = ({ here, there }) =>
    make("div", {}, ...side("text_here", here), ...side("text_there", there));
  return new Promise((resolve) => {
    const keep = button("keep_here", () => resolve(false), "main");
    const take = button("take_file", () => resolve(true));
    find(".choice").replaceChildren(
      make("p", {}, say("differs", { name, number: conflicts.length })),
      make("div", { className: "tools" }, keep, take),
      ...conflicts.slice(0, MOST_COMPARED).map(compare),
    );
    find(".choice").scrollIntoView();
  });
}

async function takeIn(file, onTaken) {
  const ask = (conflicts) => askWhich(file.name, conflicts);
  find(".note").textContent = "";
  find(".choice").replaceChildren();
  try {
    const content = await readFile(file);
    if (isEverything(content)) {
      find(".note").textContent = await takeEverything(file.name, content, ask);
      onTaken();
    } else {
      const address = await absorb(file.name, content, ask);
      if (address) location.href = address;
    }
    find(".choice").replaceChildren();
  } catch (error) {
    find(".note").textContent =
      error instanceof Refused ? error.message : say("not_a_notebook", { name: file.name });
  }
}

// `onTaken` is called when a file of all a student's work has come in.
export function offerToOpen(onTaken) {
  const [input, pasted] = [find("input"), find("textarea")];
  input.onchange = () => {
    takeIn(input.files[0], onTaken);
    input.value = "";
  };
  find("[name=open_pasted]").onclick = () =>
    takeIn(new File([pasted.value], say("pasted")), onTaken);
}
