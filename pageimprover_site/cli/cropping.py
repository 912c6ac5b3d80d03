import itertools
import json
from collections.abc import Iterable
from pathlib import Path

import click

from pageimprover_site.cli import options


@click.command()
@click.argument("paths", nargs=-1, required=True, type=click.Path(readable=False, path_type=Path))
@click.option("--picks", type=options.FILE, help="A labels file of the operator's crops.")
@click.option("--out", type=options.NEW_FOLDER, help="An empty folder for the finished pages.")
@click.option("--direction", type=options.DIRECTION, help="The reading direction, for --out.")
@click.option("--model", "model_folder", type=options.FOLDER, help="A folder that `train` wrote.")
@click.option("--perspective", is_flag=True, help="Keep all four corners, and correct the view.")
@options.device
def crop(
    paths: tuple[Path, ...],
    picks: Path | None,
    out: Path | None,
    direction: str | None,
    model_folder: Path | None,
    perspective: bool,
    device: str,
) -> None:
    """Crop photographs without a database, printing a JSON line for each.

    A folder, or a TIFF or PDF of many pages, is one book. Any other file given
    by itself is unrelated to the others.
    """
    from pageimprover import labels, model, pipeline

    if out:
        _check_output(out, direction, paths)
    shots = {
        path: pipeline.with_pages_apart(
            options.photographs_in(path)[0] if path.is_dir() else {path.name: path}
        )
        for path in paths
    }
    books = {path for path in paths if path.is_dir() or len(shots[path]) > 1}
    files = [file for path in paths for file in shots[path].values()]
    drawn = labels.match_files(labels.read_labels(picks), files) if picks else {}
    geometry = model.load(model_folder, device)

    batches: list[Iterable[pipeline.Result | pipeline.Failure]]
    cropped = []
    for is_book, group in itertools.groupby(paths, books.__contains__):
        if is_book:
            done = [pipeline.crop_book(geometry, shots[folder], drawn) for folder in group]
            changes = [book.further_pick for book in done if book.further_pick]
            options.mention("The book changes where no pick shows it. Add a pick at", changes)
            batches = [book.results for book in done]
        else:
            batches = [pipeline.crop_unrelated(geometry, [(p.name, p) for p in group], drawn)]
        for result in itertools.chain(*batches):
            if isinstance(result, pipeline.Result):
                result.perspective = perspective
                cropped.append(result)
                remarks = list(result.remarks.values())
            else:
                remarks = [result.error]
            for remark in remarks:
                click.echo(f"{result.name}: {remark}", err=True)
            click.echo(json.dumps(result.to_json()))
    if out and direction:
        pipeline.write_pages(cropped, out, direction)
    if len(cropped) < len(files):
        raise click.exceptions.Exit(1)


def _check_output(out: Path, direction: str | None, paths: tuple[Path, ...]) -> None:
    if not direction:
        raise click.UsageError(options.DIRECTION_NEEDED)
    if sum(path.is_dir() for path in paths) > 1:
        raise click.UsageError("--out takes one book at a time, since it numbers the pages.")
    # Photographs are often named as pages are, and old pages would mix with the new.
    if any(out.glob("[0-9]*.[jJ][pP][gG]")):
        raise click.UsageError(f"{out} already holds numbered pictures. Choose an empty folder.")
