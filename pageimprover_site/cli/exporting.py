from pathlib import Path
from typing import Any

import click

from pageimprover_site.cli import options

FORMATS = (
    "images",
    "pdf",
    "iiif",
    "bagit",
    "hathitrust",
    "ia",
    "crops",
    "text",
    "figures",
    "masks",
)


@click.command()
@click.argument("names", nargs=-1, required=True)
@click.option("--format", "form", type=click.Choice(FORMATS, False), required=True)
@click.option("--out", type=click.Path(path_type=Path), required=True, help="A file or a folder.")
@click.option("--unreviewed", is_flag=True, help="Export a book that is not finished.")
@click.option("--preset", default="", help="The name of saved settings.")
@click.option("--set", "assignments", multiple=True, metavar="NAME=VALUE", help="One setting.")
@click.option("--replace", is_flag=True, help="Write over whatever file is there.")
def export(
    names: tuple[str, ...],
    form: str,
    out: Path,
    unreviewed: bool,
    preset: str,
    assignments: tuple[str, ...],
    replace: bool,
) -> None:
    """Export books. With several, --out is a folder."""
    options.open_installation()
    from books.services import find_book
    from exports import saving
    from pageimprover.errors import PageImproverError

    books, failed = list(map(find_book, names)), False
    settings = _settings(assignments) if assignments else {}
    saving.check_replaceable(out, replace)
    for book in books:
        try:
            made = _make(book, form, unreviewed, preset, settings)
            place = (
                out / f"{book.pk}" if sum(str(other) == str(book) for other in books) > 1 else out
            )
            paths = saving.save_to(made, place, replace, among_others=len(books) > 1)
        except PageImproverError as error:
            click.echo(f"Error: {book}: {error}", err=True)
            failed = True
            continue
        options.mention("Left out as unreadable", made.left_out)
        for note in made.notes:
            click.echo(note, err=True)
        click.echo("\n".join(map(str, paths)))
    if failed:
        raise click.exceptions.Exit(1)


def _settings(assignments: tuple[str, ...]) -> dict[str, Any]:
    from rest_framework.exceptions import ValidationError

    from accounts.api_tools import validated
    from exports.api import Settings
    from pageimprover_site.errors import explain

    pairs = (each.partition("=") for each in assignments)
    try:
        return dict(
            validated(
                Settings,
                {name.strip().lower().replace("-", "_"): value for name, _, value in pairs},
            )
        )
    except ValidationError as error:
        raise click.UsageError(explain(error)[0]) from error


def _make(book: Any, form: str, unreviewed: bool, preset: str, settings: dict[str, Any]) -> Any:
    from books.models import Stage
    from exports.services import request_export
    from pageimprover.errors import PageImproverError
    from pageimprover_site.advance import advance
    from pageimprover_site.overview import problems_of
    from pageimprover_site.processing import work_off
    from review.readiness import what_is_left
    from structure.outlines import read_now
    from structure.steps import FindFigures

    book = advance(book)
    if unreviewed or book.stage in (Stage.ADAPTING, Stage.RETOUCH):
        book = work_off(book, "Cropping")
    if not unreviewed and (left := what_is_left(book)):
        raise PageImproverError(f"It is not finished. {' '.join(left)} Or pass --unreviewed.")
    if form == "figures":
        read_now(book)
        work_off(book, "Reading", [FindFigures])
    made = request_export(book, form, unreviewed, preset, settings)
    work_off(book, "Making pages")
    made.refresh_from_db()
    if not made.ready:
        causes = (f"{problem.name}: {problem.cause}" for problem in problems_of(book))
        raise PageImproverError(" ".join(["The export could not be made.", *causes]))
    return made
