import { api } from "./api.js";
import { byId, element, format, hex } from "./dom.js";

const AT_ONCE = 3;
/** A browser must hold a whole file to hash it. A larger one is just sent again, which is harmless. */
const MOST_BYTES_TO_HASH = 2 ** 28;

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
  const named = new Map(found.map(([path, file]) => [path.slice(inOneFolder ? folder.length + 1 : 0).normalize(), file]));
  if (named.size < found.length) return complain([gettext("Two of these files have the same name.")]);
  try {
    const names = [...named.keys()];
    const areZips = !inOneFolder && names.every((name) => /\.zip$/i.test(name));
    listing = areZips ? { photographs: names, passed_over: [] } : await api("sort-out", { names });
  } catch (error) {
    return complain([error.message]);
  }
  files = named;
  sent.clear();
  complain([]);
  const title = inOneFolder ? folder : found.length === 1 ? folder.replace(/\.\w+$/, "") : "";
  if (byId("title")) byId("title").value ||= title;
  const counts = [listing.photographs.length, listing.passed_over.length];
  byId("chosen").textContent = format(gettext("Files to send: %s. Other files: %s."), ...counts);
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

async function isAmong(uploads, name) {
  const [file, checksums] = [files.get(name), uploads.filter((each) => each.name === name).map((each) => each.sha256)];
  if (!checksums.length || !crypto.subtle || file.size > MOST_BYTES_TO_HASH) return false;
  const digest = new Uint8Array(await crypto.subtle.digest("SHA-256", await file.arrayBuffer()));
  return checksums.includes(hex(digest));
}

const uploadsOf = async (id) => (await api(`books/${id}/check`, { names: listing.photographs })).uploads;

/** A book of this title is taken up again if it is still empty, or holds some of these very files. */
async function findOrCreateBook() {
  const details = Object.fromEntries(new FormData(form));
  const { results } = await api("books", undefined, { query: { name: details.title } });
  for (const { id, direction, spread_count: count } of results.length === 1 ? results : []) {
    const uploads = direction === details.direction ? await uploadsOf(id) : null;
    if (uploads && (!count || (uploads.length && (await isAmong(uploads, uploads[0].name))))) return id;
  }
  return (await api("books", { ...details, collection: details.collection || null })).id;
}

async function sendPhotographs() {
  const uploads = await uploadsOf(book);
  const waiting = listing.photographs.filter((name) => !sent.has(name));
  const problems = [];
  Object.assign(byId("progress"), { hidden: false, max: listing.photographs.length, value: sent.size });
  async function sendNext() {
    for (let name; (name = waiting.shift()); ) {
      try {
        if (!(await isAmong(uploads, name))) await api(`books/${book}/photographs`, files.get(name), { query: { name } });
        sent.add(name);
      } catch (error) {
        problems.push(error.message.includes(name) ? error.message : `${name}: ${error.message}`);
      }
      byId("progress").value = sent.size;
      byId("count").textContent = `${sent.size} / ${listing.photographs.length}`;
    }
  }
  await Promise.all(Array.from({ length: AT_ONCE }, sendNext));
  return problems;
}

async function finish() {
  await api(`books/${book}/finish`, { passed_over: listing.passed_over });
  sending = false;
  location.assign(`/books/${book}/`);
}

async function upload() {
  if (!listing.photographs.length) throw new Error(gettext("Choose a folder that holds photographs."));
  if (!book) {
    book = await findOrCreateBook();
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
