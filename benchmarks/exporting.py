"""Times finished JPEG pages beside plain Pillow and bare OpenCV.

python -m benchmarks.exporting FULL_SIZE_FOLDER [--count 100]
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
from benchmarks.saving import save
from benchmarks.speed import ARCHIVE_SPREADS
from benchmarks.timing import seconds
from harness.installation import Installation
from pageimprover import model, photographs
from pageimprover.crops import Rectangle
from pageimprover.finishing.pages import Finish, finish_page
from pageimprover.parallel import map_in_order
from pageimprover.retouching import proposing

Shot = tuple[Path, list[Rectangle]]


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
@click.option("--count", default=100)
def main(originals: Path, count: int) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        folder, studio = Path(scratch, "book"), Installation(Path(scratch, "home"))
        paths = make_captures(originals, folder, count)
        studio.run("add", "B", folder, "--direction=ltr", "--wait")
        predictions = (model.load().predict(photographs.read_working_copy(path)) for path in paths)
        shots = [
            (path, list(found.crops.values()))
            for path, found in zip(paths, predictions, strict=True)
        ]
        export = ("export", "B", "--format=images", "--unreviewed", "--out", Path(scratch, "a.zip"))
        times = {
            "Pillow's rotate, crop and save, in a plain loop": seconds(
                lambda: list(map(with_pillow, shots[:6]))
            )
            * count
            / 6,
            "Bare OpenCV, on every core": seconds(lambda: list(map_in_order(with_opencv, shots))),
            "Our rendering, from Python": seconds(lambda: list(map_in_order(with_ours, shots))),
            "`export` to a ZIP, with start-up, checksums and storing each page": seconds(
                lambda: studio.run(*export).check_returncode()
            ),
            "marks": seconds(lambda: list(map_in_order(propose_marks, shots))),
        }
    marks, (pillow, opencv, ours, command) = times.pop("marks"), times.values()
    save(
        "exporting",
        table=[
            [
                "Two JPEG pages from a 24-megapixel capture",
                "Time",
                "As fast as Pillow",
                "OpenCV's time",
            ],
            *(
                [name, f"{1000 * t / count:,.0f} ms", f"{pillow / t:.1f}x", f"{t / opencv:.2f}x"]
                for name, t in times.items()
            ),
        ],
        count=count,
        marks_share=marks / ours,
        hours=command / count * ARCHIVE_SPREADS / 3600,
    )


if __name__ == "__main__":
    main()
