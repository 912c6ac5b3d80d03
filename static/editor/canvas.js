import { drawMagnifier } from "./close-ups.js";
import { shapesFor } from "./overlay.js";
import * as pictures from "./pictures.js";
import { Viewport } from "./viewport.js";

const MAGNIFIER_GAP = 36;
/** A click that wobbles less than this only chooses a side. */
const DRAG_STARTS_PX = 3;

/** The photograph, its crops, and what the pointer does to them. */
export class CropCanvas {
  options = { grid: false, ghosts: true, comparing: false };
  view = new Viewport();
  draft = null;
  #drag = null;
  #drawn = [];

  constructor(container, magnifier, onChange) {
    Object.assign(this, { container, magnifier, onChange });
    Konva.autoDrawEnabled = false;
    this.stage = new Konva.Stage({ container, width: container.clientWidth, height: container.clientHeight });
    this.photograph = new Konva.Image();
    this.below = new Konva.Layer({ listening: false }).add(this.photograph);
    this.above = new Konva.Layer();
    this.stage.add(this.below, this.above);

    container.addEventListener("pointerdown", (event) => this.#press(event));
    container.addEventListener("pointermove", (event) => this.#move(event));
    container.addEventListener("lostpointercapture", () => this.#letGo());
    container.addEventListener("contextmenu", (event) => event.preventDefault());
    container.addEventListener("wheel", (event) => this.#scroll(event), { passive: false });
    new ResizeObserver(() => {
      this.stage.size({ width: container.clientWidth, height: container.clientHeight });
      this.show(this.draft);
      onChange();
    }).observe(container);
  }

  show(draft) {
    this.draft = draft;
    this.#drawn = [];
    this.#letGo();
    this.fit();
  }

  fit() {
    if (this.draft) this.view.fit(this.draft.spread.size, this.stage.width(), this.stage.height());
  }

  draw() {
    const { spread } = this.draft;
    const { x, y, scale } = this.view;
    const needsFull = spread.size[0] * scale * devicePixelRatio > (pictures.best(spread)?.width ?? Infinity);
    if (needsFull && scale > this.view.fitting) this.#fetchFull();
    const image = pictures.best(spread, needsFull);
    const state = [image, x, y, scale];
    if (state.some((part, index) => part !== this.#drawn[index])) {
      this.photograph.setAttrs({ image, x, y, width: spread.size[0] * scale, height: spread.size[1] * scale });
      this.below.getContext()._context.imageSmoothingQuality = "medium";
      this.below.draw();
      this.#drawn = state;
    }
    this.above.destroyChildren();
    for (const shape of shapesFor(this.draft, this.view, this.options)) this.above.add(shape);
    this.above.draw();
  }

  #fetchFull() {
    const { spread } = this.draft;
    if (this.fullAskedFor === spread) return;
    this.fullAskedFor = spread;
    pictures.load(spread, "full").then(this.onChange);
  }

  #pointer(event) {
    const box = this.container.getBoundingClientRect();
    return { x: event.clientX - box.left, y: event.clientY - box.top };
  }

  #gripAt(pointer) {
    return this.above.getIntersection(pointer)?.getAttr("grip");
  }

  #press(event) {
    if (!this.draft) return;
    const pointer = this.#pointer(event);
    const grip = event.button === 0 ? this.#gripAt(pointer) : null;
    if (grip) this.draft.choose(grip.side);
    this.#drag = { grip, start: pointer, last: pointer, crop: this.draft.crop, name: Symbol(), begun: false };
    this.container.setPointerCapture(event.pointerId);
    if (grip?.pull) this.#fetchFull();
    this.onChange();
  }

  #move(event) {
    const pointer = this.#pointer(event);
    const drag = this.#drag;
    if (!drag) {
      this.container.style.cursor = this.#gripAt(pointer)?.cursor ?? "";
      return;
    }
    drag.begun ||= Math.hypot(pointer.x - drag.start.x, pointer.y - drag.start.y) >= DRAG_STARTS_PX;
    if (!drag.begun) return;
    if (drag.grip) this.draft.setCrop(this.#dragged(drag, pointer), drag.name);
    else this.view.pan(pointer.x - drag.last.x, pointer.y - drag.last.y);
    drag.last = pointer;
    if (drag.grip?.pull) this.#magnify(drag.grip.pull, pointer);
    this.onChange();
  }

  #dragged({ grip, start, crop }, pointer) {
    const [[x0, y0], [x1, y1]] = [start, pointer].map(this.view.toPhotograph);
    if (grip.turns) return crop.turned(Math.atan2(x1 - crop.x, crop.y - y1) - Math.atan2(x0 - crop.x, crop.y - y0));
    return grip.pull ? crop.pulled(grip.pull, x1 - x0, y1 - y0) : crop.moved(x1 - x0, y1 - y0);
  }

  #magnify(pull, pointer) {
    const { crop, spread } = this.draft;
    const [x, y] = this.view.toPhotograph(pointer);
    const centre = crop.point(pull[0] || (2 * (x - crop.x)) / crop.width, pull[1] || (2 * (y - crop.y)) / crop.height);
    drawMagnifier(this.magnifier, pictures.best(spread, true), spread.size, crop, pull, centre, this.view.scale);
    const beside = (at, room) => (at < room / 2 ? at + MAGNIFIER_GAP : at - MAGNIFIER_GAP - this.magnifier.width);
    this.magnifier.style.left = `${this.container.offsetLeft + beside(pointer.x, this.stage.width())}px`;
    this.magnifier.style.top = `${this.container.offsetTop + beside(pointer.y, this.stage.height())}px`;
    this.magnifier.hidden = false;
  }

  #letGo() {
    this.#drag = null;
    this.magnifier.hidden = true;
  }

  #scroll(event) {
    if (!this.draft || event.ctrlKey || this.#drag) return;
    event.preventDefault();
    this.view.zoom(Math.exp(-event.deltaY / 400), this.view.toPhotograph(this.#pointer(event)));
    this.onChange();
  }
}
