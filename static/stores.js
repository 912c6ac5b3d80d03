/** What the browser remembers between pages. */

const OUTBOX = `outbox:${document.body.dataset.user}:`;

/** One key for each save, so that two tabs never write over each other. */
export const unsaved = {
  all: () =>
    Object.keys(localStorage)
      .filter((key) => key.startsWith(OUTBOX))
      .map((key) => JSON.parse(localStorage.getItem(key)))
      .sort((one, other) => one.madeAt - other.madeAt),
  keep: (entry) => localStorage.setItem(OUTBOX + entry.id, JSON.stringify(entry)),
  forget: (entry) => localStorage.removeItem(OUTBOX + entry.id),
};

export const selection = {
  of: (book) => JSON.parse(sessionStorage.getItem(`selection:${book}`) ?? "[]"),
  set: (book, spreads) => sessionStorage.setItem(`selection:${book}`, JSON.stringify(spreads)),
};
