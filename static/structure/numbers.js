import { byId, format } from "../dom.js";
import { watchOutline } from "./outline.js";

const FIELDS = ["page", "style", "start"];
const field = (row, name) => row.querySelector(`[name=${name}]`);
let shownRevision;

function rowFor(range) {
  const row = byId("range").content.firstElementChild.cloneNode(true);
  for (const name of FIELDS) if (name in range) field(row, name).value = range[name];
  row.querySelector("button").onclick = () => row.remove();
  return row;
}

const fill = (ranges) => byId("ranges").replaceChildren(...ranges.map(rowFor));

const save = watchOutline(byId("numbers").dataset.book, ({ revision, ranges, suggested_ranges: suggested, labels }) => {
  if (revision !== shownRevision) fill(ranges.length ? ranges : [{ page: 1 }]);
  shownRevision = revision;
  Object.assign(byId("suggest"), { hidden: !suggested.length, onclick: () => fill(suggested) });
  byId("labels").textContent = ranges.length ? format(gettext("Saved: %s"), labels.map((label) => label || "–").join(" ")) : "";
});

byId("more").onclick = () => byId("ranges").append(rowFor({}));
byId("numbers").onsubmit = (event) => {
  event.preventDefault();
  const read = (row) => Object.fromEntries(FIELDS.map((name) => [name, field(row, name).value]));
  save({ ranges: [...byId("ranges").children].map(read) });
};
