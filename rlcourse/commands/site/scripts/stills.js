// This is written into each page's head, for a browser that is too old to run main.js. It says so,
// and shows the stills that the page has for a browser with no scripts. So it is in the oldest
// JavaScript, which the build enforces.
document.addEventListener("DOMContentLoaded", function () {
  var isCut = document.getElementById("unfinished"); // unfinished.js is seeing to that
  if (isCut || document.documentElement.hasAttribute("data-started")) return;
  document.documentElement.className = "stills";
  var warning = document.getElementById("old_browser");
  if (warning) warning.removeAttribute("hidden");
  var hidden = document.querySelectorAll("article noscript");
  for (var i = 0; i < hidden.length; i++)
    hidden[i].insertAdjacentHTML("afterend", hidden[i].textContent);
});
