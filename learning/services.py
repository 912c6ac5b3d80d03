"""Training on a collection's own crops, and trying a model on its sealed books."""

from typing import Any

from django.db import transaction
from django.db.models import Exists, OuterRef
from django.utils.translation import gettext as _

from books import changes
from books.errors import ConflictError
from books.models import Collection
from geometry.activations import active_for
from geometry.models import Edit, RegisteredModel
from learning.models import Sealing, Training, Trial
from pageimprover.training.splits import ROUNDS, seal


def split(collection: Collection) -> tuple[list[int], list[int]]:
    """Of the books that people have cropped: those to train on, and the sealed ones."""
    cropped = Exists(Edit.objects.filter(spread__book=OuterRef("pk")).exclude(seen={}))
    books = list(collection.books.filter(cropped).order_by("pk").values_list("pk", flat=True))
    sealed = seal(dict(Sealing.objects.filter(book__in=books).values_list("book", "sealed")), books)
    Sealing.objects.bulk_create(
        (Sealing(book_id=pk, sealed=sealed[pk]) for pk in books), ignore_conflicts=True
    )
    return [pk for pk in books if not sealed[pk]], [pk for pk in books if sealed[pk]]


@transaction.atomic
def start_training(collection: Collection) -> Training:
    """A run that is under way goes on."""
    books, sealed = split(collection)
    if not books or not sealed:
        raise ConflictError(
            _("Training needs two cropped books: one to learn from, and one to check on.")
        )
    changes.lock(books[0])
    Training.objects.filter(collection=collection).exclude(host__in=books).delete()
    training = Training.objects.get_or_create(
        collection=collection, defaults={"host_id": books[0], "books": books}
    )[0]
    changes.mark_changed(training.host_id)
    return training


@transaction.atomic
def start_trials(candidate: RegisteredModel, collection: Collection) -> list[int]:
    """Gives the books that it is tried on."""
    if not (sealed := split(collection)[1]):
        raise ConflictError(
            _("%s has no sealed book yet. The second that people crop will be one.") % collection
        )
    for book in sealed:
        changes.lock(book)
        candidate.trials.filter(book=book).delete()
        candidate.trials.create(book_id=book, active=active_for(collection))
        changes.mark_changed(book)
    return sealed


def overview() -> dict[str, Any]:
    trials = list(Trial.objects.filter(book__binned_at=None).select_related("book", "active"))
    rounds = dict(Training.objects.values_list("collection", "rounds"))
    return {
        "models": [
            {
                **{
                    name: getattr(each, name)
                    for name in ("id", "name", "digest", "origin", "contract", "created_at")
                },
                "trials": [
                    {
                        "book": str(t.book),
                        "against": str(t.active or _("Built in")),
                        "outcome": t.outcome,
                    }
                    for t in trials
                    if t.candidate_id == each.pk
                ],
            }
            for each in RegisteredModel.objects.all()
        ],
        "collections": [
            {
                "id": each.pk,
                "name": each.name,
                "active": (active := active_for(each)) and active.pk,
                "active_name": str(active or _("Built in")),
                "can_go_back": each.activations.exists(),
                "training": rounds[each.pk] / ROUNDS if each.pk in rounds else None,
            }
            for each in Collection.objects.all()
        ],
    }
