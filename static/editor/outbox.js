import { api } from "../api.js";
import { unsaved } from "../stores.js";

const RETRY_MS = 2000;

/** Saves wait here, and in the browser's storage, until the server has them. */
export class Outbox {
  entries = unsaved.all();
  /** Why the server cannot take saves just now. */
  trouble = "";
  #sending = null;

  constructor(onChange) {
    this.onChange = onChange;
  }

  /** The server will not take these as they are. Each waits for the operator's decision. */
  get refused() {
    return this.entries.filter((entry) => entry.refusal);
  }

  add(spread, action, body) {
    const madeAt = Math.max(Date.now(), (this.entries.at(-1)?.madeAt ?? 0) + 1);
    const entry = { id: `${madeAt}-${Math.random()}`, madeAt, spread: spread.id, name: spread.name, action, body };
    this.entries.push(entry);
    unsaved.keep(entry);
    this.flush();
  }

  of(spreadId) {
    return this.entries.filter((entry) => entry.spread === spreadId);
  }

  forget(entries) {
    entries.forEach(unsaved.forget);
    this.entries = this.entries.filter((entry) => !entries.includes(entry));
    this.onChange();
  }

  /** Resolves when nothing is left that could be sent. */
  flush() {
    this.#sending ??= this.#sendAll().finally(() => {
      this.#sending = null;
      if (this.#next()) this.flush();
    });
    this.onChange();
    return this.#sending;
  }

  /** For what must come after every save. It fails at once when the server is away. */
  async settle() {
    if (this.trouble) throw new Error(this.trouble);
    await this.flush();
  }

  /** A spread's saves build on each other, so none goes after one that was refused. */
  #next() {
    return this.entries.find((entry) => !this.of(entry.spread).some((each) => each.refusal));
  }

  async #sendAll() {
    for (let entry; (entry = this.#next()); ) {
      try {
        await api(`spreads/${entry.spread}/${entry.action}`, entry.body, { keepalive: true });
        this.trouble = "";
        this.forget([entry]);
      } catch (error) {
        if (error.isPassing) this.trouble = error.message;
        else unsaved.keep(Object.assign(entry, { refusal: error.message }));
        this.onChange();
        if (error.isPassing) await new Promise((resume) => setTimeout(resume, RETRY_MS));
      }
    }
  }
}
