import { api } from "../api.js";
import { byId, element, format, isControl } from "../dom.js";
import { say, showIdle } from "../editor/panel.js";
import { QueueSource } from "../editor/sources.js";
import { Comparison } from "./comparison.js";
import { Decisions } from "./decisions.js";

const POLL_MS = 2000;
const { book, spread } = byId("editor").dataset;
const comparison = new Comparison((error) => say(error.message));
/** Saves here are awaited, so none is ever on its way. */
const noOutbox = { entries: [], of: () => [] };
const lost = () => say(gettext("This spread has gone to someone else, or has been done."));
const queue = spread ? null : new QueueSource(Number(book), noOutbox, lost, true);
let task, decisions, busy;

async function open(id) {
  decisions = new Decisions(await api(`spreads/${id}/marks`));
  byId("idle").hidden = true;
  byId("panel").hidden = false;
  await comparison.show(decisions);
  describe();
}

async function goOn() {
  if (!queue) return open(spread);
  task = await queue.after(task);
  if (task) return open(task.spread.id);
  decisions = null;
  showIdle(queue.idle.sentences);
  setTimeout(() => run(goOn), POLL_MS);
}

async function save() {
  if (decisions.firstUndecided >= 0) {
    decisions.current = decisions.firstUndecided;
    comparison.frame();
    return say(gettext("Say of each mark whether to remove it or leave it."));
  }
  const { sheet, revision, content } = decisions;
  await api(`spreads/${sheet.id}/marks`, { picture: sheet.picture, revision, ...content }).catch(async (error) => {
    if (error.status !== 409) throw error;
    sheet.history = (await api(`spreads/${sheet.id}/marks`)).history;
    throw new Error(`${error.message} ${gettext("Your work is kept. Save again to put it in force.")}`);
  });
  if (task) task.done = true;
  say(gettext("Saved"));
  await goOn();
}

function describe() {
  const { sheet, verdicts, current } = decisions;
  const verdict = {
    null: gettext("not decided"),
    true: gettext("to be removed"),
    whole: gettext("to be removed whole. Check that no print goes with it."),
    false: gettext("left as it is"),
  }[verdicts[current]];
  byId("name").textContent = sheet.name;
  byId("mark").textContent = verdicts.length
    ? format(gettext("Mark %s of %s: %s"), current + 1, verdicts.length, verdict)
    : gettext("The model sees no marks here.");
  for (const button of document.querySelectorAll("[data-brush]")) {
    button.setAttribute("aria-pressed", button.dataset.brush === comparison.brush.name);
  }
  const entry = (saved) =>
    element("button", { onclick: () => run(framed(() => decisions.restore(saved))) }, `↶ ${saved.author}, ${new Date(saved.at).toLocaleString()}`);
  byId("history").replaceChildren(...sheet.history.map(entry).reverse());
}

const framed = (change) => () => {
  const was = decisions.current;
  change();
  if (decisions.current === was) comparison.refresh();
  else comparison.frame();
};
const brush = (name) => () => (comparison.brush.name = name);
const resize = (factor) => () => {
  comparison.brush.radiusPx = Math.min(Math.max(comparison.brush.radiusPx * factor, 1), 120);
  say(format(gettext("Brush: %s px"), Math.round(2 * comparison.brush.radiusPx)));
};
const KEYS = {
  KeyY: framed(() => decisions.decide(true)),
  KeyW: framed(() => decisions.decide("whole")),
  KeyX: framed(() => decisions.decide(false)),
  KeyA: framed(() => decisions.decide(true, true)),
  KeyZ: framed(() => decisions.undo()),
  KeyV: framed(() => (comparison.showsMasks = !comparison.showsMasks)),
  ArrowLeft: () => (decisions.step(-1), comparison.frame()),
  ArrowRight: () => (decisions.step(1), comparison.frame()),
  Digit0: () => comparison.frame(true),
  Digit1: brush("remove"),
  Digit2: brush("keep"),
  Digit3: brush("ignore"),
  BracketLeft: resize(1 / 1.4),
  BracketRight: resize(1.4),
  KeyN: () => queue?.skip(task).then(goOn),
  Enter: save,
};

async function run(action) {
  if (busy) return;
  busy = true;
  try {
    await action();
  } catch (error) {
    say(error.message);
  }
  busy = false;
  if (decisions) describe();
  byId("canvas").focus();
}

addEventListener("keydown", (event) => {
  const belongsToBrowser = event.ctrlKey || event.altKey || event.metaKey || (event.code === "Enter" && isControl(event.target));
  if (!decisions || !(event.code in KEYS) || belongsToBrowser) return;
  event.preventDefault();
  if (!event.repeat) run(KEYS[event.code]);
});
addEventListener("click", ({ target }) => {
  const key = target.closest("[data-key]")?.dataset.key;
  if (key) run(KEYS[key]);
});
addEventListener("beforeunload", (event) => decisions?.isChanged && event.preventDefault());

run(goOn);
