/** Calls `onTick` with the box that was clicked, or with the run of boxes that Shift took in. */
export function watchTicks(list, onTick) {
  const boxes = [...list.querySelectorAll("[type=checkbox]")];
  let last = null;
  list.addEventListener("click", ({ target, shiftKey }) => {
    const index = boxes.indexOf(target);
    if (index < 0) return;
    const from = shiftKey ? (last ?? index) : index;
    last = index;
    onTick(boxes.slice(Math.min(from, index), Math.max(from, index) + 1), target.checked);
  });
  return boxes;
}
