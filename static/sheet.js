import { byId, format } from "./dom.js";
import { selection } from "./stores.js";
import { watchTicks } from "./ticks.js";

function start(sheet) {
  const chosen = new Set(selection.of(sheet.dataset.book));
  const boxes = watchTicks(sheet, (run, ticked) => {
    for (const box of run) chosen[ticked ? "add" : "delete"](Number(box.value));
    show();
  });

  function show() {
    for (const box of boxes) box.checked = chosen.has(Number(box.value));
    selection.set(sheet.dataset.book, [...chosen]);
    byId("clear").hidden = !chosen.size;
    byId("clear").textContent = format(gettext("Clear the selection (%s)"), chosen.size);
  }

  byId("clear").addEventListener("click", () => {
    chosen.clear();
    show();
  });
  show();
}

if (byId("sheet")) start(byId("sheet"));
