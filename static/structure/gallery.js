import { api } from "../api.js";
import { byId, element, format } from "../dom.js";
import { askForBox } from "./box.js";
import { attempt, watchOutline } from "./outline.js";

const gallery = byId("gallery");
const path = `books/${gallery.dataset.book}`;
let figures = [];
/** Each change names the revision that the last one made, so they go one at a time. */
let pending = Promise.resolve();

function change(id, changesTo) {
  pending = pending.then(() =>
    attempt(async () => {
      const figure = figures.find((each) => each.id === id);
      const changes = figure && (await changesTo(figure));
      if (changes) show(await api(`figures/${id}`, { revision: figure.revision, ...changes }));
    }),
  );
}

const ACTIONS = {
  KeyR: [gettext("Turn"), ({ turn }) => ({ turn: (turn + 1) % 4 })],
  KeyB: [gettext("Box"), ({ page_image: image, box }) => askForBox(image, box).then((box) => box && { box })],
  KeyX: [gettext("Remove"), () => ({ removed: true })],
};

function card(figure) {
  const button = ([words, changesTo]) => element("button", { onclick: () => change(figure.id, changesTo) }, words);
  const actions = Object.values(ACTIONS);
  if (figure.offers_page_turn) actions.push([gettext("Turn the whole page so"), () => ({ turn_page: true })]);
  else if (figure.page_turn) actions.push([gettext("Turn the page back"), () => ({ turn_page: false })]);
  const name = format(gettext("Page %s"), figure.page);
  const turned = figure.turn ? format(gettext("turned %s°"), figure.turn * 90) : "";
  return element(
    "li",
    { tabIndex: 0, figure },
    element("img", { src: figure.image, loading: "lazy", alt: "" }),
    element("p", {}, element("b", {}, name), " ", turned),
    element("div", { className: "row" }, ...actions.map(button)),
  );
}

function show(answer) {
  const focused = [...gallery.children].findIndex((each) => each.contains(document.activeElement));
  figures = answer;
  gallery.replaceChildren(...figures.map(card));
  byId("none").hidden = figures.length > 0;
  if (focused >= 0) gallery.children[Math.min(focused, figures.length - 1)]?.focus();
}

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.closest("input, dialog")) return;
  const chosen = event.target.closest("#gallery > li");
  const way = { ArrowLeft: "previousElementSibling", ArrowRight: "nextElementSibling" }[event.code];
  if (way) (chosen ? chosen[way] : gallery.firstElementChild)?.focus();
  else if (chosen && event.code in ACTIONS) change(chosen.figure.id, ACTIONS[event.code][1]);
  else return;
  event.preventDefault();
});

byId("add").onsubmit = (event) => {
  event.preventDefault();
  attempt(async () => {
    const page = Number(event.target.page.value);
    const entry = (await api(`${path}/pages`)).find(({ number }) => number === page);
    if (!entry) throw new Error(gettext("This book has no such page."));
    const box = await askForBox(entry.image.replace("/page.jpg", "/part.jpg"), [0.1, 0.1, 0.9, 0.9]);
    if (box) show(await api(`${path}/figures`, { page, box }));
  });
};

watchOutline(gallery.dataset.book, () => attempt(() => api(`${path}/figures`).then(show)));
