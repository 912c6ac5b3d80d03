"""Parameter types and messages that several commands share."""

from pathlib import Path

import click

FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
NEW_FOLDER = click.Path(file_okay=False, path_type=Path)
DIRECTION = click.Choice(["ltr", "rtl"], case_sensitive=False)
DIRECTION_NEEDED = (
    "Say which way the book reads: --direction ltr (as English does) "
    "or --direction rtl (as Urdu, Arabic and Hebrew do)."
)
SHOWN_NAMES = 5

SEED = click.option("--seed", type=click.IntRange(min=0), default=0, show_default=True)
device = click.option(
    "--device",
    type=click.Choice(["cpu", "cuda"], case_sensitive=False),
    default="cpu",
    show_default=True,
    help="Where the network runs.",
)


def open_installation() -> None:
    """Django is imported only now, so that `--help` is quick."""
    from pageimprover_site import startup

    startup.open_installation()


def photographs_in(folder: Path) -> tuple[dict[str, Path], list[str]]:
    """A book's files by name, and the names of the files that are not part of it."""
    from pageimprover.folders import list_folder

    if folder.is_file():
        return {folder.name: folder}, []
    listing = list_folder(folder)
    mention("Passed over", listing.passed_over)
    return {name: folder / name for name in listing.photographs}, listing.passed_over


def mention(label: str, names: list[str]) -> None:
    if names:
        more = f" and {len(names) - SHOWN_NAMES} more" if len(names) > SHOWN_NAMES else ""
        click.echo(f"{label}: {', '.join(names[:SHOWN_NAMES])}{more}", err=True)
