from pathlib import Path
from typing import Any

import click

from pageimprover_site.cli import options


@click.command()
def sample() -> None:
    """Add a sample book."""
    options.open_installation()
    from books.sample import add_sample

    click.echo(add_sample().title)


@click.command()
@click.argument("name")
@click.argument("folder", type=options.FOLDER)
@click.option("--direction", type=options.DIRECTION, help="Which way the book reads.")
@click.option("--collection", help="An existing collection, which may give the direction.")
@click.option("--wait", is_flag=True, help="Also propose the crops.")
@click.option("--language", help="For reading its text: a name or an ISO code.")
@click.option("--identifier", help="Its shelf mark or barcode.")
@click.option("--ppi", type=int, help="The photographs' pixels an inch of page.")
def add(
    name: str,
    folder: Path,
    direction: str | None,
    collection: str | None,
    wait: bool,
    **details: object,
) -> None:
    """Add a book from a folder. Run it again to finish an interrupted copy."""
    book = add_book(name, *options.photographs_in(folder), direction, collection)
    from books.services import change_book

    book = change_book(book, **{key: value for key, value in details.items() if value})
    problems = []
    if wait:
        from pageimprover_site.overview import problems_of
        from pageimprover_site.processing import work_off

        book = work_off(book, "Proposing")
        problems = problems_of(book)
    click.echo(f"{book}: {book.spread_count} photographs")
    for problem in problems:
        click.echo(f"{problem.name}: {problem.cause}", err=True)
    if problems:
        raise click.exceptions.Exit(1)


def add_book(
    name: str,
    files: dict[str, Path],
    passed_over: list[str],
    direction: str | None,
    collection: str | None,
) -> Any:
    options.open_installation()
    from books import folders, services

    chosen = services.find_collection(collection) if collection else None
    if not (direction or (chosen and chosen.direction) or services.books_called(name)):
        raise click.UsageError(options.DIRECTION_NEEDED)
    return folders.add_folder(name, files, passed_over, direction or "", chosen)
