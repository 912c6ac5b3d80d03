"""The spreads on which a person calibrates a book."""

import hashlib
import json

from django.utils.translation import gettext as _

from books.models import Book
from geometry.in_force import Cropped, in_force
from pageimprover.calibrating.picks import PICK_COUNT, Candidate, suggest
from pageimprover.predictions import SIDES_OF_KIND
from work import items
from work.models import Item, Kind, State


def choose(book: Book) -> None:
    """Ask for picks. A book that has grown since it was calibrated is topped up to five."""
    chosen = set(Item.objects.of(book, Kind.CALIBRATION).values_list("spread", flat=True))
    if len(chosen) >= PICK_COUNT:
        return
    spreads = in_force(book.spreads.all())
    candidates = [Candidate(cropped.layout, cropped.proposal.ink) for cropped in spreads]
    further = [spreads[i] for i in suggest(candidates) if spreads[i].spread.pk not in chosen]
    further = further[len(chosen) - PICK_COUNT :]
    why = [_("The rest of the book will be cropped the way that you crop this page.")]
    wanted = {pick.spread.pk: dict.fromkeys(pick.sides, why) for pick in further}
    revisions = {pick.spread.pk: pick.revision for pick in further}
    items.ask_for(book, Kind.CALIBRATION, wanted, revisions)


def are_waiting(book: Book) -> bool:
    """A pick that needs a reshoot holds up nothing: the book learns from the others."""
    picks = Item.objects.of(book, Kind.CALIBRATION)
    return picks.filter(state__in=(State.OPEN, State.ESCALATED)).exists()


def drawn(book: Book) -> list[Cropped]:
    """The finished picks that have something to teach."""
    done = Item.objects.of(book, Kind.CALIBRATION).filter(state=State.DONE).values("spread")
    spreads = book.spreads.filter(pk__in=done).select_related("master")
    return [pick for pick in in_force(spreads) if pick.layout in SIDES_OF_KIND and not pick.unseen]


def key_of(picks: list[Cropped], model_digest: str) -> str:
    content = [model_digest, *((pick.spread.picture, pick.drawn) for pick in picks)]
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()
