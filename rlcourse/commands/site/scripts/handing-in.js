// The end of a notebook's page: the student's id, and the download that is named after it.
import { downloadTools } from "./files.js";
import { make, say } from "./page.js";
import * as store from "./store.js";

// What a handout's cell `student_id = "..."` holds.
const typedId = (cell) => cell.source.match(/^student_id *= *["']?([^"'#\n]*)/m)?.[1] ?? "";

// `rlcourse grade` reads "NOTEBOOK - ID.ipynb". Any system can store the name.
function fileName(stem, id) {
  const plain = id
    .replace(/[০-৯]/g, (digit) => "০১২৩৪৫৬৭৮৯".indexOf(digit))
    .replace(/[^\p{L}\p{M}\p{N}@.-]+/gu, " ")
    .trim()
    .slice(0, 40);
  return `${[stem, plain].filter(Boolean).join(" - ")}.ipynb`;
}

export function handingIn(notebook) {
  const isHomework = notebook.given.some((cell) => cell.isAnswer);
  const idCell = notebook.given.find(({ data }) => data.metadata.nbgrader?.grade_id === "student_id");
  const box = make("input", { type: "text", name: "student", autocapitalize: "off" });
  box.value = (isHomework && store.read("student")?.id) || "";
  box.oninput = () => store.write("student", { id: box.value });
  const file = () => [
    fileName(notebook.stem, idCell?.key ? typedId(idCell) : box.value),
    notebook.asFile(),
  ];
  const tools = downloadTools("download", file, isHomework ? "main" : "");
  if (isHomework && !idCell) tools.prepend(make("label", {}, say("your_id"), box));
  return tools;
}
