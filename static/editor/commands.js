/** Everything that a key or a button can do. */

import { byId } from "../dom.js";
import { ask, flagWithNote, showHistory } from "./dialogs.js";
import { applyToMany } from "./many.js";
import { GRIPS } from "./rectangle.js";

const ZOOM_STEP = 1.5;
const PAN_PX = 120;

const chooseEdge = (edge) => ({ draft, canvas }) => {
  draft.edge = draft.edge === edge ? null : edge;
  if (draft.edge && draft.crop && canvas.view.scale > canvas.view.fitting) {
    canvas.view.centreOn(draft.crop.point(...GRIPS[edge]));
  }
};
const nudge = (across, down) => ({ draft }, coarse) => draft.nudge(across, down, coarse);
const pan = (across, down) => ({ canvas }) => canvas.view.pan(-across * PAN_PX, -down * PAN_PX);
const toggle = (option) => ({ canvas }) => (canvas.options[option] = !canvas.options[option]);
const zoomIn = ({ canvas: { view }, draft: { crop, edge } }) =>
  view.zoom(ZOOM_STEP, edge && crop ? crop.point(...GRIPS[edge]) : undefined);

/**
 * Keys are named by their place on the keyboard, so they work under any layout.
 * Only commands marked `repeats` run again while a key is held, and only those marked `idle` run with no spread.
 */
export const COMMANDS = {
  accept: { keys: ["Enter", "NumpadEnter"], run: (session) => session.accept() },
  skip: { keys: ["KeyN"], run: (session) => session.skip() },
  previous: { keys: ["KeyP"], idle: true, run: (session) => session.goBack() },
  undo: { keys: ["KeyZ"], idle: true, run: (session) => session.undo() },
  history: { keys: ["KeyH"], run: showHistory },
  many: { keys: ["KeyM"], run: applyToMany },
  compare: { keys: ["KeyC"], idle: true, run: (session) => session.compare() },
  discard: { keys: ["KeyT"], run: (session) => session.discard() },
  help: { keys: ["?"], idle: true, run: () => ask(byId("help-dialog")) },

  left: { keys: ["Digit1", "Numpad1"], run: ({ draft }) => draft.choose("left") },
  right: { keys: ["Digit2", "Numpad2"], run: ({ draft }) => draft.choose("right") },
  topEdge: { keys: ["KeyW"], run: chooseEdge("top") },
  leftEdge: { keys: ["KeyA"], run: chooseEdge("left") },
  bottomEdge: { keys: ["KeyS"], run: chooseEdge("bottom") },
  rightEdge: { keys: ["KeyD"], run: chooseEdge("right") },
  nextCorner: { keys: ["Digit3", "Numpad3"], run: (session) => chooseEdge(String((Number(session.draft.edge ?? -1) + 1) % 4 || 0))(session) },
  wholeCrop: { keys: ["Escape"], run: ({ draft }) => (draft.edge = null) },
  moveUp: { keys: ["ArrowUp"], repeats: true, run: nudge(0, -1) },
  moveLeft: { keys: ["ArrowLeft"], repeats: true, run: nudge(-1, 0) },
  moveDown: { keys: ["ArrowDown"], repeats: true, run: nudge(0, 1) },
  moveRight: { keys: ["ArrowRight"], repeats: true, run: nudge(1, 0) },
  turnLeft: { keys: ["KeyQ"], repeats: true, run: ({ draft }, coarse) => draft.turn(-1, coarse) },
  turnRight: { keys: ["KeyE"], repeats: true, run: ({ draft }, coarse) => draft.turn(1, coarse) },

  otherAnswer: { keys: ["KeyY"], run: ({ draft }) => draft.takeNextPass() },
  twoPages: { keys: ["KeyB"], run: ({ draft }) => draft.setLayout("spread") },
  onePage: { keys: ["KeyO"], run: ({ draft }) => draft.setLayout("single") },
  foldOut: { keys: ["KeyF"], run: ({ draft }) => draft.setLayout("foldout") },
  notAPage: { keys: ["KeyX"], run: ({ draft }) => draft.setLayout("none") },
  reshoot: { keys: ["KeyR"], run: (session) => flagWithNote(session, "reshoot", gettext("Ask for a reshoot")) },
  escalate: { keys: ["KeyU"], run: (session) => flagWithNote(session, "escalated", gettext("Pass to a supervisor")) },

  zoomIn: { keys: ["Equal", "NumpadAdd"], repeats: true, run: zoomIn },
  zoomOut: { keys: ["Minus", "NumpadSubtract"], repeats: true, run: ({ canvas }) => canvas.view.zoom(1 / ZOOM_STEP) },
  fit: { keys: ["Digit0", "Numpad0"], run: ({ canvas }) => canvas.fit() },
  panUp: { keys: ["KeyI"], repeats: true, run: pan(0, -1) },
  panLeft: { keys: ["KeyJ"], repeats: true, run: pan(-1, 0) },
  panDown: { keys: ["KeyK"], repeats: true, run: pan(0, 1) },
  panRight: { keys: ["KeyL"], repeats: true, run: pan(1, 0) },
  grid: { keys: ["KeyG"], run: toggle("grid") },
  ghosts: { keys: ["KeyV"], run: toggle("ghosts") },
};

export function commandFor(event) {
  const isQuestionMark = ["?", "؟"].includes(event.key) || (event.code === "Slash" && event.shiftKey);
  return Object.values(COMMANDS).find(({ keys }) => keys.includes(isQuestionMark ? "?" : event.code));
}
