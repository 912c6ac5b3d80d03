import json
from dataclasses import asdict
from pathlib import Path

import click

from pageimprover_site.cli import options
from pageimprover_site.cli.options import FILE, FOLDER, NEW_FOLDER

OUT = click.option("--out", type=NEW_FOLDER, required=True, help="Takes the model.")
PAGES = click.option("--pages", type=FOLDER, required=True, help="Clean single pages.")
MEASURE = click.option("--measure-only", is_flag=True, help="Measure the model that is in --out.")
SEED = click.option("--seed", type=click.IntRange(min=0), default=0, show_default=True)
REPLAYED_ON_GPU = 56


@click.command()
@click.option("--collection", help="Fine-tune on the crops that people made in this collection.")
@click.option("--labels", type=FOLDER, help="Fine-tune on folders of photographs with labels.json.")
@click.option("--pages", type=FOLDER, help="Train the whole network, rendering spreads from these.")
@click.option("--spreads", type=FOLDER, help="With --pages: folders of spreads with labels.json.")
@click.option("--out", type=NEW_FOLDER, help="Takes the checkpoints and the model.")
@click.option("--steps", type=click.IntRange(min=40), default=6500, show_default=True)
@SEED
@click.option("--imagenet", type=FILE, help="ResNet-34 weights, in place of a download.")
@click.option("--start", type=FOLDER, help="A model folder to start from.")
@options.device
def train(
    collection: str | None, labels: Path | None, pages: Path | None, spreads: Path | None,
    out: Path | None, steps: int, seed: int,
    imagenet: Path | None, start: Path | None, device: str,
) -> None:  # fmt: skip
    """Train a geometry model. Run it again to resume."""
    if collection:
        from pageimprover_site.cli.models import train_for

        train_for(collection)
    elif labels and out:
        _tune(labels, start, out, device)
    elif pages and spreads and out:
        from pageimprover.training.batches import Recipe
        from pageimprover.training.examples import Examples
        from pageimprover.training.run import train_model

        recipe = Recipe(steps, seed, replayed_examples=REPLAYED_ON_GPU * (device == "cuda"))
        for folder in train_model(
            Examples.load(pages, spreads), out, recipe, start or imagenet, device
        ):
            click.echo(folder)
    else:
        raise click.UsageError(
            "Give --collection, or --labels and --out, or --pages, --spreads and --out."
        )


def _tune(labels: Path, start: Path | None, out: Path, device: str) -> None:
    from pageimprover import model, pipeline
    from pageimprover.evaluating.comparing import Comparison
    from pageimprover.evaluating.trials import LabelledBook
    from pageimprover.training import folders

    base = start or model.BUILT_IN
    if out.resolve() == base.resolve():
        raise click.UsageError("Choose another folder for --out than the model to start from.")
    books, sealed = folders.split(LabelledBook.all_under(labels))
    folders.tune(books, base, out, device)
    for book in sealed:
        spreads = list(book.labels.items())
        both = model.load(base), model.load(out)
        click.echo(
            Comparison.of(
                book.name, spreads, lambda m, s: (pipeline.look_at(m, s[0]), s[1]), *both
            ),
            err=True,
        )
    click.echo(out)


@click.command("train-marks")
@PAGES
@click.option("--stamps", type=FOLDER, required=True, help="Pages with outlined or masked marks.")
@click.option("--figures", type=FOLDER, help="Illustrations, which are not marks.")
@OUT
@click.option("--steps", type=click.IntRange(min=40), default=3500, show_default=True)
@SEED
@click.option("--imagenet", type=FILE, help="ResNet-18 weights, in place of a download.")
@MEASURE
@options.device
def train_marks(
    pages: Path, stamps: Path, figures: Path | None, out: Path, steps: int, seed: int,
    imagenet: Path | None, measure_only: bool, device: str,
) -> None:  # fmt: skip
    """Train the model that proposes marks, and put it to the diacritic veto."""
    from pageimprover.evaluating.marks import examine
    from pageimprover.retouching import proposing
    from pageimprover.training import marks
    from pageimprover.training.batches import Recipe, Steps
    from pageimprover.training.mark_examples import MarkExamples

    if not measure_only:
        drawn = Steps(
            MarkExamples.load(pages, stamps, figures),
            Recipe(steps, seed, 24 if device == "cuda" else 8),
        )
        marks.export_unet(
            marks.train_unet(drawn, out, imagenet, device), drawn, out / proposing.WEIGHTS_FILE
        )
    click.echo(json.dumps(asdict(examine(out, pages, stamps))))
    proposing.load(out)


@click.command("train-figures")
@click.option(
    "--figures", type=FOLDER, required=True, help="Upright illustrations, and boxed pages."
)
@PAGES
@OUT
@click.option("--dinov2", type=FILE, help="DINOv2-small weights, in place of a download.")
@MEASURE
def train_figures(
    figures: Path, pages: Path, out: Path, dinov2: Path | None, measure_only: bool
) -> None:
    """Train the model that finds and orients illustrations."""
    from pageimprover.evaluating.figures import examine
    from pageimprover.training import figures as training

    if not measure_only:
        training.train_figures(figures, pages, out, dinov2)
    click.echo(json.dumps(examine(figures, out)))


@click.command("train-matter")
@click.option(
    "--volumes", type=FOLDER, required=True, help="Files of labelled volumes, as .jsonl.gz."
)
@OUT
@click.option("--leave-out", help="Measure on this source or language, and train on the rest.")
@click.option("--position-only", is_flag=True, help="The baseline that reads no text.")
@MEASURE
def train_matter(
    volumes: Path, out: Path, leave_out: str | None, position_only: bool, measure_only: bool
) -> None:
    """Train the model that tells front, core and back matter."""
    from pageimprover.evaluating.matter import examine
    from pageimprover.matter import bands
    from pageimprover.training import matter
    from pageimprover.training.sources import is_left_out

    def is_unseen(volume: matter.Volume) -> bool:
        return (
            leave_out in (volume.source, volume.language)
            if leave_out
            else is_left_out(volume.name, matter.LEFT_OUT_EVERY)
        )

    every = matter.read_volumes(volumes)
    seen, unseen = [v for v in every if not is_unseen(v)], [v for v in every if is_unseen(v)]
    if not seen or not unseen:
        raise click.UsageError("That leaves no volume to train on, or none to measure on.")
    if not measure_only:
        matter.train_matter(seen, out, reads_text=not position_only)
    click.echo(json.dumps(examine(unseen, bands.load(out))))
