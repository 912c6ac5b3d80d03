import json
from pathlib import Path
from typing import Any

import click

from pageimprover_site.cli import options

COLLECTION = click.option("--collection", required=True)
BUILT_IN = "built-in"


@click.group(invoke_without_command=True)
@click.pass_context
def model(context: click.Context) -> None:
    """List the geometry models as JSON lines, or add, compare or activate one."""
    options.open_installation()
    if context.invoked_subcommand:
        return
    from learning.services import overview
    from pageimprover import model as library

    found, contract = overview(), json.loads((library.BUILT_IN / "contract.json").read_bytes())
    shipped = {
        "id": None,
        "name": BUILT_IN,
        "digest": library.load().digest,
        "origin": "PageImprover",
        "contract": contract,
    }
    for each in (shipped, *found["models"]):
        active_for = [c["name"] for c in found["collections"] if c["active"] == each["id"]]
        click.echo(json.dumps({**each, "active_for": active_for}, default=str))


@model.command()
@click.argument("folder", type=options.FOLDER)
@click.option("--name", help="By default, the folder's.")
def add(folder: Path, name: str | None) -> None:
    """Register a folder that `train` wrote."""
    from geometry import registry
    from pageimprover.network.contract import read_verified

    read_verified(folder)
    click.echo(
        registry.register(
            registry.store(folder, name or folder.resolve().name, "Added from a folder.")
        ).digest
    )


@model.command()
@click.argument("name")
@COLLECTION
def compare(name: str, collection: str) -> None:
    """Compare a model with the active one, on each of a collection's sealed books."""
    from books.services import find_collection
    from learning import services

    if not (candidate := _find(name)):
        raise click.UsageError("Name a registered model.")
    _finish_trials(candidate, services.start_trials(candidate, find_collection(collection)))


@model.command()
@click.argument("name")
@COLLECTION
def activate(name: str, collection: str) -> None:
    """Crop a collection's new books with this model. NAME may be the start of its digest."""
    from books.services import find_collection
    from geometry import activations

    activations.activate(find_collection(collection), _find(name))


@model.command()
@COLLECTION
def back(collection: str) -> None:
    """Return a collection to the model that it had before."""
    from books.services import find_collection
    from geometry import activations

    activations.go_back(chosen := find_collection(collection))
    click.echo(activations.active_for(chosen) or BUILT_IN)


def train_for(name: str) -> None:
    options.open_installation()
    from books.services import find_collection
    from geometry.models import RegisteredModel
    from learning import services
    from learning.models import Training
    from pageimprover_site.overview import problems_of
    from pageimprover_site.processing import LEARNING, work_off

    training = services.start_training(collection := find_collection(name))
    work_off(training.host, "Training", LEARNING)
    if Training.objects.filter(pk=training.pk).exists():
        raise click.ClickException(
            " ".join(problem.cause for problem in problems_of(training.host))
        )
    candidate = RegisteredModel.objects.filter(name__startswith=collection.name[:180]).latest("pk")
    _finish_trials(candidate, services.split(collection)[1])
    click.echo(candidate.digest)


def _finish_trials(candidate: Any, books: list[int]) -> None:
    from books.models import Book
    from pageimprover.evaluating.comparing import Comparison
    from pageimprover_site.processing import LEARNING, work_off

    for book in Book.objects.filter(pk__in=books):
        work_off(book, "Comparing", LEARNING)
        for trial in candidate.trials.filter(book=book):
            click.echo(
                Comparison(**trial.outcome) if trial.outcome else f"{book} could not be compared."
            )


def _find(name: str) -> Any:
    from geometry.models import RegisteredModel

    if name.casefold() == BUILT_IN:
        return None
    found = [
        m
        for m in RegisteredModel.objects.all()
        if m.name.casefold() == name.casefold() or m.digest.startswith(name.lower())
    ]
    if len(found) != 1:
        raise click.UsageError(
            f'{len(found)} models answer to "{name}". `pageimprover model` lists them.'
        )
    return found[0]
