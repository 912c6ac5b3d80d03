"""Installs other models. Nothing else in the product uses the network."""

import json
import re
import shutil
import tempfile
from pathlib import Path

import click

from pageimprover_site.cli import options

MOST_SCORED = 40
MATTER_FILES = ["*.json", "*.py", "*.txt", "*.safetensors", "*.bin"]


@click.group()
def fetch() -> None:
    """Install a published model, or one that you trained."""


@fetch.command()
@click.argument("source")
@click.option(
    "--labels", type=options.FOLDER, required=True, help="Labelled spreads to score it on."
)
@click.option("--sha256", help="The file's digest, if it is not the published ibteda.pt.")
@click.option("--name", help="By default, the file's.")
def model(source: str, labels: Path, sha256: str | None, name: str | None) -> None:
    """Register a TorchScript geometry model, from a file or a URL. It can run any code."""
    options.open_installation()
    from geometry import registry
    from pageimprover import photographs, pipeline
    from pageimprover.evaluating.trials import LabelledBook
    from pageimprover.hub import copy_from
    from pageimprover.network.contract import CONTRACT_FILE, SCRIPT_FILE
    from pageimprover.published import geometry

    every = [pair for book in LabelledBook.all_under(labels) for pair in book.labels.items()]
    spreads = [
        (photographs.read_working_copy(*pipeline.locate(path)), drawn)
        for path, drawn in every[:: 1 + len(every) // MOST_SCORED]
    ]
    file_name = source.partition("?")[0].rstrip("/").rpartition("/")[2]
    with tempfile.TemporaryDirectory() as scratch:
        copy_from(source, path := Path(scratch, SCRIPT_FILE))
        contract = geometry.contract_for(path, sha256 or geometry.SHA256, spreads)
        Path(scratch, CONTRACT_FILE).write_text(json.dumps(contract))
        registry.register(
            registry.store(Path(scratch), name or file_name, f"TorchScript, from {file_name}.")
        )
    click.echo(json.dumps(contract))


@fetch.command()
@click.argument("folder", type=options.FOLDER, required=False)
def orientation(folder: Path | None) -> None:
    """Install the published orientation model, or the model in FOLDER."""
    from pageimprover import hub, installed
    from pageimprover.figures import orientation, tokens
    from pageimprover.published.orientation import REPOSITORY

    folder = folder or hub.download(REPOSITORY, f"weights/{orientation.PUBLISHED_FILE}").parent
    folder = folder / "weights" if (folder / "weights").is_dir() else folder
    orientation.load(folder)
    files = (folder / name for name in (orientation.PUBLISHED_FILE, *tokens.FILES))
    click.echo(installed.install("orientation", filter(Path.exists, files)))


@fetch.command()
@click.argument("folder", type=options.FOLDER, required=False)
@click.option("--revision", help="The repository's commit, as 40 hexadecimal digits.")
@click.option(
    "--agree-to-code", metavar="DIGEST", help="Agree to run the code that has this digest."
)
def matter(folder: Path | None, revision: str | None, agree_to_code: str | None) -> None:
    """Install the published page classifier, or the model in FOLDER."""
    from pageimprover import hub, installed
    from pageimprover.matter import bands
    from pageimprover.published import matter

    if not folder and not re.fullmatch("[0-9a-f]{40}", revision or ""):
        raise click.UsageError(f"{matter.REPOSITORY} holds code, so pin it with --revision COMMIT.")
    folder = folder or hub.download_folder(matter.REPOSITORY, revision or "", MATTER_FILES)
    with tempfile.TemporaryDirectory() as scratch:
        for path in (p for pattern in [*MATTER_FILES, *bands.FILES] for p in folder.glob(pattern)):
            shutil.copyfile(path, Path(scratch, path.name))
        if Path(scratch, "config.json").exists():
            if agree_to_code != (digest := matter.code_digest(Path(scratch))):
                raise click.ClickException(
                    f"This model runs the Python files in {folder}. Read them, and if you trust "
                    f"them, run this again with --agree-to-code {digest}"
                )
            Path(scratch, matter.AGREED_FILE).write_text(digest)
        bands.load(Path(scratch))(["Chapter I"])
        click.echo(installed.install("matter", Path(scratch).iterdir()))


@fetch.command()
@click.argument("folder", type=options.FOLDER)
def marks(folder: Path) -> None:
    """Install a model that `train-marks` wrote, if it passed the diacritic veto."""
    from pageimprover import installed
    from pageimprover.retouching import proposing

    proposing.load(folder)
    click.echo(
        installed.install("marks", [folder / proposing.WEIGHTS_FILE, folder / proposing.VETO_FILE])
    )


@fetch.command("built-in")
@click.argument("kind", type=click.Choice(["marks", "orientation", "matter"]))
def built_in(kind: str) -> None:
    """Go back to the built-in model."""
    from pageimprover import installed

    installed.remove(kind)
