// Run by Node.js during the build: turn the course's cells into HTML, and into text to search.
import { readFileSync, writeFileSync } from "node:fs";
import { cellHtml, cellText } from "./markup.js";

const notebooks = JSON.parse(readFileSync("cells.json", "utf8"));
const NAMESPACE = ' xmlns="http://www.w3.org/1998/Math/MathML"'; // which HTML does not need
const render = (cell) => ({
  html: cellHtml(cell, { trusted: true }).replaceAll(NAMESPACE, ""),
  ...cellText(cell),
});
writeFileSync("rendered.json", JSON.stringify(notebooks.map((cells) => cells.map(render))));
