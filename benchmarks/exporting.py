"""Times finished JPEG pages beside plain Pillow and bare OpenCV, and watches the memory.

python -m benchmarks.exporting FULL_SIZE_FOLDER [--count 30] [--memory]
"""

import io
import math
import tempfile
from pathlib import Path

import click
import cv2
import numpy as np
from PIL import Image

from benchmarks.captures import make_captures
from benchmarks.timing import seconds
from harness.installation import Installation
from pageimprover import model, photographs
from pageimprover.crops import Rectangle
from pageimprover.finishing.pages import Finish, finish_page
from pageimprover.parallel import map_in_order
from pageimprover.retouching import proposing

Shot = tuple[Path, list[Rectangle]]
PEAK = """
import resource
from books.models import Book
from exports.services import request_export
from pageimprover_site.processing import work_off
book = Book.objects.get()
book.spreads.filter(position__lte={spreads}).update(excluded=False)
book.spreads.filter(position__gt={spreads}).update(excluded=True)
request_export(book, "pdf", unreviewed=True, settings=dict(text="none", quality={quality}))
work_off(book)
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024)
"""


def with_pillow(shot: Shot) -> None:
    image = Image.open(shot[0])
    for crop in shot[1]:
        centre = (crop.centre_x, crop.centre_y)
        level = image.rotate(math.degrees(crop.angle), Image.Resampling.BICUBIC, center=centre)
        half = np.array([-crop.width, -crop.height, crop.width, crop.height]) / 2
        level.crop(tuple(np.rint(half + centre * 2))).save(io.BytesIO(), "JPEG", quality=95)


def with_opencv(shot: Shot) -> None:
    image = np.asarray(cv2.imread(shot[0]))
    for crop in shot[1]:
        view = np.column_stack([crop.axes.T, crop.corners[0]])
        size, flags = (
            (round(crop.width), round(crop.height)),
            cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP,
        )
        cv2.imencode(".jpg", cv2.warpAffine(image, view, size, flags=flags))


def with_ours(shot: Shot) -> None:
    master = photographs.read(shot[0], faithful=True)
    for crop in shot[1]:
        finish_page(master, crop, Finish())


def propose_marks(shot: Shot) -> None:
    proposing.load().propose_on(lambda longest: photographs.read(shot[0], longest), shot[1])


@click.command()
@click.argument("originals", type=click.Path(exists=True, path_type=Path))
@click.option("--count", default=30)
@click.option("--memory", is_flag=True, help="Export 100 and then 1,000 pages as PDF.")
def main(originals: Path, count: int, memory: bool) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder, studio = Path(scratch, "book"), Installation(Path(scratch, "home"))
        paths = make_captures(originals, folder, 500 if memory else count)
        studio.run("add", "B", folder, "--direction=ltr", "--wait")
        if memory:
            for spreads, quality in ((50, 94), (500, 95)):
                peak = studio.python(PEAK.format(spreads=spreads, quality=quality)).strip()
                click.echo(f"{2 * spreads} pages: {peak} MB")
            return
        predictions = (model.load().predict(photographs.read_working_copy(path)) for path in paths)
        shots = [
            (path, list(found.crops.values()))
            for path, found in zip(paths, predictions, strict=True)
        ]
        export = ("export", "B", "--format=images", "--unreviewed", "--out", Path(scratch, "a.zip"))
        times = {
            "Pillow, a plain loop": seconds(lambda: list(map(with_pillow, shots[:6]))) * count / 6,
            "OpenCV, on both cores": seconds(lambda: list(map_in_order(with_opencv, shots))),
            "Ours, from Python": seconds(lambda: list(map_in_order(with_ours, shots))),
            "Ours, `export` to a ZIP": seconds(lambda: studio.run(*export).check_returncode()),
            "Proposing marks": seconds(lambda: list(map_in_order(propose_marks, shots))),
        }
        for name, taken in times.items():
            click.echo(f"{name:26} {1000 * taken / count:6.0f} ms a spread")


if __name__ == "__main__":
    main()
