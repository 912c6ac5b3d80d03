/**
 * Where the editor's tasks come from. A task is {spread, item, done}.
 * Both sources keep the tasks that have been shown and a few that are to come, in one list.
 */

import { api } from "../api.js";
import { hex } from "../dom.js";

const AHEAD = 2;
const HEARTBEAT_MS = 15_000;
/** A tab left open over lunch stops renewing, and its work goes back to the others. */
const AWAY_MS = 5 * 60_000;

/** `crypto.randomUUID` is missing on plain HTTP. */
export const tab = hex(crypto.getRandomValues(new Uint8Array(16)));

/** The spreads that wait for this person, leased from the server. */
export class QueueSource {
  tasks = [];
  idle = null;
  #filling = Promise.resolve();
  #activeAt = Date.now();

  constructor(book, outbox, onLost, retouch = false) {
    Object.assign(this, { book, outbox, onLost, retouch });
    setInterval(() => this.#isPresent && this.#renew(), HEARTBEAT_MS);
    for (const type of ["keydown", "pointerdown"]) {
      addEventListener(type, () => {
        if (!this.#isPresent) this.#renew();
        this.#activeAt = Date.now();
      }, true);
    }
    addEventListener("pagehide", () => this.#release(this.#undone));
  }

  get #isPresent() {
    return Date.now() - this.#activeAt < AWAY_MS;
  }

  get #undone() {
    return this.tasks.filter((task) => task.item && !task.done);
  }

  /** An item stays ours until the server has its save. */
  get #held() {
    const onItsWay = (task) => task.skipping || this.outbox.of(task.spread.id).length;
    return this.tasks.filter((task) => task.item && (!task.done || onItsWay(task))).map((task) => task.item.id);
  }

  ahead(task) {
    return this.#undone.filter((other) => other !== task);
  }

  /** One claim at a time, since each must name what is already held. */
  fill() {
    return (this.#filling = this.#filling.catch(() => {}).then(() => this.#claim()));
  }

  async after(task) {
    if (!this.ahead(task).length) await this.fill();
    return this.ahead(task)[0];
  }

  async before(task) {
    const shown = this.tasks.filter((each) => each.shownAt && each.shownAt < (task?.shownAt ?? Infinity));
    return shown.sort((one, other) => one.shownAt - other.shownAt).at(-1);
  }

  async skip(task) {
    if (task.done || !task.item) return;
    Object.assign(task, { done: true, skipping: true });
    const skipped = api(`items/${task.item.id}/skip`, {}).finally(() => (task.skipping = false));
    // With nothing else in hand, the next claim has to know of the skip.
    await (this.ahead(task).length ? null : skipped.catch(() => {}));
  }

  async #claim() {
    const count = AHEAD + 1 - this.#undone.length;
    if (count <= 0) return;
    const stayIn = this.tasks.at(-1)?.spread.book.id;
    const allSaved = !this.outbox.entries.length;
    const answer = await api("work/claim", { tab, count, holding: this.#held, book: this.book, stay_in: stayIn, retouch: this.retouch });
    // A save that is still on its way may be about to bring more work.
    this.idle = allSaved ? answer.idle : null;
    this.tasks.push(...answer.items.map(({ spread, ...item }) => ({ spread, item })));
  }

  async #renew() {
    const [undone, held] = [this.#undone, this.#held];
    const settled = !this.outbox.entries.length;
    const answer = held.length && (await api("work/heartbeat", { tab, items: held }).catch(() => null));
    for (const task of answer && settled ? undone : []) {
      if (task.done || answer.items.includes(task.item.id)) continue;
      task.done = true;
      this.onLost(task);
    }
  }

  #release(tasks) {
    const items = tasks.map((task) => task.item.id);
    if (items.length) api("work/release", { tab, items }, { keepalive: true }).catch(() => {});
  }
}

/** Any spread of a book and its neighbours, as opened from the contact sheet. */
export class BookSource {
  tasks = [];
  #fetched = new Map();

  constructor(first) {
    this.first = first;
  }

  ahead(task) {
    return this.tasks.filter((other) => other.spread.id === task.spread.next);
  }

  async fill(task) {
    if (task) await this.after(task);
  }

  after(task) {
    return this.#fetch(task ? task.spread.next : this.first);
  }

  before(task) {
    return this.#fetch(task?.spread.previous);
  }

  async skip() {}

  async #fetch(id) {
    if (id && !this.#fetched.has(id)) {
      const arrival = api(`spreads/${id}`).then((spread) => this.tasks[this.tasks.push({ spread }) - 1]);
      this.#fetched.set(id, arrival);
      arrival.catch(() => this.#fetched.delete(id));
    }
    return this.#fetched.get(id);
  }
}
