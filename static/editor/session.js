import { api } from "../api.js";
import { byId } from "../dom.js";
import { CropCanvas } from "./canvas.js";
import { Draft, SIDES_OF } from "./draft.js";
import { Outbox } from "./outbox.js";
import * as panel from "./panel.js";
import * as pictures from "./pictures.js";
import { BookSource, QueueSource, tab } from "./sources.js";

const POLL_MS = { soon: 500, later: 3000 };

/** Which spread is on the screen, and what becomes of the operator's decisions. */
export class Session {
  task = null;
  draft = null;
  /** The newest last: functions that each take back one decision. */
  undoable = [];
  #poll = null;
  #frame = null;

  constructor({ book, spread }) {
    this.canvas = new CropCanvas(byId("canvas"), byId("magnifier"), () => this.redraw());
    this.outbox = new Outbox(() => panel.showOutbox(this.outbox, Boolean(this.task?.refused)));
    this.source = spread
      ? new BookSource(Number(spread))
      : new QueueSource(Number(book) || null, this.outbox, (task) => this.#lose(task));
  }

  /** Nobody can vouch for a photograph that is not on the screen yet. */
  get isShowing() {
    return Boolean(this.draft && pictures.best(this.draft.spread));
  }

  async start() {
    panel.showIdle([gettext("Loading")]);
    await this.outbox.flush();
    await this.goOn();
  }

  show(task) {
    clearTimeout(this.#poll);
    const { spread, item } = task;
    task.shownAt ??= performance.now();
    task.draft ??= new Draft(spread, item ? this.#asked(task) : SIDES_OF[spread.layout]);
    Object.assign(this, { task, draft: task.draft, openedAt: performance.now() });
    this.canvas.options.comparing = Boolean(task.refused);
    this.canvas.show(task.draft);
    panel.showTask(task, this.#leftIn(task));
    panel.showOutbox(this.outbox, Boolean(task.refused));
    if (this.source instanceof BookSource) history.replaceState(null, "", `/spreads/${spread.id}/${location.hash}`);
    this.#draw();
    this.#loadPictures(task);
  }

  redraw() {
    this.#frame ??= requestAnimationFrame(() => this.#draw());
  }

  async goOn() {
    const from = this.task;
    const next = await this.source.after(from).catch((error) => ({ error }));
    if (this.task !== from) return;
    if (next && !next.error) return this.show(next);
    if (this.source instanceof QueueSource && (!from || from.done)) return this.#rest(next?.error);
    if (from) this.show(from);
    panel.say(next?.error.message ?? gettext("This is the last spread."));
  }

  async goBack() {
    const earlier = await this.source.before(this.task);
    if (earlier) this.show(earlier);
    else panel.say(gettext("There is no earlier spread."));
  }

  async skip() {
    await this.source.skip(this.task);
    await this.goOn();
  }

  accept() {
    const { task, draft } = this;
    const [before, { layout, outlines }] = [task.spread, draft];
    const seconds = (performance.now() - this.openedAt) / 1000;
    if (task.refused) this.outbox.forget(task.refused);
    this.outbox.add(before, "edits", { revision: before.revision, layout, crops: outlines, seconds });
    const sides = Object.entries(before.sides).map(([side, was]) => [
      side,
      { ...was, in_use: draft.sides.includes(side), corners: outlines[side] ?? was.corners },
    ]);
    const wasDone = task.done;
    this.undoable.push(() => this.restore(task, before, wasDone));
    this.#replace(task, { ...before, layout, sides: Object.fromEntries(sides), revision: before.revision + 1 });
    Object.assign(task, { done: true, refused: null });
    return this.goOn();
  }

  /** Makes `earlier` the newest revision of a task's spread. */
  restore(task, earlier, done = task.done) {
    const { revision } = task.spread;
    this.outbox.add(earlier, "restore", { revision, to: earlier.revision, ...(task.item && { tab }) });
    this.#replace(task, { ...earlier, revision: revision + 1 });
    task.done = done;
    this.show(task);
    panel.say(gettext("The save has been undone."));
  }

  flag(state, note) {
    this.outbox.add(this.task.spread, "flag", { state, note });
    this.undoable.push(() => panel.say(gettext("Only a supervisor can take a flag back.")));
    Object.assign(this.task, { done: true, draft: null });
    return this.goOn();
  }

  async undo() {
    if (this.draft?.undo()) return;
    await (this.undoable.pop() ?? (() => panel.say(gettext("There is nothing to undo."))))();
  }

  /** Fetches the spreads again after a change that the server worked out. */
  async reload() {
    await this.outbox.settle();
    const nearby = this.task ? [this.task, ...this.source.ahead(this.task)] : [];
    for (const task of this.source.tasks) task.stale = true;
    await Promise.all(nearby.map((task) => this.#refresh(task)));
    if (this.task) this.show(this.task);
  }

  /** Shows a refused save over the spread as it is now. */
  async compare() {
    const [entry] = this.outbox.refused;
    if (!entry) return;
    const refused = this.outbox.of(entry.spread);
    const spread = await api(`spreads/${entry.spread}`).catch((error) => {
      if (error.isPassing) throw error;
      if (confirm(gettext("This spread is no longer open to you. Discard your crop?"))) this.outbox.forget(refused);
    });
    if (!spread) return;
    const task = this.source.tasks.findLast((each) => each.spread.id === spread.id) ?? { done: true };
    Object.assign(task, { spread, refused, draft: new Draft(spread, SIDES_OF[spread.layout]) });
    for (const { action, body } of refused) if (action === "edits") task.draft.adopt(body.layout, body.crops);
    // Revisions that this tab counted on belong to someone else.
    this.undoable = [];
    this.show(task);
  }

  discard() {
    if (!this.task?.refused) return;
    this.outbox.forget(this.task.refused);
    Object.assign(this.task, { refused: null, draft: null });
    return this.goOn();
  }

  #asked({ spread, item }) {
    const sides = SIDES_OF[spread.layout];
    const named = sides.filter((side) => side in item.reasons);
    return named.length ? named : sides;
  }

  #leftIn({ item, spread }) {
    const inQueue = (other) => other.item?.kind === item?.kind && other.spread.book.id === spread.book.id;
    const inHand = this.source.tasks.filter((other) => inQueue(other) && !other.done);
    return inHand.length + (inHand.at(-1)?.item?.left_for_you ?? 0);
  }

  #replace(task, spread) {
    Object.assign(task, { spread, draft: null, stale: false });
  }

  async #refresh(task) {
    this.#replace(task, await api(`spreads/${task.spread.id}`));
  }

  #draw() {
    cancelAnimationFrame(this.#frame);
    this.#frame = null;
    if (!this.draft) return;
    this.canvas.draw();
    panel.showDraft(this.draft, pictures.best(this.draft.spread), this.canvas.options);
    byId("editor").dataset.showing = this.isShowing ? this.draft.spread.id : "";
  }

  async #loadPictures(task) {
    const { spread } = task;
    const around = () => [...this.source.ahead(task), this.cameFrom].filter(Boolean).map((each) => each.spread);
    pictures.keepOnly(spread, around());
    this.cameFrom = task;
    if (!pictures.best(spread)) pictures.load(spread, "small").then(() => this.redraw());
    const filled = this.source.fill(task).catch(() => {});
    if (task.stale) await this.#refresh(task).then(() => this.task === task && this.show(task));
    if (!pictures.has(spread, "screen")) {
      if (await pictures.load(spread, "screen")) this.redraw();
      else setTimeout(() => this.task === task && this.#loadPictures(task), POLL_MS.later);
    }
    await filled;
    for (const next of this.task === task ? this.source.ahead(task) : []) pictures.load(next.spread, "screen");
  }

  /** Nothing to do just now. Say why, and keep asking. */
  async #rest(error) {
    this.task = this.draft = null;
    this.canvas.show(null);
    byId("editor").dataset.showing = "";
    const onItsWay = this.outbox.entries.length > this.outbox.refused.length;
    if (this.outbox.refused.length && !onItsWay) await this.compare().catch(() => {});
    if (this.task) return;
    const { idle } = this.source;
    panel.showIdle(error ? [error.message] : (idle?.sentences ?? [this.outbox.trouble || gettext("Saving")]));
    const soon = !idle || idle.books_in_preparation;
    clearTimeout(this.#poll);
    this.#poll = setTimeout(() => this.goOn(), soon && !error ? POLL_MS.soon : POLL_MS.later);
  }

  #lose(task) {
    if (task !== this.task) return;
    panel.say(gettext("This spread has gone to someone else, or has been done."));
    if (!this.draft.isChanged) this.goOn();
  }
}
