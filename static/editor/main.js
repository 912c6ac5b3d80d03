import { byId, isControl } from "../dom.js";
import { commandFor, COMMANDS } from "./commands.js";
import { say } from "./panel.js";
import { Session } from "./session.js";

const session = new Session(byId("editor").dataset);
/** A second Enter while the next spread is being fetched must not act on the last one. */
let busy = false;

async function run(command, coarse) {
  if (busy || !(command.idle || session.isShowing)) return;
  busy = true;
  try {
    await command.run(session, coarse);
  } catch (error) {
    say(error.message);
  }
  busy = false;
  session.redraw();
  byId("canvas").focus();
}

addEventListener("keydown", (event) => {
  const command = commandFor(event);
  const belongsToBrowser = event.ctrlKey || event.altKey || event.metaKey || document.querySelector("dialog[open]");
  if (!command || belongsToBrowser || (command === COMMANDS.accept && isControl(event.target))) return;
  event.preventDefault();
  if (!event.repeat || command.repeats) run(command, event.shiftKey);
});

addEventListener("click", ({ target }) => {
  const name = target.closest("[data-command]")?.dataset.command;
  if (name) run(COMMANDS[name]);
});

addEventListener("beforeunload", (event) => {
  if (session.outbox.trouble || session.draft?.isChanged) event.preventDefault();
});
// Its leases were released when the page was left.
addEventListener("pageshow", ({ persisted }) => persisted && location.reload());

byId("idle-leave").href = byId("leave").href;
byId("canvas").focus();
await session.start();
session.draft?.choose(location.hash.slice(1));
session.redraw();
