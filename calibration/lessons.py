"""What a book learns from besides its picks: corrections made in review, and its rig."""

from django.db.models import Min, QuerySet

from books import storage
from books.models import Book, Spread
from calibration.models import Calibration
from geometry import registry
from geometry.in_force import Cropped, in_force
from geometry.models import Action
from pageimprover.calibrating.lesson import Lesson
from pageimprover.model import GeometryModel
from pageimprover.predictions import SIDES_OF_KIND
from work.models import Item, Kind

CORRECTIONS_A_ROUND, MOST_ROUNDS = 10, 5
MOST_CORRECTIONS_USED = 15


def rounds_earned(book: Book) -> int:
    return min(_corrected(book).count() // CORRECTIONS_A_ROUND, MOST_ROUNDS)


def corrections(book: Book, rounds: int) -> list[Cropped]:
    """A fixed number, spread over all the rounds, so that each round takes the same time."""
    earned = list(_corrected(book).values_list("pk", flat=True)[: rounds * CORRECTIONS_A_ROUND])
    used = earned[:: -(1 + (len(earned) - 1) // MOST_CORRECTIONS_USED)] if earned else []
    spreads = in_force(book.spreads.filter(pk__in=used).select_related("master"))
    return [each for each in spreads if each.drawn and each.layout in SIDES_OF_KIND]


def teacher_of(book: Book) -> Calibration | None:
    """The calibration of the latest other book from the same rig."""
    if not (book.collection and book.collection.rig_picks):
        return None
    others = Calibration.objects.filter(book__collection=book.collection, book__binned_at=None)
    fitting = others.filter(model_digest=registry.digest_for(book)).exclude(book=book)
    return fitting.order_by("book").last()


def load(learned: Calibration, model: GeometryModel) -> Lesson:
    decoder = model.decoder_from(storage.read(learned.decoder.name or ""))
    return Lesson.from_json(decoder, learned.lesson)


def _corrected(book: Book) -> QuerySet[Spread]:
    """In the order in which they were first corrected."""
    picks = Item.objects.of(book, Kind.CALIBRATION).values("spread")
    corrected = book.spreads.filter(edits__action=Action.CORRECT).exclude(pk__in=picks)
    return corrected.annotate(first=Min("edits")).order_by("first")
