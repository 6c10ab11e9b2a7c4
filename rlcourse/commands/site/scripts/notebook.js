// A page's cells in order: the notebook's, with the student's own among them.
import { Cell } from "./cell.js";
import { handingIn } from "./handing-in.js";
import { make } from "./page.js";
import { checksumAfter, startAhead } from "./running.js";
import * as store from "./store.js";

export const MOST_ANCHORS = 8;

export class Notebook {
  own = new Map();

  // The page already has an element for each of `cells`, in order.
  // `stem` begins the name of a download.
  constructor(name, stem, { metadata, cells }) {
    Object.assign(this, { name, stem, metadata });
    const article = document.querySelector("article");
    const elements = article.querySelectorAll(":scope > .cell");
    this.given = cells.map((data, i) =>
      data.key ? new Cell(this, data, elements[i]) : { data, element: elements[i] },
    );
    const live = this.given.filter((cell) => cell.key);
    this.top = live.find((cell) => !cell.prose);
    live.forEach((cell, i) => {
      if (cell.isCheck && live[i - 1]?.isAnswer && !live[i - 1].prose)
        [cell.answer, live[i - 1].check] = [live[i - 1], cell];
    });
    this.hideSpoilers();
    live.forEach((cell) => cell.draw());
    this.arrange();
    store.onChange(() => this.refresh());
    if (live.length) article.append(handingIn(this));
    if (this.top) startAhead(this.questions());
  }

  // The page's exercises and drills, each as [its kind, its name].
  questions() {
    return this.given.flatMap(({ check, data: { metadata } }) => {
      if (check) return [["exercise", metadata.nbgrader.grade_id]];
      return metadata.rlcourse?.drill ? [["drill", metadata.rlcourse.drill]] : [];
    });
  }

  // The first run of code after a prediction prints its answer, so it waits for the reader's.
  hideSpoilers() {
    let prediction;
    this.given.forEach((cell, i) => {
      if (cell.data.metadata.rlcourse?.prediction && cell.key) prediction = cell;
      else if (cell.key) cell.spoils = prediction;
      else if (this.given[i - 1]?.spoils) prediction = undefined;
    });
  }

  refresh() {
    this.arrange();
    this.cells.forEach((cell) => cell.refresh?.());
    this.markOutdated();
  }

  // An output stands only as long as all the code that it came from, which is that above it too.
  markOutdated() {
    let checksum = 0;
    for (const cell of this.downTo(this.cells[this.cells.length - 1])) {
      checksum = checksumAfter(checksum, cell.source);
      cell.markOutdated(checksum);
    }
  }

  // A record that matches no cell is the student's own cell, or their version of one that has
  // since been corrected. It stands under the nearest of the cells above it that is still there.
  arrange() {
    const byKey = new Map(this.given.map((cell) => [cell.key, cell]));
    const extras = store.under(`cell/${this.name}/`).filter(([key, { source, removed }]) => {
      return !byKey.has(key) && typeof source === "string" && (!removed || this.own.has(key));
    });
    const below = new Map(this.given.map((cell) => [cell, []]));
    for (const [key, record] of extras.sort(([, a], [, b]) => (a.rank ?? 0) - (b.rank ?? 0))) {
      const anchor = byKey.get(record.above?.find((above) => byKey.has(above))) ?? this.given[0];
      below.get(anchor).push(this.own.get(key) ?? this.ownCell(key, record));
    }
    this.cells = this.given.flatMap((cell) => [cell, ...below.get(cell)]);
    this.cells.forEach(
      (cell, i) => cell.element.isConnected || this.cells[i - 1].element.after(cell.element),
    );
  }

  ownCell(key, { prose, source }) {
    const data = {
      key,
      id: key,
      own: true,
      cell_type: prose ? "markdown" : "code",
      source: "",
      metadata: {},
    };
    const element = make(
      "div",
      { className: "cell code own", id: key },
      make("pre", { className: "source" }, source),
    );
    const cell = new Cell(this, data, element);
    this.own.set(key, cell);
    cell.draw();
    return cell;
  }

  // The keys of the notebook's nearest cells above this one, the nearest first.
  keysAbove(cell, { including = false } = {}) {
    const above = this.cells.slice(0, this.cells.indexOf(cell) + including);
    return above
      .filter(({ key, data }) => key && !data.own)
      .map(({ key }) => key)
      .reverse()
      .slice(0, MOST_ANCHORS);
  }

  addBelow(cell) {
    const rankOf = (other) => (other?.data.own ? (other.record.rank ?? 0) : undefined);
    const [before, after] = [cell, this.cells[this.cells.indexOf(cell) + 1]].map(rankOf);
    const low = before ?? (after ?? 1) - 2;
    const rank = (low + (after ?? low + 2)) / 2;
    const key = `own-${Math.random().toString(36).slice(2, 10)}`;
    store.write(`cell/${this.name}/${key}`, {
      source: "",
      above: this.keysAbove(cell, { including: true }),
      rank,
    });
    this.arrange();
    this.own.get(key).edit();
  }

  // The cells that Python runs, from the top of the page down to this one.
  downTo(last) {
    const cells = this.cells.slice(0, this.cells.indexOf(last) + 1);
    return cells.filter(
      (cell) => cell.key && !cell.prose && !cell.tooLarge && !cell.record.removed,
    );
  }

  // The notebook as it stands on the page. A changed cell carries its key, so that opening the
  // file on another device puts it back in its place.
  asFile() {
    const cells = this.cells
      .filter((cell) => !cell.record?.removed)
      .map(({ data, key, source = data.source }) => ({
        id: data.id,
        cell_type: data.cell_type,
        metadata: { ...data.metadata, ...(key && source !== data.source && { rlcourse_key: key }) },
        source,
        ...(data.cell_type === "code"
          ? { execution_count: null, outputs: [] }
          : { attachments: data.attachments }),
      }));
    return JSON.stringify(
      { cells, metadata: this.metadata, nbformat: 4, nbformat_minor: 5 },
      null,
      1,
    );
  }
}
