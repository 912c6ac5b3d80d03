"""Trains the geometry model."""

from pathlib import Path

import click

from pageimprover_site.cli import options
from pageimprover_site.cli.options import FILE, FOLDER, NEW_FOLDER, SEED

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
