// Get a file out of the browser: as a download or, where that is blocked, as text to copy.
import { isInApp } from "./browser.js";
import { button, make, saveFile, say } from "./page.js";

// `label` is the key of the button's words, and `file()` returns [the file's name, its text].
export function downloadTools(label, file, className = "") {
  const status = make("p", { role: "status" });
  const copy = async () => {
    const box = make("textarea", { value: file()[1], readOnly: true, ariaLabel: say("copy") });
    status.replaceChildren(box);
    box.select();
    // An app's browser refuses navigator.clipboard, but allows this.
    if (document.execCommand("copy")) status.replaceChildren(say("copied"));
    else status.prepend(say("copy_by_hand"));
  };
  const download = button(label, () => saveFile(...file()), className);
  const otherWay = make(
    "details",
    { open: isInApp },
    make("summary", {}, say("no_download")),
    make("p", {}, say("copy_help")),
    button("copy", copy),
    status,
  );
  return make("div", { className: "way-out" }, make("div", { className: "tools" }, download), otherWay);
}
