export const byId = (id) => document.getElementById(id);

/** Children that are strings stay text. */
export function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children);
  return made;
}

export const format = (wording, ...values) => interpolate(wording, values);

export const isControl = (target) => Boolean(target.closest("a, button, input, select, textarea"));

export const hex = (bytes) => [...bytes].map((byte) => byte.toString(16).padStart(2, "0")).join("");
