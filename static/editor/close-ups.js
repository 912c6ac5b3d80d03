/** The finished-page previews and the magnifier: the photograph as seen from a crop. */

const MAGNIFICATION = 4;
const CELLS = 8;

/** Draws the photograph with `centre` in the middle of the canvas, turned level. */
function drawAround(canvas, picture, size, centre, angle, scale) {
  const context = canvas.getContext("2d");
  context.reset();
  context.fillStyle = "#fff";
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.imageSmoothingQuality = "medium";
  context.translate(canvas.width / 2, canvas.height / 2);
  context.scale(scale, scale);
  context.rotate(-angle);
  if (picture) context.drawImage(picture, -centre[0], -centre[1], ...size);
  context.resetTransform();
  return context;
}

export function drawPage(canvas, picture, { size, book: { perspective } }, crop) {
  const scale = Math.min(canvas.clientWidth / crop.width, canvas.clientHeight / crop.height) * devicePixelRatio;
  canvas.width = Math.max(crop.width * scale, 1);
  canvas.height = Math.max(crop.height * scale, 1);
  const context = drawAround(canvas, picture, size, [crop.x, crop.y], crop.angle, scale);
  if (picture && perspective) drawStraightened(context, picture, size, crop);
}

/** A canvas has no perspective, so each small cell is drawn with a flat transform of its own. */
function drawStraightened(context, picture, size, crop) {
  const { width, height } = context.canvas;
  const at = (column, row) => crop.point((2 * column) / CELLS - 1, (2 * row) / CELLS - 1);
  for (let cell = 0; cell < CELLS * CELLS; cell++) {
    const [column, row] = [cell % CELLS, Math.floor(cell / CELLS)];
    const [[x, y], [xa, ya], [xd, yd]] = [at(column, row), at(column + 1, row), at(column, row + 1)];
    const toCanvas = new DOMMatrix().scale(width / CELLS, height / CELLS).translate(column, row);
    const clip = new Path2D();
    clip.rect(Math.floor(toCanvas.e), Math.floor(toCanvas.f), Math.ceil(toCanvas.a) + 1, Math.ceil(toCanvas.d) + 1);
    context.save();
    context.clip(clip);
    context.setTransform(toCanvas.multiply(new DOMMatrix([xa - x, ya - y, xd - x, yd - y, x, y]).inverse()));
    context.drawImage(picture, 0, 0, ...size);
    context.restore();
  }
}

/** Shows the corner or edge that `pull` names, at the place where it is being dragged. */
export function drawMagnifier(canvas, picture, size, crop, pull, centre, viewScale) {
  const context = drawAround(canvas, picture, size, centre, crop.angle, viewScale * MAGNIFICATION);
  const middle = canvas.width / 2;
  const [[left, width], [top, height]] = pull.map((way) =>
    way ? [middle, -way * 2 * middle] : [-middle, 4 * middle],
  );
  context.strokeStyle = "#2fa8ff";
  context.lineWidth = 1.5;
  context.strokeRect(left, top, width, height);
}
