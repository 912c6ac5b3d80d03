/** A book's outline, kept fresh while the workers are reading the book. */

import { api } from "../api.js";
import { byId } from "../dom.js";

const POLL_MS = 2000;

/** Runs `action`, and shows why if the server refuses it. */
export async function attempt(action) {
  byId("refusal").hidden = true;
  try {
    await action();
  } catch (error) {
    Object.assign(byId("refusal"), { hidden: false, textContent: error.message });
  }
}

/** Gives a function that saves a change. `show` is called with the outline whenever it is news. */
export function watchOutline(book, show) {
  let outline;
  const [words, button] = byId("reading").children;

  function take(answer) {
    const isNews = JSON.stringify(answer) !== JSON.stringify(outline);
    outline = answer;
    const unread = !outline.has_been_read && gettext("A book's text and illustrations are read when it is finished.");
    words.textContent = outline.is_being_read ? gettext("The book is being read.") : outline.problems.join(" ") || unread || "";
    byId("reading").hidden = !words.textContent;
    button.hidden = outline.is_being_read;
    if (isNews) show(outline);
  }

  async function load() {
    take(await api(`books/${book}/outline`));
    if (outline.is_being_read) setTimeout(load, POLL_MS);
  }

  button.onclick = () => attempt(() => api(`books/${book}/read`, {}).then(load));
  attempt(load);
  return (change) => attempt(() => api(`books/${book}/outline`, { revision: outline.revision, ...change }).then(take));
}
