import { byId, element } from "./dom.js";

const openings = JSON.parse(byId("openings").textContent);
const place = byId("place");

const figure = (page) =>
  element("figure", {}, ...(page ? [element("img", { src: page.image, alt: "" }), element("figcaption", {}, element("bdi", {}, page.label))] : []));

function show() {
  byId("opening")?.replaceChildren(...openings[place.value - 1].map(figure));
  // Made only so that the next opening is fetched before it is wanted.
  openings[place.value]?.map(figure);
}

function turn(rightwards) {
  place.valueAsNumber += rightwards === (place.dir === "ltr") ? 1 : -1;
  show();
}

place.oninput = show;
byId("leftwards").onclick = () => turn(false);
byId("rightwards").onclick = () => turn(true);
addEventListener("keydown", ({ key, target, altKey }) => {
  if (target !== place && !altKey && ["ArrowLeft", "ArrowRight"].includes(key)) turn(key === "ArrowRight");
});
show();
