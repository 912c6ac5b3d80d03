/** A dialog in which a box is dragged out on a page, or typed. */

import { byId } from "../dom.js";

const [dialog, page] = [byId("box-dialog"), byId("box-page")];
const inputs = [...dialog.querySelectorAll("[name=edge]")];
const read = () => inputs.map(({ value }) => value / 100);

function draw() {
  const [left, top, right, bottom] = read();
  byId("box").style.inset = [top, 1 - right, 1 - bottom, left].map((share) => `${share * 100}%`).join(" ");
}

function write(box) {
  for (const [index, input] of inputs.entries()) input.value = (box[index] * 100).toFixed(1);
  draw();
}

function shareOf({ clientX, clientY }) {
  const { left, top, width, height } = page.getBoundingClientRect();
  return [(clientX - left) / width, (clientY - top) / height].map((share) => Math.min(Math.max(share, 0), 1));
}

page.onpointerdown = (press) => {
  const [x0, y0] = shareOf(press);
  page.setPointerCapture(press.pointerId);
  page.onpointermove = (move) => {
    const [x1, y1] = shareOf(move);
    write([Math.min(x0, x1), Math.min(y0, y1), Math.max(x0, x1), Math.max(y0, y1)]);
  };
};
page.onlostpointercapture = () => (page.onpointermove = null);
dialog.oninput = draw;

export function askForBox(image, box) {
  Object.assign(page, { src: image });
  write(box);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === "save" && read())));
}
