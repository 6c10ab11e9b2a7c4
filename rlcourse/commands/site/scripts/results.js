// The search page.
import { load, unpackJson } from "./network.js";
import { about, make, say } from "./page.js";

const MOST_SHOWN = 50;

function entry({ page, cell, title, heading, before, word, after }) {
  const href = `${page}.html?find=${encodeURIComponent(word.toLowerCase())}#${cell}`;
  const link = make("a", { href }, heading, make("small", {}, heading === title ? "" : title));
  return make("li", {}, link, make("p", {}, before, make("mark", {}, word), after));
}

export async function results() {
  const input = document.querySelector("input[name=q]");
  input.value ||= new URLSearchParams(location.search).get("q") ?? "";
  const [{ searcher }, index] = await Promise.all([load("search"), unpackJson(about.index)]);
  const search = searcher(...index);
  const show = () => {
    const { found, hasEveryWord } = search(input.value);
    const words = hasEveryWord ? "found" : found.length ? "found_in_part" : "nothing_found";
    const tally = say(words, { number: found.length });
    document.getElementById("tally").textContent = input.value.trim() && tally;
    document.getElementById("results").replaceChildren(...found.slice(0, MOST_SHOWN).map(entry));
    history.replaceState(null, "", `?${new URLSearchParams({ q: input.value })}`);
  };
  input.oninput = show;
  input.form.onsubmit = (event) => (event.preventDefault(), input.blur(), show());
  show();
}
