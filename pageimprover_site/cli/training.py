from pathlib import Path

import click

from pageimprover_site.cli.options import FILE, FOLDER, NEW_FOLDER


@click.command()
@click.option("--pages", type=FOLDER, required=True, help="Single pages to render spreads from.")
@click.option("--spreads", type=FOLDER, required=True, help="Folders of spreads with labels.json.")
@click.option("--out", type=NEW_FOLDER, required=True, help="Takes the checkpoint and the models.")
@click.option("--steps", type=click.IntRange(min=40), default=6500, show_default=True)
@click.option("--seed", type=click.IntRange(min=0), default=0, show_default=True)
@click.option(
    "--imagenet",
    type=FILE,
    help="ResNet-34 weights as safetensors. Without this they come from Hugging Face.",
)
def train(
    pages: Path, spreads: Path, out: Path, steps: int, seed: int, imagenet: Path | None
) -> None:
    """Train a geometry model. Run it again to resume."""
    from pageimprover.training.loop import Recipe
    from pageimprover.training.run import train_model

    for folder in train_model(pages, spreads, out, Recipe(steps, seed), imagenet):
        click.echo(folder)
