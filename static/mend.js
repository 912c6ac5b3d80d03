import { byId } from "./dom.js";
import { watchTicks } from "./ticks.js";

const form = byId("mend");
const buttons = [...form.querySelectorAll("[data-needs]")];
const boxes = watchTicks(byId("sheet"), (run, ticked) => {
  for (const box of run) box.checked = ticked;
  enable();
});

function enable() {
  const count = boxes.filter((box) => box.checked).length;
  const has = { some: count > 0, one: count === 1, place: byId("after").value !== "", file: true };
  for (const button of buttons) button.disabled = !button.dataset.needs.split(" ").every((need) => has[need]);
}

for (const button of buttons.filter(({ dataset }) => dataset.needs.includes("file"))) {
  button.addEventListener("click", (event) => {
    event.preventDefault();
    Object.assign(byId("file"), { value: "", multiple: button.value === "insert" });
    byId("file").onchange = () => byId("file").files.length && form.requestSubmit(button);
    byId("file").click();
  });
}
byId("after").addEventListener("input", enable);
byId(location.hash.slice(1))?.querySelector("li > label > input")?.click();
enable();
