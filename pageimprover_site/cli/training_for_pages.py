"""Trains the three models that work on finished pages."""

import json
from dataclasses import asdict, replace
from pathlib import Path

import click

from pageimprover_site.cli import options
from pageimprover_site.cli.options import FILE, FOLDER, NEW_FOLDER, SEED

OUT = click.option("--out", type=NEW_FOLDER, required=True, help="Takes the model.")
PAGES = click.option("--pages", type=FOLDER, required=True, help="Clean single pages.")
MEASURE = click.option("--measure-only", is_flag=True, help="Measure the model that is in --out.")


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
    from pageimprover.training.export import write_quantised
    from pageimprover.training.mark_examples import MarkExamples

    if not measure_only:
        drawn = Steps(
            MarkExamples.load(pages, stamps, figures),
            Recipe(steps, seed, 24 if device == "cuda" else 8),
        )
        write_quantised(
            marks.train_unet(drawn, out, imagenet, device), drawn, out / proposing.WEIGHTS_FILE
        )
    click.echo(json.dumps(asdict(examine(out, pages, stamps))))
    proposing.load(out)


@click.command("train-figures")
@click.option(
    "--figures", type=FOLDER, required=True, help="Upright illustrations, and boxed pages."
)
@PAGES
@click.option("--drawings", type=FOLDER, help="More upright pictures, such as clip art.")
@click.option("--fonts", type=FOLDER, help="Latin typefaces, from which lettering is drawn.")
@OUT
@click.option("--dinov2", type=FILE, help="DINOv2-small weights, in place of a download.")
@MEASURE
def train_figures(
    figures: Path,
    pages: Path,
    drawings: Path | None,
    fonts: Path | None,
    out: Path,
    dinov2: Path | None,
    measure_only: bool,
) -> None:
    """Train the model that finds and orients illustrations."""
    from pageimprover.evaluating.figures import examine
    from pageimprover.training import figures as training
    from pageimprover.training.figure_examples import FigureExamples

    if not measure_only:
        if not drawings or not fonts:
            raise click.UsageError("Training needs --drawings and --fonts.")
        training.train_figures(FigureExamples.load(figures, pages), drawings, fonts, out, dinov2)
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
    if position_only:
        every = [replace(volume, texts=["page"] * len(volume.texts)) for volume in every]
    seen, unseen = [v for v in every if not is_unseen(v)], [v for v in every if is_unseen(v)]
    if not seen or not unseen:
        raise click.UsageError("That leaves no volume to train on, or none to measure on.")
    if not measure_only:
        matter.train_matter(seen, out)
    click.echo(json.dumps(examine(unseen, bands.load(out))))
