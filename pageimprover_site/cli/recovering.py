import json
from pathlib import Path

import click

from pageimprover_site.cli import options

SOURCE = click.Path(exists=True, path_type=Path)


@click.command()
@click.argument("photos", type=SOURCE)
@click.argument("finished", type=SOURCE)
@click.option(
    "--out", type=click.Path(dir_okay=False, path_type=Path), required=True, help="The labels file."
)
@click.option("--add", "title", help="Also add the book to the application, under this title.")
@click.option("--direction", type=options.DIRECTION, help="Which way the book reads, for --add.")
@click.option("--collection", help="An existing collection, for --add.")
def recover(
    photos: Path,
    finished: Path,
    out: Path,
    title: str | None,
    direction: str | None,
    collection: str | None,
) -> None:
    """Find where finished pages were cut from their photographs. Run it again to resume."""
    from pageimprover import pipeline
    from pageimprover.recovering.recovery import Recovery, labels_of
    from pageimprover.recovering.report import write_report

    # A folder whose name starts with a dot is no part of the book, should this lie beside it.
    work = out.with_name(f".{out.stem}-recovery")
    if out.exists() and out.stat().st_size and not work.exists():
        raise click.UsageError(
            f"{out} exists, and was not written by this command. Choose another name."
        )
    files, passed_over = options.photographs_in(photos)
    shots, pages = map(pipeline.with_pages_apart, (files, options.photographs_in(finished)[0]))
    if title:
        from pageimprover_site.cli.books import add_book

        book = add_book(title, files, passed_over, direction, collection)
    recovery = Recovery(shots, work / "cache")
    outcomes = recovery.find(pages)
    out.write_text(json.dumps(labels := labels_of(outcomes)) + "\n")
    for name, error in recovery.unreadable.items():
        click.echo(f"{name}: {error}", err=True)
    for each in outcomes:
        found = (
            {"reason": each.reason}
            if each.reason
            else {"photograph": each.photograph, "side": each.side}
        )
        click.echo(json.dumps({"file": each.page, **found}))
    click.echo(
        f"Recovered {sum(map(len, labels.values()))} of {len(pages)} pages. "
        f"See {write_report(work, shots, outcomes)}",
        err=True,
    )
    if title:
        from pageimprover_site.processing import work_off
        from pageimprover_site.recovered import adopt

        click.echo(
            f"{book}: spreads given their crops: {adopt(work_off(book, 'Proposing'), labels)}",
            err=True,
        )
        work_off(book, "Calibrating")
