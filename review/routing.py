from django.db.models import QuerySet

from books.models import Book, Spread
from geometry.in_force import Cropped, in_force
from pageimprover.routing import NOT_FOUND, Doubt, doubts_about
from review.models import Policy
from work import items
from work.models import Item, Kind, State


def with_doubts(book: Book) -> list[tuple[Cropped, dict[str, Doubt]]]:
    """Each spread of the book, and the model's doubt about each side that nobody has seen."""
    spreads = in_force(book.spreads.all())
    doubts = doubts_about([cropped.prediction for cropped in spreads])
    return [
        (cropped, {side: found.get(side, NOT_FOUND) for side in cropped.unseen})
        for cropped, found in zip(spreads, doubts, strict=True)
    ]


def route(book: Book, spreads: QuerySet[Spread]) -> None:
    """Make the review queue match the model's doubts about these spreads. Picks are left out."""
    picks = Item.objects.of(book, Kind.CALIBRATION).values("spread")
    concerned = set(spreads.exclude(pk__in=picks).values_list("pk", flat=True))
    budget, wanted = Policy.current().budget, {}
    for cropped, doubts in with_doubts(book):
        always = [cropped.spread.recheck] if cropped.spread.recheck else []
        reasons = {
            side: always + (doubt.reasons if doubt.is_routed(budget) else [])
            for side, doubt in doubts.items()
        }
        if cropped.spread.pk in concerned and any(reasons.values()):
            wanted[cropped.spread.pk] = {side: why for side, why in reasons.items() if why}
    routed = Item.objects.of(book, Kind.REVIEW).filter(state=State.OPEN, automatic=True)
    routed.free().filter(spread__in=spreads).exclude(spread__in=wanted).delete()
    items.ask_for(book, Kind.REVIEW, wanted)
