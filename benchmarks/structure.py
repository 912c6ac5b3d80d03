"""Times the built-in orientation and matter models beside the published architectures.

python -m benchmarks.structure DATA

It needs the `published` extra. Those architectures have random weights, which run as fast.
"""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click
import numpy as np
import torch

from benchmarks.saving import save
from benchmarks.timing import seconds
from pageimprover import photographs
from pageimprover.figures import orientation
from pageimprover.matter import bands
from pageimprover.parallel import map_in_order
from pageimprover.published.extra import need
from pageimprover.published.matter import TOKENS
from pageimprover.published.orientation import architecture
from pageimprover.training.matter import read_volumes


def each_ms(action: Callable[[Any], object], inputs: Sequence[Any]) -> float:
    action(inputs[0])
    return 1000 * seconds(lambda: list(map_in_order(action, inputs))) / len(inputs)


@click.command()
@click.argument("data", type=click.Path(exists=True, path_type=Path))
def main(data: Path) -> None:
    torch.set_num_threads(1)
    paths = sorted(data.glob("figures/*/*.jpg"))[::24]
    figures = [photographs.read(path).pixels for path in paths]
    efficient, ours = torch.inference_mode()(architecture()), orientation.load()
    published = each_ms(lambda pixels: efficient(torch.zeros(1, 3, 480, 480)), figures)
    times = {}
    for name, turns in (("An upright figure", 0), ("A turned figure", 1)):
        turned = [np.ascontiguousarray(np.rot90(figure, turns)) for figure in figures]
        times[name] = each_ms(ours.orient, turned), published

    texts, transformers = read_volumes(data / "matter")[0].texts, need("transformers")
    encoder = torch.inference_mode()(transformers.MPNetModel(transformers.MPNetConfig()).eval())
    published = each_ms(lambda text: encoder(torch.full((1, TOKENS), 5)), texts[:16])
    scorer = bands.load()
    taken = 1000 * seconds(lambda: bands.find_bands(texts, scorer)) / len(texts)
    times["A page's matter"] = taken, published
    rows = ([n, f"{a:.3g} ms", f"{b:.0f} ms", f"{b / a:,.1f}x"] for n, (a, b) in times.items())
    save("structure", table=[["", "Built-in", "Published", "As fast"], *rows])


if __name__ == "__main__":
    main()
