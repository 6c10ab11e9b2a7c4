// What this browser can and cannot do. docs/site.md states the oldest versions that these admit.
import { make, say } from "./page.js";

export const canRunPages = Boolean(self.DecompressionStream) && CSS.supports("selector(:is(a))");

// Pyodide needs WebAssembly's exceptions, and JavaScript of about the age of the second of these.
export const canRunPython = Boolean(self.WebAssembly?.Tag && AbortSignal.prototype.throwIfAborted);

// The browser inside Messenger, Facebook, Instagram or another Android app. It drops downloads.
export const isInApp = /FBAN|FBAV|FB_IAB|Instagram|; wv\)/.test(navigator.userAgent);

// An iPhone or an iPad. An icon on its Home Screen has storage of its own, apart from Safari's.
export const isApple = "standalone" in navigator && navigator.maxTouchPoints > 0;

// Say, before any work begins, what would strand it.
export function warnOfLimits() {
  const warnings = {
    in_app: isInApp,
    own_storage: navigator.standalone === true,
    no_python: !canRunPython,
  };
  const shown = Object.keys(warnings).filter((key) => warnings[key]);
  document
    .querySelector("main")
    .prepend(...shown.map((key) => make("p", { className: "warning", id: key }, say(key))));
}
