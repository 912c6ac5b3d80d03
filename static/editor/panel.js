/** The words and previews around the photograph. */

import { byId, element, format } from "../dom.js";
import { drawPage } from "./close-ups.js";

const MESSAGE_MS = 6000;
export const SIDE_NAMES = { left: gettext("Left"), right: gettext("Right"), page: gettext("Page") };
const KINDS = { calibration: gettext("Calibration"), review: gettext("Review"), audit: gettext("Audit") };
let messageTimer;

export function say(text) {
  Object.assign(byId("message"), { textContent: text, hidden: !text });
  clearTimeout(messageTimer);
  messageTimer = setTimeout(() => (byId("message").hidden = true), MESSAGE_MS);
}

export function showIdle(sentences) {
  byId("idle").hidden = false;
  byId("panel").hidden = true;
  byId("name").textContent = byId("place").textContent = "";
  const box = byId("idle").firstElementChild;
  if (box.textContent !== sentences.join("")) box.replaceChildren(...sentences.map((text) => element("p", {}, text)));
}

export function showTask({ spread, item, done }, left) {
  byId("idle").hidden = true;
  byId("panel").hidden = false;
  byId("book-title").textContent = spread.book.title;
  byId("name").textContent = spread.name;
  byId("place").textContent =
    item && !done
      ? format(gettext("%s: %s left"), KINDS[item.kind], left)
      : format(gettext("%s of %s"), spread.position, spread.book.spread_count);
  byId("reasons").replaceChildren(...(item ? [item] : spread.items).flatMap(explain));
}

function explain({ reasons, note, noted_by }) {
  const sidesOf = new Map();
  for (const [side, whys] of Object.entries(reasons)) {
    for (const why of whys) sidesOf.set(why, [...(sidesOf.get(why) ?? []), SIDE_NAMES[side]]);
  }
  const lines = [...sidesOf].map(([why, sides]) => [sides.join(", "), why]);
  if (note) lines.push([noted_by, note]);
  return lines.map(([who, text]) => element("p", {}, element("strong", {}, element("bdi", {}, who), ": "), element("bdi", {}, text)));
}

export function showDraft(draft, picture, options) {
  const previews = [...byId("previews").children];
  for (const button of previews) {
    button.hidden = !draft.sides.includes(button.dataset.side);
    button.setAttribute("aria-pressed", button.dataset.side === draft.side);
  }
  for (const button of previews.filter(({ hidden }) => !hidden)) {
    drawPage(button.firstElementChild, picture, draft.spread, draft.crops[button.dataset.side]);
  }
  for (const button of document.querySelectorAll("[data-layout]")) {
    button.setAttribute("aria-pressed", button.dataset.layout === draft.layout);
  }
  for (const option of ["grid", "ghosts"]) {
    document.querySelector(`[data-command=${option}]`).setAttribute("aria-pressed", options[option]);
  }
  byId("accept").firstElementChild.textContent = draft.isChanged ? gettext("Save") : gettext("Accept");
  byId("comparing").hidden = !options.comparing;
}

export function showOutbox({ entries, refused, trouble }, comparing) {
  const late = refused.length || (entries.length && trouble);
  byId("saving").classList.toggle("unsaved", Boolean(late));
  byId("saving").textContent = late
    ? `${format(gettext("Unsaved: %s."), entries.length)} ${trouble}`
    : entries.length ? gettext("Saving") : gettext("Saved");
  byId("blocked").hidden = !refused.length || comparing;
  if (refused.length) byId("blocked").firstElementChild.textContent = `${refused[0].refusal} ${gettext("Your crop is kept.")}`;
}
