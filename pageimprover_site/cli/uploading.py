from pathlib import Path

import click

from pageimprover.errors import PageImproverError
from pageimprover_site.cli import options


@click.command()
@click.argument("url")
@click.argument("folder", type=click.Path(exists=True, path_type=Path))
@click.option(
    "--token", envvar="PAGEIMPROVER_TOKEN", prompt=True, hide_input=True, show_envvar=True
)
@click.option("--name", help="The book's title or identifier. By default, the folder's name.")
@click.option("--direction", type=options.DIRECTION, help="Which way a new book reads.")
@click.option("--collection", default="", help="The collection for a new book.")
@click.option("--each-subfolder", is_flag=True, help="Make one book of each subfolder.")
@click.option("--add", "adding", is_flag=True, help="Add to a book that has other photographs.")
@click.option("--parallel", type=click.IntRange(1, 16), default=3, show_default=True)
def upload(
    url: str,
    folder: Path,
    token: str,
    name: str | None,
    direction: str | None,
    collection: str,
    each_subfolder: bool,
    adding: bool,
    parallel: int,
) -> None:
    """Send a folder of photographs, a ZIP or a PDF to a server. Run it again to resume."""
    from pageimprover import uploading
    from pageimprover.folders import book_folders, printable

    if name and each_subfolder:
        raise click.UsageError("--each-subfolder names each book after its folder.")
    server, complete = uploading.Server(url, token), True
    sources = [folder.resolve()]
    if each_subfolder:
        sources, loose = book_folders(folder)
        options.mention("Passed over, as being in no book's folder", loose)
    for source in sources:
        title = name or printable(source.name if source.is_dir() else source.stem)
        try:
            files, passed_over = options.photographs_in(source)
        except PageImproverError as error:
            click.echo(error, err=True)
            complete = False
            continue
        named = {printable(key): path for key, path in files.items()}
        try:
            book = uploading.find_or_create_book(server, title, direction or "", collection)
            refusals = list(uploading.send_photographs(server, book, named, parallel, adding))
            if not refusals:
                names = {"passed_over": list(map(printable, passed_over))}
                server.call("POST", f"books/{book['id']}/finish/", json=names)
                click.echo(f"{title}: {len(files)} files, at {url.rstrip('/')}/books/{book['id']}/")
        except uploading.ServerRefusalError as error:
            refusals = [str(error)]
        for refusal in refusals:
            click.echo(f"{title}: {refusal}", err=True)
        complete &= not refusals
    if not complete:
        raise click.exceptions.Exit(1)
