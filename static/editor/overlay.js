/** The shapes drawn over the photograph. Each that can be dragged carries its `grip`. */

import { CORNERS, EDGES, Rectangle } from "./rectangle.js";

const ACTIVE = "#2fa8ff";
const CHOSEN_EDGE = "#e6194b";
const ASKED = "#ff9f1a";
const RESTING = "#c9c9c9";
const PASSES = ["#ff5fd2", "#31e6b0"];
const GRID_CELLS = 14;
const TURN_HANDLE_PX = 22;

export function shapesFor(draft, view, { grid, ghosts, comparing }) {
  const line = (points, style) =>
    new Konva.Line({ points: points.flatMap(view.toScreen), listening: "grip" in style, ...style });
  const outline = (crop, style) => line(crop.corners, { closed: true, strokeWidth: 1.5, ...style });
  const shapes = [];

  for (const side of draft.sides.filter((side) => side !== draft.side)) {
    const stroke = draft.asked.includes(side) ? ASKED : RESTING;
    shapes.push(outline(draft.crops[side], { stroke, grip: { side, cursor: "pointer" } }));
  }
  if (comparing) {
    for (const [side, { in_use }] of Object.entries(draft.spread.sides)) {
      if (in_use) shapes.push(outline(draft.saved[side], { stroke: "#b05cff", dash: [10, 6], strokeWidth: 2 }));
    }
  }
  const { crop, side } = draft;
  if (!crop) return shapes;

  for (const [index, corners] of (ghosts ? draft.spread.sides[side].passes : []).entries()) {
    shapes.push(outline(Rectangle.from(corners), { stroke: PASSES[index], dash: [2, 5] }));
  }
  for (let cell = 1; grid && cell < GRID_CELLS; cell++) {
    const [at, style] = [(2 * cell) / GRID_CELLS - 1, { stroke: ACTIVE, strokeWidth: 1, opacity: 0.55 }];
    shapes.push(line([crop.point(at, -1), crop.point(at, 1)], style));
    shapes.push(line([crop.point(-1, at), crop.point(1, at)], style));
  }
  shapes.push(outline(crop, { grip: { side, cursor: "move" } }));
  for (const [edge, pull] of Object.entries(EDGES)) {
    const ends = [-1, 1].map((end) => crop.point(pull[0] || end, pull[1] || end));
    const style = edge === draft.edge ? { stroke: CHOSEN_EDGE, strokeWidth: 3 } : { stroke: ACTIVE, strokeWidth: 2 };
    const grip = { side, pull, cursor: pull[0] ? "ew-resize" : "ns-resize" };
    shapes.push(line(ends, { ...style, hitStrokeWidth: 16, grip }));
  }

  const handle = (point, grip) => {
    const [x, y] = view.toScreen(point);
    const style = { radius: 5, fill: "#fff", stroke: ACTIVE, hitStrokeWidth: 16, perfectDrawEnabled: false };
    return new Konva.Circle({ x, y, grip: { side, ...grip }, ...style });
  };
  const knob = crop.point(0, -1 - (2 * TURN_HANDLE_PX) / (crop.height * view.scale));
  shapes.push(line([crop.point(0, -1), knob], { stroke: ACTIVE, strokeWidth: 1.5 }));
  shapes.push(handle(knob, { turns: true, cursor: "grab" }));
  for (const [index, pull] of CORNERS.entries()) {
    shapes.push(handle(crop.point(...pull), { pull, cursor: pull[0] === pull[1] ? "nwse-resize" : "nesw-resize" }));
    if (draft.edge === String(index)) shapes.at(-1).fill(CHOSEN_EDGE);
  }
  return shapes;
}
