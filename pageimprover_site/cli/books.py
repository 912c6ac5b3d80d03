from pathlib import Path

import click

from pageimprover_site.cli import options


@click.command()
def sample() -> None:
    """Add a sample book."""
    from pageimprover_site.startup import open_installation

    open_installation()
    from books.sample import add_sample

    click.echo(add_sample().title)


@click.command()
@click.argument("name")
@click.argument("folder", type=options.FOLDER)
@click.option("--direction", type=options.DIRECTION, help="Which way the book reads.")
@click.option("--collection", help="An existing collection, which may give the direction.")
@click.option("--wait", is_flag=True, help="Also propose the crops.")
def add(name: str, folder: Path, direction: str | None, collection: str | None, wait: bool) -> None:
    """Add a book from a folder. Run it again to finish an interrupted copy."""
    from pageimprover_site.startup import open_installation

    open_installation()
    from books import folders, services

    chosen = services.find_collection(collection) if collection else None
    if not (direction or (chosen and chosen.direction) or services.books_called(name)):
        raise click.UsageError(options.DIRECTION_NEEDED)
    book = folders.add_folder(name, *options.photographs_in(folder), direction or "", chosen)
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


@click.command()
@click.argument("name")
@click.option("--format", "form", type=click.Choice(["images"], False), required=True)
@click.option("--out", type=click.Path(path_type=Path), required=True, help="A file or a folder.")
@click.option("--unreviewed", is_flag=True, help="Export a book that is not finished.")
def export(name: str, form: str, out: Path, unreviewed: bool) -> None:
    """Export a book's pages in reading order."""
    from pageimprover_site.startup import open_installation

    open_installation()
    from books.models import Stage
    from books.services import find_book
    from exports import archive
    from exports.services import request_export
    from pageimprover_site.advance import advance
    from pageimprover_site.overview import problems_of
    from pageimprover_site.processing import work_off
    from review.readiness import what_is_left

    book = advance(find_book(name))
    path = out / archive.file_name(book) if out.is_dir() else out
    archive.check_replaceable(path)
    if unreviewed or book.stage == Stage.ADAPTING:
        book = work_off(book, "Cropping")
    if not unreviewed and (left := what_is_left(book)):
        reasons = " ".join(left)
        raise click.ClickException(f"{book} is not finished. {reasons} Or pass --unreviewed.")
    made = request_export(book, form, unreviewed)
    work_off(book, "Cutting pages")
    made.refresh_from_db()
    if not made.ready:
        causes = (f"{problem.name}: {problem.cause}" for problem in problems_of(book))
        raise click.ClickException(" ".join(["The pages could not all be cut.", *causes]))
    archive.save_to(made, path)
    options.mention("Left out as unreadable", made.left_out)
    click.echo(path)
