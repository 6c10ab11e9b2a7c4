// The home page: progress, keeping the course, and the student's files.
import { isApple } from "./browser.js";
import { contentOf, earlierFiles } from "./earlier.js";
import { offerEverything } from "./everything.js";
import { canKeep, keepCourse } from "./offline.js";
import { offerToOpen } from "./opening.js";
import { about, button, make, megabytes, progressBar, saveFile, say } from "./page.js";
import { showStanding } from "./standing.js";
import * as store from "./store.js";

const { outline } = about;
const find = (selector) => document.querySelector(selector);

function progressOf(name) {
  const { answers } = outline[name];
  const records = answers.map((key) => store.read(`cell/${name}/${key}`) ?? {});
  const passed = records.filter((record) => record.passed).length;
  const begun = records.filter((record) => record.source && !record.passed).length;
  const share = store.read(`read/${name}`)?.share ?? 0;
  if (!answers.length) return { done: share >= 95, words: share ? say("read", { share }) : "" };
  const words = [
    passed && say("solved", { passed, total: answers.length }),
    begun && say("unchecked", { number: begun }),
  ];
  return { done: passed === answers.length, words: words.filter(Boolean).join(", ") };
}

// The page that was last in use, or if that is done, the next one that is not.
function whereToGoOn() {
  const names = Object.keys(outline);
  const [last] =
    store
      .under("read/")
      .filter(([name]) => outline[name] && name !== "notebooks/revision")
      .sort(([, a], [, b]) => b.time - a.time)[0] ?? [];
  const name =
    names.slice(Math.max(names.indexOf(last), 0)).find((one) => !progressOf(one).done) ?? last;
  const href = `${name}.html#${store.read(`read/${name}`)?.place ?? ""}`;
  return make(
    "a",
    { href, rel: "next" },
    make("small", {}, say(last ? "go_on" : "begin")),
    outline[name].title,
  );
}

function showProgress() {
  for (const link of document.querySelectorAll("[data-page]")) {
    const { done, words } = progressOf(link.dataset.page);
    link.querySelector("small")?.remove();
    link.append(make("small", { className: done ? "done" : "" }, done ? `✓ ${words}` : words));
  }
  find("#go-on").replaceChildren(whereToGoOn());
  showStanding();
  const entry = ([id, { fileName, time }]) => {
    const opened = make(
      "small",
      {},
      new Date(time).toLocaleString(about.language, { dateStyle: "medium", timeStyle: "short" }),
    );
    return make("li", {}, make("a", { href: `open.html?file=${id}` }, fileName), " ", opened);
  };
  find("#files ul").replaceChildren(
    ...store
      .under("file/")
      .sort(([, a], [, b]) => b.time - a.time)
      .map(entry),
  );
}

async function offerToKeep() {
  const status = make("div", { className: "status", role: "status" });
  const installing = make("p", {}, say(isApple ? "bookmark_help" : "install_help"));
  find("#offline").append(status, installing);
  addEventListener("beforeinstallprompt", (event) => {
    event.preventDefault();
    installing.replaceChildren(button("install", () => event.prompt()));
  });
  if (!(await canKeep())) return status.append(say("cannot_keep"));
  const offer = make(
    "button",
    { name: "keep", className: "main" },
    say("keep", { size: megabytes(about.size) }),
  );
  const keep = async ({ quiet }) => {
    try {
      await keepCourse({
        quiet,
        onProgress: (done, size) => status.replaceChildren(progressBar(done, size)),
      });
      await navigator.serviceWorker.ready;
      status.replaceChildren(say("kept"));
      store.write("course", { whole: true });
    } catch {
      status.replaceChildren(offer); // the cause is at the top of the window
    }
  };
  offer.onclick = () => {
    store.askToPersist();
    store.write("course", { whole: false }); // so that it carries on at the next visit
    status.replaceChildren(progressBar(0, about.size));
    keep({ quiet: false });
  };
  const course = store.read("course");
  status.append(course?.whole ? say("kept") : offer);
  if (course) keep({ quiet: course.whole });
}

async function listEarlierFiles() {
  const files = await earlierFiles();
  const entry = (file) =>
    make(
      "li",
      {},
      make(
        "button",
        { className: "link", onclick: () => saveFile(file.name, contentOf(file)) },
        file.path,
      ),
    );
  find("#earlier ul").append(...files.map(entry));
  find("#earlier").hidden = !files.length;
}

export function home() {
  showProgress();
  store.onChange(showProgress);
  addEventListener("pageshow", showProgress);
  offerToOpen(showProgress);
  offerEverything();
  offerToKeep();
  listEarlierFiles();
  return { now: [about.packs.catalogue] };
}
