"""Which model a collection's new books begin with."""

from django.utils.translation import gettext as _

from books.models import Collection
from geometry.models import RegisteredModel
from pageimprover.errors import PageImproverError


def active_for(collection: Collection | None) -> RegisteredModel | None:
    latest = collection.activations.last() if collection else None
    return latest.model if latest else None


def activate(collection: Collection, registered: RegisteredModel | None) -> None:
    if registered != active_for(collection):
        collection.activations.create(model=registered)


def go_back(collection: Collection) -> None:
    if not (latest := collection.activations.last()):
        raise PageImproverError(_("%s has only ever used the built-in model.") % collection)
    latest.delete()
