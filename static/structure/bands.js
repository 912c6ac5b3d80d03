/** Front, core and back matter on the contact sheet, with two boundaries to drag. */

import { byId, element, format } from "../dom.js";
import { watchOutline } from "./outline.js";

const form = byId("bands");
const pages = [...document.querySelectorAll("#sheet [data-number]")];
const NAMES = { core: gettext("Core text starts"), back: gettext("Back matter starts") };
const handles = Object.entries(NAMES).map(([name, words]) =>
  element("span", { className: `boundary ${name}`, draggable: true, id: `boundary-${name}` }, words),
);
let dragged;

const save = watchOutline(form.dataset.book, (outline) => {
  const starts = { core: outline.core ?? 1, back: outline.back ?? outline.pages + 1 };
  for (const page of pages) {
    const number = Number(page.dataset.number);
    page.dataset.part = number < starts.core ? "front" : number < starts.back ? "core" : "back";
    page.querySelector("b").textContent = number + (outline.labels[number - 1] ? ` (${outline.labels[number - 1]})` : "");
  }
  for (const [index, name] of Object.keys(NAMES).entries()) {
    const page = pages.find(({ dataset }) => Number(dataset.number) === starts[name]);
    Object.assign(form[name], { value: starts[name], max: outline.pages + 1 });
    (page ?? byId("no-part")).append(handles[index]);
    handles[index].ondragstart = () => (dragged = name);
    handles[index].ondragend = () => (dragged = null);
  }
  const isGuess = outline.core && outline.set_by_person.length < 2;
  const unsure = !outline.core && outline.has_been_read ? gettext("Too little text could be read to tell the parts.") : "";
  byId("sureness").textContent = isGuess ? format(gettext("The model is %s% sure."), Math.round(outline.confidence * 100)) : unsure;
});

const targetOf = (event) => dragged && event.target.closest?.("[data-number], #no-part");
addEventListener("dragover", (event) => targetOf(event) && event.preventDefault());
addEventListener("drop", (event) => {
  if (!targetOf(event)) return;
  event.preventDefault();
  save({ [dragged]: targetOf(event).dataset.number ?? form.back.max });
});
form.onsubmit = (event) => {
  event.preventDefault();
  save({ core: form.core.value, back: form.back.value });
};
