/** A rotated rectangle in the photograph's pixels. Every change makes a new one. */

export const EDGES = { top: [0, -1], right: [1, 0], bottom: [0, 1], left: [-1, 0] };
export const CORNERS = [[-1, -1], [1, -1], [1, 1], [-1, 1]];
export const GRIPS = { ...EDGES, ...CORNERS };
const SMALLEST = 16;
const STEEPEST = Math.PI / 4 - 0.001;

export class Rectangle {
  constructor(x, y, width, height, angle) {
    Object.assign(this, { x, y, width, height, angle });
  }

  /** The server's corners already form a rectangle. */
  static from([[x0, y0], [x1, y1], [x2, y2], [x3, y3]]) {
    const [width, height] = [Math.hypot(x1 - x0, y1 - y0), Math.hypot(x3 - x0, y3 - y0)];
    return new Rectangle((x0 + x2) / 2, (y0 + y2) / 2, width, height, Math.atan2(y1 - y0, x1 - x0));
  }

  /** (-1, -1) is the top left corner, and (1, 1) the bottom right. */
  point(across, down) {
    const [u, v] = [(across * this.width) / 2, (down * this.height) / 2];
    const [cos, sin] = [Math.cos(this.angle), Math.sin(this.angle)];
    return [this.x + u * cos - v * sin, this.y + u * sin + v * cos];
  }

  get corners() {
    return CORNERS.map((corner) => this.point(...corner));
  }

  moved(dx, dy) {
    return new Rectangle(this.x + dx, this.y + dy, this.width, this.height, this.angle);
  }

  turned(by) {
    const angle = Math.max(-STEEPEST, Math.min(this.angle + by, STEEPEST));
    return new Rectangle(this.x, this.y, this.width, this.height, angle);
  }

  /** Moves one edge or corner by (dx, dy), and leaves the opposite one where it is. */
  pulled([across, down], dx, dy) {
    const [cos, sin] = [Math.cos(this.angle), Math.sin(this.angle)];
    const width = Math.max(this.width + across * (dx * cos + dy * sin), SMALLEST);
    const height = Math.max(this.height + down * (dy * cos - dx * sin), SMALLEST);
    const centre = this.point(across * (width / this.width - 1), down * (height / this.height - 1));
    return new Rectangle(...centre, width, height, this.angle);
  }

  /** A little stricter than the server, so that what the editor allows can be saved. */
  liesOn([width, height]) {
    const within = (reach) => ([x, y]) => Math.max(Math.abs(x / width - 0.5), Math.abs(y / height - 0.5)) <= reach;
    return within(0.499)([this.x, this.y]) && this.corners.every(within(0.749));
  }

  equals(other) {
    const theirs = other.corners.flat();
    return this.corners.flat().every((value, index) => Math.abs(value - theirs[index]) < 0.05);
  }
}
