/** The same part of a photograph twice: with its masks, and as it would be exported. */

import { csrfToken } from "../api.js";
import { byId } from "../dom.js";
import { Viewport } from "../editor/viewport.js";

const COLOURS = { remove: "#ff2fa0", keep: "#19c76b", ignore: "#ffd21a" };
const CONTEXT = 1.7;
const SETTLE_MS = 90;

export class Comparison {
  view = new Viewport();
  brush = { name: "remove", radiusPx: 10 };
  showsMasks = true;
  #fetched = {};
  #timer;

  constructor(onError) {
    this.onError = onError;
    [this.before, this.after] = [byId("before"), byId("after")];
    this.#onDrag(this.before, (press) => this.#paint(press));
    this.#onDrag(this.after, () => (move) => this.view.pan(move.movementX, move.movementY));
    byId("canvas").addEventListener("wheel", (event) => {
      event.preventDefault();
      this.view.zoom(Math.exp(-event.deltaY / 400), this.#pointOf(event));
      this.refresh();
    }, { passive: false });
    addEventListener("resize", () => this.decisions && this.frame());
  }

  async show(decisions) {
    const tinted = await Promise.all(decisions.sheet.marks.map(({ png, whole }) => Promise.all([png, whole].map(tint))));
    Object.assign(this, { decisions, tinted });
    this.#fetched = {};
    this.frame();
  }

  /** Looks at the current mark, or at the whole spread. */
  frame(whole = false) {
    const { sheet, current } = this.decisions;
    const [width, height] = [this.before.clientWidth, this.before.clientHeight];
    for (const canvas of [this.before, this.after]) Object.assign(canvas, { width, height });
    this.view.fit(sheet.size, width, height);
    if (!whole && sheet.marks.length) {
      const [left, top, across, down] = sheet.marks[current].box;
      this.view.zoom(Math.min(width / across / CONTEXT, height / down / CONTEXT, 2) / this.view.scale);
      this.view.centreOn([left + across / 2, top + down / 2]);
    }
    this.refresh();
  }

  refresh() {
    this.#draw();
    clearTimeout(this.#timer);
    byId("editor").dataset.showing = "";
    const timer = (this.#timer = setTimeout(() => this.#fetch(timer).catch(this.onError), SETTLE_MS));
  }

  async #fetch(timer) {
    const { view, decisions } = this;
    const [start, end] = [{ x: 0, y: 0 }, { x: view.width, y: view.height }].map((corner) =>
      view.toPhotograph(corner).map((value, axis) => Math.round(Math.min(Math.max(value, 0), view.size[axis]))),
    );
    const box = [...start, end[0] - start[0], end[1] - start[1]];
    const isSame = String(box) === String(this.#fetched.box);
    const before = isSame ? this.#fetched.before : await picture(decisions.sheet.id, { box });
    const after = await picture(decisions.sheet.id, { box, ...decisions.content });
    if (timer !== this.#timer) return;
    this.#fetched = { box, before, after };
    this.#draw();
    byId("editor").dataset.showing = decisions.sheet.id;
  }

  #draw() {
    const { scale, x, y } = this.view;
    const [before] = ["before", "after"].map((name) => {
      const context = this[name].getContext("2d");
      context.reset();
      context.setTransform(scale, 0, 0, scale, x, y);
      if (this.#fetched.box) context.drawImage(this.#fetched[name], ...this.#fetched.box);
      return context;
    });
    if (this.showsMasks) this.#drawMasks(before);
  }

  #drawMasks(context) {
    const { sheet, verdicts, strokes, current } = this.decisions;
    Object.assign(context, { globalAlpha: 0.35, lineCap: "round", lineJoin: "round" });
    for (const [index, { box }] of sheet.marks.entries()) {
      if (verdicts[index] !== false) context.drawImage(this.tinted[index][Number(verdicts[index] === "whole")], ...box);
    }
    for (const { brush, radius, points } of strokes) {
      Object.assign(context, { strokeStyle: COLOURS[brush], lineWidth: 2 * radius });
      context.stroke(new Path2D(`M${points[0]}L${points.join("L")}`));
    }
    Object.assign(context, { globalAlpha: 1, lineWidth: 2 / this.view.scale });
    for (const [index, { box }] of sheet.marks.entries()) {
      context.strokeStyle = index === current ? "#2fa8ff" : "#888";
      context.strokeRect(...box);
    }
  }

  #pointOf({ offsetX, offsetY }) {
    return this.view.toPhotograph({ x: offsetX, y: offsetY }).map(Math.round);
  }

  #paint(press) {
    const radius = Math.min(Math.max(Math.round(this.brush.radiusPx / this.view.scale), 1), 1000);
    const stroke = { brush: this.brush.name, radius, points: [this.#pointOf(press)] };
    this.decisions.paint(stroke);
    return (move) => stroke.points.push(this.#pointOf(move));
  }

  #onDrag(canvas, begin) {
    canvas.onpointerdown = (press) => {
      if (press.button || !this.decisions) return;
      const follow = begin(press);
      canvas.setPointerCapture(press.pointerId);
      canvas.onpointermove = (move) => {
        follow(move);
        this.#draw();
      };
      canvas.onlostpointercapture = () => {
        canvas.onpointermove = null;
        this.refresh();
      };
    };
  }
}

async function picture(spread, body) {
  const headers = { "X-CSRFToken": csrfToken(), "Content-Type": "application/json" };
  const response = await fetch(`/api/spreads/${spread}/marks/preview/`, { method: "POST", headers, body: JSON.stringify(body) });
  if (!response.ok) throw new Error((await response.json()).detail);
  return createImageBitmap(await response.blob());
}

/** A black and white mask as a coloured shape. */
async function tint(png) {
  const image = Object.assign(new Image(), { src: `data:image/png;base64,${png}` });
  await image.decode();
  const context = new OffscreenCanvas(image.width, image.height).getContext("2d");
  context.drawImage(image, 0, 0);
  const pixels = context.getImageData(0, 0, image.width, image.height);
  for (let at = 0; at < pixels.data.length; at += 4) pixels.data[at + 3] = pixels.data[at];
  context.putImageData(pixels, 0, 0);
  Object.assign(context, { globalCompositeOperation: "source-in", fillStyle: COLOURS.remove });
  context.fillRect(0, 0, image.width, image.height);
  return context.canvas;
}
