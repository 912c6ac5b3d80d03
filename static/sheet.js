import { byId, format } from "./dom.js";
import { selection } from "./stores.js";

const sheet = byId("sheet");
const boxes = [...(sheet?.querySelectorAll("input") ?? [])];
const chosen = new Set(selection.of(sheet?.dataset.book));
let lastTicked = null;

function show() {
  for (const box of boxes) box.checked = chosen.has(Number(box.value));
  selection.set(sheet.dataset.book, [...chosen]);
  byId("clear").hidden = !chosen.size;
  byId("clear").textContent = format(gettext("Clear the selection (%s)"), chosen.size);
}

if (sheet) {
  sheet.addEventListener("click", ({ target, shiftKey }) => {
    const index = boxes.indexOf(target);
    if (index < 0) return;
    const from = shiftKey ? (lastTicked ?? index) : index;
    for (const box of boxes.slice(Math.min(from, index), Math.max(from, index) + 1)) {
      chosen[target.checked ? "add" : "delete"](Number(box.value));
    }
    lastTicked = index;
    show();
  });
  byId("clear").addEventListener("click", () => {
    chosen.clear();
    show();
  });
  show();
}
