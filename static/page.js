import { byId, isControl } from "./dom.js";
import { unsaved } from "./stores.js";

if (byId("unsaved-notice")) byId("unsaved-notice").hidden = !unsaved.all().length;

document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && !isControl(event.target)) document.querySelector("[data-enter]")?.click();
});

document.addEventListener("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
});

// A page that polls is refreshed whole when the answer is something else, such as the login.
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (detail.xhr.responseURL.includes("/login/")) location.reload();
});
