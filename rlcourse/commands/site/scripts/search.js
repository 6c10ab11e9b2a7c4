// Search the course. It comes on demand, so it imports nothing of the page's.
import MiniSearch from "minisearch";

const WORD = /[\u0980-\u09ff\u200c\u200d]+|[a-z0-9]+|[\u0370-\u03ff]/g;
const AROUND = 70; // letters shown on each side of a match

// য় can be typed as one character or as two. Joiners change only how a word is drawn.
const tidy = (word) => word.normalize("NFC").replace(/[\u200c\u200d]/g, "");

// Returns a function from a query to what is `found`, best first, and whether that `hasEveryWord`.
// `synonyms` has the course's word for each phrase that other books use.
export function searcher(passages, spellings, synonyms) {
  const others = Object.entries(spellings).flatMap(([term, forms]) =>
    forms.map((form) => [tidy(form), term]),
  );
  // γ and গামা are both "gamma". A long Bengali form may have an ending, as in বেলম্যানের.
  const termOf = (word) => {
    const plain = tidy(word);
    return (
      others.find(([form]) => plain === form || (form.length > 3 && plain.startsWith(form)))?.[1] ??
      plain
    );
  };
  const tokenize = (text) => text.toLowerCase().match(WORD) ?? [];
  const index = new MiniSearch({ fields: ["heading", "text"], tokenize, processTerm: termOf });
  // A heading counts for the one cell that holds it.
  index.addAll(
    passages.map(({ heading, text }, id) => ({
      id,
      text,
      heading: text.includes(heading) ? heading : "",
    })),
  );

  function result({ id, terms }) {
    const { text } = passages[id];
    const match = [...text.toLowerCase().matchAll(WORD)].find(([word]) =>
      terms.includes(termOf(word)),
    );
    const [start, end] = [match.index, match.index + match[0].length];
    const before =
      start > AROUND
        ? text.slice(start - AROUND, start).replace(/^\S*/, "…")
        : text.slice(0, start);
    const after =
      end + AROUND < text.length
        ? text.slice(end, end + AROUND).replace(/\S*$/, "…")
        : text.slice(end);
    return { ...passages[id], before, word: text.slice(start, end), after };
  }

  // Words that explain come before code, and a lesson before its exercises.
  const boostDocument = (id) =>
    (passages[id].code ? 0.3 : 1) * (passages[id].page.startsWith("exercises") ? 0.6 : 1);
  const prefix = (term) => term.length > 1; // so that a word is found with any ending
  const options = { combineWith: "AND", prefix, boost: { heading: 3 }, boostDocument };
  return (query) => {
    const terms = ` ${tokenize(query).map(termOf).join(" ")} `;
    const others = Object.entries(synonyms)
      .filter(([phrase]) => terms.includes(` ${phrase} `))
      .map(([phrase, word]) => terms.replace(` ${phrase} `, ` ${word} `));
    const queries = [query, ...others].map((one) => ({ queries: [one], combineWith: "AND" }));
    const exact = index.search({ queries, combineWith: "OR" }, options);
    const found = exact.length ? exact : index.search(query, { ...options, combineWith: "OR" });
    return { found: found.map(result), hasEveryWord: exact.length > 0 };
  };
}
