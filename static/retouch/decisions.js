/** What the operator has decided about one spread's marks, before it is saved. */
export class Decisions {
  #earlier = [];
  current = 0;

  constructor(sheet) {
    this.sheet = sheet;
    this.#take(sheet.history.at(-1));
  }

  get revision() {
    return this.sheet.history.at(-1)?.revision ?? 0;
  }

  get isChanged() {
    return this.#earlier.length > 0;
  }

  get firstUndecided() {
    return this.verdicts.indexOf(null);
  }

  /** A mark that is not decided yet is previewed as removed, since that is the question. */
  get content() {
    const where = (holds) => this.verdicts.flatMap((verdict, index) => (holds(verdict) ? [index] : []));
    return { accepted: where((verdict) => verdict !== false), whole: where((verdict) => verdict === "whole"), strokes: this.strokes };
  }

  decide(verdict, every = false) {
    this.#remember();
    this.verdicts = this.verdicts.map((was, index) => (index === this.current || (every && was === null) ? verdict : was));
    // A whole mark may take print with it, so its result stays on the screen.
    if (this.firstUndecided >= 0 && verdict !== "whole") this.current = this.firstUndecided;
  }

  step(way) {
    const count = Math.max(this.verdicts.length, 1);
    this.current = (this.current + way + count) % count;
  }

  paint(stroke) {
    this.#remember();
    this.strokes = [...this.strokes, stroke];
  }

  restore(saved) {
    this.#remember();
    this.#take(saved);
  }

  undo() {
    Object.assign(this, this.#earlier.pop());
  }

  #take(saved) {
    this.verdicts = this.sheet.marks.map((_, index) => (saved?.whole.includes(index) ? "whole" : (saved?.accepted.includes(index) ?? null)));
    this.strokes = saved?.strokes ?? [];
  }

  #remember() {
    this.#earlier.push({ verdicts: this.verdicts, strokes: this.strokes, current: this.current });
  }
}
