from django.db.models import QuerySet

from books.models import Book, Spread
from geometry.in_force import in_force
from pageimprover.routing import reasons_to_review
from work import items
from work.models import Item, Kind, State


def route(book: Book, spreads: QuerySet[Spread]) -> None:
    """Make the review queue match the model's doubts about these spreads. Picks are left out."""
    picks = Item.objects.of(book, Kind.CALIBRATION).values("spread")
    wanted = {}
    for cropped in in_force(spreads.exclude(pk__in=picks)):
        always = [cropped.spread.recheck] if cropped.spread.recheck else []
        reasons = {s: always + reasons_to_review(cropped.prediction, s) for s in cropped.unseen}
        if doubts := {side: why for side, why in reasons.items() if why}:
            wanted[cropped.spread.pk] = doubts
    routed = Item.objects.of(book, Kind.REVIEW).filter(state=State.OPEN, automatic=True)
    routed.free().filter(spread__in=spreads).exclude(spread__in=wanted).delete()
    items.ask_for(book, Kind.REVIEW, wanted)
