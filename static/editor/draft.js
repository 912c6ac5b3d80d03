import { cropFrom } from "./quadrilateral.js";
import { EDGES, GRIPS } from "./rectangle.js";

export const SIDES_OF = { spread: ["left", "right"], single: ["page"], foldout: ["page"], none: [] };
/** Shares of the page's height, and radians. */
const FINE_MOVE = 0.002;
const FINE_TURN = Math.PI / 1800;
const COARSE = 6;

/** One spread as the operator has it on the screen, before it is saved. */
export class Draft {
  #earlier = [];
  #lastChange = null;

  constructor(spread, asked) {
    this.spread = spread;
    this.layout = spread.layout;
    this.saved = Object.fromEntries(
      Object.entries(spread.sides).map(([side, { corners }]) => [side, this.#cropFrom(corners)]),
    );
    this.crops = this.saved;
    this.asked = asked;
    this.edge = null;
    const inReadingOrder = spread.book.direction === "rtl" ? [...this.sides].reverse() : this.sides;
    this.side = inReadingOrder.find((side) => asked.includes(side)) ?? inReadingOrder[0];
  }

  get sides() {
    return SIDES_OF[this.layout];
  }

  get crop() {
    return this.crops[this.side];
  }

  get isChanged() {
    return this.layout !== this.spread.layout || this.sides.some((side) => this.#moved(side));
  }

  /** What accepting vouches for: the sides that were asked about, and any that were changed. */
  get outlines() {
    const relaid = this.layout !== this.spread.layout;
    const sides = this.sides.filter((side) => relaid || this.asked.includes(side) || this.#moved(side));
    return Object.fromEntries(sides.map((side) => [side, this.crops[side].corners]));
  }

  choose(side) {
    if (this.sides.includes(side) && side !== this.side) Object.assign(this, { side, edge: null });
  }

  /** A run of changes with one name, such as a drag, is undone as one. */
  setCrop(crop, change) {
    const crops = { ...this.crops, [this.side]: crop };
    const areCrossed = ({ left, right }) => this.layout === "spread" && left.x + 1 >= right.x;
    // Turning a photograph can leave its crops crossed, and they must be free to move apart.
    if ((areCrossed(crops) && !areCrossed(this.crops)) || !crop.liesOn(this.spread.size)) return;
    this.#remember(change);
    this.crops = crops;
  }

  nudge(across, down, coarse) {
    if (!this.crop) return;
    const step = this.saved[this.side].height * FINE_MOVE * (coarse ? COARSE : 1);
    const shift = [across * step, down * step];
    const crop = this.edge ? this.crop.pulled(GRIPS[this.edge], ...shift) : this.crop.moved(...shift);
    this.setCrop(crop, `${this.side} ${this.edge} ${across} ${down}`);
  }

  turn(way, coarse) {
    if (this.crop) this.setCrop(this.crop.turned(way * FINE_TURN * (coarse ? COARSE : 1)), `${this.side} ${way}`);
  }

  /** When the model's two answers differ, one of them is often right. */
  takeNextPass() {
    const passes = this.spread.sides[this.side]?.passes.map((corners) => this.#cropFrom(corners)) ?? [];
    const next = passes[passes.findIndex((pass) => pass.equals(this.crop)) + 1];
    if (passes.length) this.setCrop(next ?? this.saved[this.side], `${this.side} pass`);
  }

  setLayout(layout) {
    if (layout === this.layout) return;
    this.#remember(Symbol());
    const [first] = SIDES_OF[layout];
    const hasOwnCrop = !first || this.spread.sides[first].passes.length || this.spread.sides[first].in_use;
    if (!hasOwnCrop) this.crops = { ...this.crops, ...this.#carriedOver(layout) };
    Object.assign(this, { layout, side: first, edge: null });
  }

  /** Takes up the crops of a save that was refused. */
  adopt(layout, outlines) {
    const crops = Object.entries(outlines).map(([side, corners]) => [side, this.#cropFrom(corners)]);
    this.crops = { ...this.crops, ...Object.fromEntries(crops) };
    Object.assign(this, { layout, asked: Object.keys(outlines), side: Object.keys(outlines)[0] });
  }

  /** False when there is no adjustment left to undo. */
  undo() {
    const earlier = this.#earlier.pop();
    this.#lastChange = null;
    Object.assign(this, earlier);
    return Boolean(earlier);
  }

  #cropFrom(corners) {
    return cropFrom(corners, this.spread.book.perspective);
  }

  #moved(side) {
    return !this.crops[side].equals(this.saved[side]);
  }

  #remember(change) {
    if (change !== this.#lastChange) this.#earlier.push({ layout: this.layout, crops: this.crops, side: this.side });
    this.#lastChange = change;
  }

  /** A better start for the new layout than the whole photograph. */
  #carriedOver(layout) {
    const { left, right, page } = this.crops;
    if (this.layout === "spread") {
      const reach = right.point(1, 0)[0] - left.point(1, 0)[0];
      return { page: layout === "single" ? this.crop : left.pulled(EDGES.right, reach, 0) };
    }
    if (this.layout === "none" || layout !== "spread") return {};
    const half = page.width / 2;
    return { left: page.pulled(EDGES.right, -half, 0), right: page.pulled(EDGES.left, half, 0) };
  }
}
