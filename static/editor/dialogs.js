import { api } from "../api.js";
import { byId, element } from "../dom.js";
import { say, SIDE_NAMES } from "./panel.js";

/** Resolves to the value of the button that closed the dialog. */
export function ask(dialog) {
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((answer) => dialog.addEventListener("close", () => answer(dialog.returnValue), { once: true }));
}

export async function flagWithNote(session, state, heading) {
  const { task } = session;
  byId("note-heading").textContent = heading;
  Object.assign(byId("note"), { value: "", required: state === "escalated", pattern: ".*\\S.*" });
  if ((await ask(byId("note-dialog"))) && session.task === task) await session.flag(state, byId("note").value);
}

export async function showHistory(session) {
  await session.outbox.settle();
  const { id } = session.task.spread;
  const edits = await api(`spreads/${id}/edits`);
  const button = (value, label) => element("button", { value }, label);
  const row = (...cells) => element("tr", {}, ...cells.map((cell) => element("td", {}, ...[cell].flat())));
  const rows = edits.map((edit, index) =>
    row(
      new Date(edit.at).toLocaleString(),
      element("bdi", {}, edit.author),
      edit.description,
      edit.layout === "none" ? gettext("Not a page") : edit.changed_sides.map((side) => SIDE_NAMES[side]).join(", "),
      !index ? gettext("In force") : edit.can_restore ? button(`restore ${edit.revision}`, gettext("Restore")) : "",
      edit.batch ? button(`batch ${edit.batch}`, gettext("Undo on all")) : "",
    ),
  );
  rows.push(row("", gettext("The model"), gettext("Proposed"), "", edits.length ? button("restore 0", gettext("Restore")) : gettext("In force"), ""));
  byId("history-dialog").querySelector("tbody").replaceChildren(...rows);

  const [action, number] = (await ask(byId("history-dialog"))).split(" ");
  if (action === "batch") await undoBatch(session, number);
  if (action === "restore") {
    const { task } = session;
    const before = await api(`spreads/${id}`);
    await api(`spreads/${id}/restore`, { revision: edits[0].revision, to: Number(number) });
    session.undoable.push(() => session.restore(task, before));
    await session.reload();
  }
}

export async function undoBatch(session, batch) {
  await session.outbox.settle();
  const { edited_since: kept } = await api(`batches/${batch}/undo`, {});
  await session.reload();
  say(kept ? interpolate(gettext("Undone, but for the spreads edited since: %s."), [kept]) : gettext("Undone."));
}
