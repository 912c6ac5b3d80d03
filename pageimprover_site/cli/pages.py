"""Commands that work on finished pages, with no database."""

import json
from pathlib import Path

import click

from pageimprover_site.cli import options

MODEL = click.option("--model", "folder", type=options.FOLDER, help="Another model's folder.")
NEW_FILE = click.Path(dir_okay=False, path_type=Path)


@click.command()
@click.argument("page", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    required=True,
    help="PNG, TIFF or JP2 keep every other pixel.",
)
@click.option("--mask", type=options.FILE, help="Remove what is white here, and propose nothing.")
@click.option("--mask-out", type=NEW_FILE, help="Write the mask that was used.")
@MODEL
def retouch(
    page: Path, out: Path, mask: Path | None, mask_out: Path | None, folder: Path | None
) -> None:
    """Remove the stamps and stains from one page, or from a folder of pages into another."""
    from pageimprover.retouching.files import retouch_file, retouch_files

    if page.is_dir():
        if mask or mask_out:
            raise click.UsageError("A mask belongs to one page, not to a folder.")
        failures = retouch_files(options.photographs_in(page)[0], out, folder)
        for failure in failures:
            click.echo(failure, err=True)
        raise click.exceptions.Exit(bool(failures))

    given = [path.resolve() for path in (page, mask, out, mask_out) if path]
    if len(set(given)) < len(given) or any(
        p and p.exists() and p.samefile(page) for p in (out, mask_out)
    ):
        raise click.UsageError("Give each file a name of its own. The page is never written over.")
    retouch_file(page, out, mask, mask_out, folder)


@click.command()
@click.argument("images", nargs=-1, required=True, type=click.Path(path_type=Path))
@MODEL
def orient(images: tuple[Path, ...], folder: Path | None) -> None:
    """Print the turn that brings each illustration upright, as a JSON line."""
    from pageimprover import photographs
    from pageimprover.errors import UnreadablePhotographError
    from pageimprover.figures import orientation
    from pageimprover.parallel import map_in_order

    orienter, failed = orientation.load(folder), False

    def describe(path: Path) -> dict[str, object]:
        try:
            turn, confidence = orienter.orient(photographs.read_working_copy(path).pixels)
        except (UnreadablePhotographError, OSError) as error:
            return {"file": path.name, "error": str(error)}
        return {
            "file": path.name,
            "correction": orientation.CORRECTIONS[turn],
            "confidence": round(confidence, 4),
        }

    for line in map_in_order(describe, images):
        click.echo(json.dumps(line))
        failed |= "error" in line
    if failed:
        raise click.exceptions.Exit(1)


@click.command()
@click.argument("pages", metavar="FOLDER", type=options.FOLDER)
@MODEL
def matter(pages: Path, folder: Path | None) -> None:
    """Label each page's .txt file as front, core or back matter, in natural order."""
    from pageimprover.matter import bands
    from pageimprover.ordering import natural_key
    from pageimprover.text.decoding import decode_text

    names = [
        p.name
        for p in pages.iterdir()
        if p.suffix.lower() == ".txt" and p.is_file() and p.name[0] != "."
    ]
    if not names:
        raise click.ClickException(f"{pages} holds no .txt files.")
    names.sort(key=natural_key)
    found = bands.find_bands(
        [decode_text((pages / name).read_bytes()) for name in names], bands.load(folder)
    )
    for index, name in enumerate(names):
        click.echo(
            json.dumps(
                {"file": name, "label": found.part_of(index), "confidence": found.confidence}
            )
        )
