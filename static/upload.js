import { api } from "./api.js";
import { byId, element, format } from "./dom.js";

const AT_ONCE = 3;
const MOST_BYTES = 2 ** 30;

const form = byId("upload");
let book = form.dataset.book;
let files = new Map();
let listing = { photographs: [], passed_over: [] };
const sent = new Set();
let sending = false;

function complain(lines) {
  byId("problems").hidden = !lines.length;
  byId("problems").replaceChildren(...lines.map((line) => element("p", { dir: "auto" }, line)));
}

/** Takes [path, file] pairs. A folder that holds them all gives the title, and is no part of a name. */
async function choose(found) {
  if (sending || !found.length) return;
  const folder = found[0][0].split("/")[0];
  const inOneFolder = found.every(([path]) => path.startsWith(`${folder}/`));
  const named = new Map(found.map(([path, file]) => [path.slice(inOneFolder ? folder.length + 1 : 0), file]));
  if (named.size < found.length) return complain([gettext("Two of these files have the same name.")]);
  try {
    listing = await api("sort-out", { names: [...named.keys()] });
  } catch (error) {
    return complain([error.message]);
  }
  files = named;
  sent.clear();
  complain([]);
  if (inOneFolder && byId("title") && !byId("title").value) byId("title").value = folder;
  const counts = [listing.photographs.length, listing.passed_over.length];
  byId("chosen").textContent = format(gettext("Photographs: %s. Other files: %s."), ...counts);
}

async function walk(entry) {
  if (entry.isFile) return [[entry.fullPath.slice(1), await new Promise((...ends) => entry.file(...ends))]];
  const reader = entry.createReader();
  const found = [];
  // A reader gives at most a hundred entries at a time.
  for (let some; (some = await new Promise((...ends) => reader.readEntries(...ends))).length; ) {
    found.push(...(await Promise.all(some.map(walk))).flat());
  }
  return found;
}

async function sendPhotographs() {
  const waiting = listing.photographs.filter((name) => !sent.has(name));
  const problems = [];
  Object.assign(byId("progress"), { hidden: false, max: listing.photographs.length, value: sent.size });
  async function sendNext() {
    for (let name; (name = waiting.shift()); ) {
      try {
        if (files.get(name).size > MOST_BYTES) throw new Error(gettext("It is over the limit of 1 GB."));
        const body = new FormData();
        body.set("name", name);
        body.set("file", files.get(name), "photograph");
        await api(`books/${book}/photographs`, body);
        sent.add(name);
      } catch (error) {
        problems.push(`${name}: ${error.message}`);
      }
      byId("progress").value = sent.size;
      byId("count").textContent = `${sent.size} / ${listing.photographs.length}`;
    }
  }
  await Promise.all(Array.from({ length: AT_ONCE }, sendNext));
  return problems;
}

async function finish() {
  await api(`books/${book}/finish`, { names: listing.passed_over });
  sending = false;
  location.assign(`/books/${book}/`);
}

async function upload() {
  if (!listing.photographs.length) throw new Error(gettext("Choose a folder that holds photographs."));
  if (!book) {
    const details = Object.fromEntries(new FormData(form));
    book = (await api("books", { ...details, collection: details.collection || null })).id;
    history.replaceState(null, "", `/books/${book}/add/`);
    for (const field of form.querySelectorAll("[name]")) field.disabled = true;
  }
  const problems = await sendPhotographs();
  if (!problems.length) return finish();
  complain([format(gettext("Not sent: %s. Upload again to retry them."), problems.length), ...problems.slice(0, 20)]);
  byId("finish").hidden = !sent.size;
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  complain([]);
  sending = byId("send").disabled = true;
  await upload().catch((error) => complain([error.message]));
  sending = byId("send").disabled = false;
});
byId("finish").addEventListener("click", () => finish().catch((error) => complain([error.message])));

for (const input of [byId("folder"), byId("files")]) {
  input.addEventListener("change", () =>
    choose([...input.files].map((file) => [file.webkitRelativePath || file.name, file])),
  );
}
addEventListener("dragover", (event) => {
  event.preventDefault();
  byId("drop").classList.add("over");
});
addEventListener("dragleave", () => byId("drop").classList.remove("over"));
addEventListener("drop", async (event) => {
  event.preventDefault();
  byId("drop").classList.remove("over");
  const entries = [...event.dataTransfer.items].map((item) => item.webkitGetAsEntry()).filter(Boolean);
  await Promise.all(entries.map(walk)).then(
    (found) => choose(found.flat()),
    (error) => complain([error.message]),
  );
});
addEventListener("beforeunload", (event) => sending && event.preventDefault());

let directionWasChosen = false;
function inheritDirection() {
  if (!directionWasChosen) {
    const usual = byId("collection").selectedOptions[0].dataset.direction;
    for (const radio of form.direction) radio.checked = radio.value === usual;
  }
}
if (byId("collection")) {
  form.querySelector("fieldset").addEventListener("change", () => (directionWasChosen = true));
  byId("collection").addEventListener("change", inheritDirection);
  inheritDirection();
}
