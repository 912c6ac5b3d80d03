/** A crop whose four corners move apart, for a book that is set to correct perspective. */

import { CORNERS, Rectangle } from "./rectangle.js";

/** A little stricter than the server. */
const MOST_SKEW = 0.18;

export const cropFrom = (corners, perspective) => (perspective ? new Quadrilateral(corners) : Rectangle.from(corners));

class Quadrilateral extends Rectangle {
  #corners;

  constructor(corners) {
    const mean = (weights, axis) => corners.reduce((sum, corner, i) => sum + corner[axis] * weights[i], 0);
    const [centre, across, down] = [[0.25, 0.25, 0.25, 0.25], [-0.5, 0.5, 0.5, -0.5], [-0.5, -0.5, 0.5, 0.5]].map(
      (weights) => [mean(weights, 0), mean(weights, 1)],
    );
    const [width, height] = [Math.hypot(...across), Math.hypot(...down)];
    super(...centre, width, height, Math.atan2(across[1] * width - down[0] * height, across[0] * width + down[1] * height));
    this.#corners = corners;
  }

  /** The projection of the page's square onto the corners. */
  point(across, down) {
    const [[x0, y0], [x1, y1], [x2, y2], [x3, y3]] = this.#corners;
    const [sx, sy] = [x0 - x1 + x2 - x3, y0 - y1 + y2 - y3];
    const area = (x1 - x2) * (y3 - y2) - (x3 - x2) * (y1 - y2);
    const [g, h] = [(sx * (y3 - y2) - sy * (x3 - x2)) / area, (sy * (x1 - x2) - sx * (y1 - y2)) / area];
    const [u, v] = [(across + 1) / 2, (down + 1) / 2];
    const along = (p0, p1, p3) => (p0 + (p1 * (1 + g) - p0) * u + (p3 * (1 + h) - p0) * v) / (1 + g * u + h * v);
    return [along(x0, x1, x3), along(y0, y1, y3)];
  }

  moved(dx, dy) {
    return new Quadrilateral(this.#corners.map(([x, y]) => [x + dx, y + dy]));
  }

  turned(by) {
    const turn = super.turned(by).angle - this.angle;
    const [cos, sin] = [Math.cos(turn), Math.sin(turn)];
    const about = ([x, y]) => [this.x + x * cos - y * sin, this.y + x * sin + y * cos];
    return new Quadrilateral(this.#corners.map(([x, y]) => about([x - this.x, y - this.y])));
  }

  pulled([across, down], dx, dy) {
    const isPulled = ([a, d]) => (!across || a === across) && (!down || d === down);
    const shift = ([x, y], index) => (isPulled(CORNERS[index]) ? [x + (across && dx), y + (down && dy)] : [x, y]);
    const next = new Quadrilateral(this.#corners.map(shift));
    return next.#isPage ? next : this;
  }

  get #isPage() {
    const plain = new Rectangle(this.x, this.y, this.width, this.height, this.angle).corners;
    const stray = Math.max(...plain.map(([x, y], i) => Math.hypot(x - this.#corners[i][0], y - this.#corners[i][1])));
    const shorter = Math.min(this.width, this.height);
    return shorter > 16 && stray < MOST_SKEW * shorter && Math.abs(this.angle) < 0.78;
  }
}
