const MARGIN = 34;
const MOST_SCALE = 4;

/** Which part of the photograph is on the screen, and how large. */
export class Viewport {
  fit(size, width, height) {
    Object.assign(this, { size, width, height });
    this.scale = this.fitting = Math.max(
      Math.min((width - MARGIN) / size[0], (height - 2 * MARGIN) / size[1]),
      0.001,
    );
    this.centreOn([size[0] / 2, size[1] / 2]);
  }

  toScreen = ([x, y]) => [x * this.scale + this.x, y * this.scale + this.y];

  toPhotograph = ({ x, y }) => [(x - this.x) / this.scale, (y - this.y) / this.scale];

  get middle() {
    return this.toPhotograph({ x: this.width / 2, y: this.height / 2 });
  }

  /** The middle of the screen always stays on the photograph. */
  centreOn(point) {
    const [x, y] = point.map((value, axis) => Math.max(0, Math.min(value, this.size[axis])));
    this.x = this.width / 2 - x * this.scale;
    this.y = this.height / 2 - y * this.scale;
  }

  pan(dx, dy) {
    const [x, y] = this.middle;
    this.centreOn([x - dx / this.scale, y - dy / this.scale]);
  }

  /** Keeps `point` of the photograph where it is on the screen. */
  zoom(factor, point = this.middle) {
    const scale = Math.min(this.scale * factor, Math.max(MOST_SCALE, 4 * this.fitting));
    if (scale <= this.fitting * 1.001) return this.fit(this.size, this.width, this.height);
    const [x, y] = this.toScreen(point);
    Object.assign(this, { scale, x: x - point[0] * scale, y: y - point[1] * scale });
  }
}
