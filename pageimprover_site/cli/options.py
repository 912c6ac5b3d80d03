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


def photographs_in(folder: Path) -> dict[str, Path]:
    """A book's files by name, after saying which files are not part of it."""
    from pageimprover.folders import list_folder

    listing = list_folder(folder)
    if names := listing.passed_over:
        more = f" and {len(names) - SHOWN_NAMES} more" if len(names) > SHOWN_NAMES else ""
        click.echo(f"Passed over: {', '.join(names[:SHOWN_NAMES])}{more}", err=True)
    return {name: folder / name for name in listing.photographs}
