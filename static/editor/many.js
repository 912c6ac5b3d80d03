/** Applying the chosen side's crop, or the nudge that it was given, to many spreads. */

import { api } from "../api.js";
import { byId, element, format } from "../dom.js";
import { selection } from "../stores.js";
import { ask, undoBatch } from "./dialogs.js";
import { say } from "./panel.js";

const dialog = byId("many-dialog");
const form = dialog.querySelector("form");

export async function applyToMany(session) {
  const { draft, task } = session;
  if (!draft.crop) return;
  await session.outbox.settle();
  const ticked = selection.of(draft.spread.book.id);
  const isNudged = !draft.crop.equals(draft.saved[draft.side]);
  form.reset();
  for (const radio of form.what) radio.disabled = !isNudged && radio.value !== "crop";
  form.what.value = isNudged ? "nudge" : "crop";
  form.scope[1].disabled = !ticked.length;
  form.scope.value = ticked.length ? "selection" : "following";

  const path = `spreads/${draft.spread.id}/batch`;
  const change = () => ({
    revision: draft.spread.revision,
    side: draft.side,
    corners: draft.crop.corners,
    start: form.what.value === "crop" ? undefined : draft.saved[draft.side].corners,
    facing_too: form.what.value === "facing",
    scope: form.scope.value,
    selection: ticked,
    overwrite: form.overwrite.checked,
  });
  let previewed, asked;
  async function preview(lead = "") {
    const mine = (asked = change());
    byId("many-apply").disabled = true;
    const plan = await api(path, mine).catch((error) => ({ error }));
    if (mine !== asked) return;
    previewed = { ...mine, fingerprint: plan.fingerprint };
    showPlan(plan, lead);
  }
  form.onchange = () => preview();
  form.onsubmit = async (event) => {
    if (event.submitter.value === "cancel") return;
    event.preventDefault();
    byId("many-apply").disabled = true;
    await api(path, previewed).then(
      ({ id }) => dialog.close(id),
      (error) => preview(error.message),
    );
  };

  preview();
  const batch = Number(await ask(dialog));
  if (!batch) return;
  session.undoable.push(() => undoBatch(session, batch));
  await session.reload();
  // An adjustment to the other side was no part of the batch, and is not saved yet.
  for (const side of draft.sides) {
    if (side !== draft.side && !draft.crops[side].equals(draft.saved[side]) && !previewed.facing_too) {
      task.draft.crops = { ...task.draft.crops, [side]: draft.crops[side] };
    }
  }
  task.draft.choose(draft.side);
  say(gettext("Applied. Z undoes all of it."));
}

function showPlan({ error, pages = [], peoples_sides: drawn, left_alone: leftAlone }, lead) {
  byId("overwrite").hidden = !drawn;
  byId("overwrite").lastElementChild.textContent = format(gettext("Also replace the crops that people set: %s"), drawn);
  const counts = [
    format(gettext("Pages that will change: %s."), pages.length),
    leftAlone ? format(gettext("Open elsewhere or off the photograph, and left alone: %s."), leftAlone) : "",
  ];
  byId("many-summary").textContent = error?.message ?? [lead, ...counts].join(" ");
  byId("many-pages").replaceChildren(
    ...pages.map(({ image, name }) => element("img", { loading: "lazy", src: image, alt: name, title: name })),
  );
  byId("many-apply").disabled = !pages.length;
}
