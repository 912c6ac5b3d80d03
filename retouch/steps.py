import functools

from django.utils.translation import gettext as _

from books import pictures
from books.changes import GPU
from books.models import Book
from geometry.in_force import in_force
from pageimprover.retouching import proposing
from retouch.masks import current_marks
from retouch.models import Marks
from work import items
from work.models import Item, Kind
from work.steps import Step


def queue_due(book: Book) -> bool:
    """Look for marks, and ask people about them. True while either is under way."""
    asked = Item.objects.of(book, Kind.RETOUCH)
    if not book.retouch:
        asked.unfinished().delete()
        book.jobs.filter(kind=ProposeMarks.kind).delete()
        return False
    spreads = book.spreads.filter(excluded=False, proposal__isnull=False)
    ProposeMarks.queue(
        book,
        spreads.exclude(pk__in=current_marks(book).values("spread")).values_list("pk", flat=True),
    )
    undecided = (
        current_marks(book)
        .exclude(patches=[])
        .filter(revisions=None)
        .exclude(spread__in=asked.values("spread"))
    )
    why = [_("The model sees marks here. Say which of them to remove.")]
    if wanted := {
        each.spread.pk: dict.fromkeys(each.sides, why)
        for each in in_force(spreads.filter(marks__in=undecided))
        if each.sides
    }:
        items.ask_for(book, Kind.RETOUCH, wanted, automatic=False)
    return ProposeMarks.is_pending(book) or asked.unfinished().exists()


class ProposeMarks(Step[Marks | None]):
    kind, batch_size, cost, lane, feeds_another = "marks", 12, 4, GPU, True

    def __init__(self, book: Book, subjects: list[int]) -> None:
        spreads = in_force(book.spreads.filter(pk__in=subjects).select_related("master"))
        self.spreads, self.model = {each.spread.pk: each for each in spreads}, proposing.load()

    def compute(self, subject: int) -> Marks | None:
        if not (cropped := self.spreads.get(subject)):
            return None
        spread = cropped.spread
        patches = self.model.propose_on(
            functools.partial(pictures.read_master, spread), cropped.crops.values()
        )
        unturned = [patch.turned(spread.size, -spread.turn).to_json() for patch in patches]
        return Marks(
            spread=spread,
            master_id=spread.master_id,
            model_digest=self.model.digest,
            patches=unturned,
        )

    def save(self, subject: int, result: Marks | None) -> None:
        Marks.objects.bulk_create([result] if result else [], ignore_conflicts=True)
