from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any

from books import order, pictures
from books.changes import GPU
from books.models import Book, Spread
from geometry import registry
from geometry.models import Measures, Proposal
from pageimprover.calibrating.picks import Candidate
from pageimprover.captures import Capture
from pageimprover.errors import SeveralPagesError, UnreadablePhotographError
from pageimprover.limits import MOST_SPREADS
from pageimprover.photographs import Photograph
from work.models import Worker
from work.steps import Step


@dataclass(frozen=True)
class Outcome:
    facts: dict[str, Any]
    """What was learned about the spread itself."""
    rows: Sequence[Proposal | Measures] = ()
    page_count: int = 1


class Decode(Step[Outcome]):
    """Makes working copies ahead of a GPU worker. Without one, proposing does that on its way."""

    kind, batch_size, feeds_another = "decode", 32, True

    def __init__(self, book: Book, subjects: list[int]) -> None:
        self.spreads = book.spreads.select_related("master").in_bulk(subjects)

    def compute(self, subject: int) -> Outcome:
        spread = self.spreads[subject]
        try:
            copy = (
                pictures.working_copy(spread)
                if spread.width
                else pictures.make_working_copy(spread)
            )
        except SeveralPagesError as error:
            return Outcome({}, page_count=error.count)
        except UnreadablePhotographError as error:
            return Outcome({"error": str(error)})
        facts = {"width": copy.size[0], "height": copy.size[1], "captured_at": copy.captured_at}
        return Outcome({} if spread.width else facts, self.rows_for(spread, copy))

    def rows_for(self, spread: Spread, copy: Photograph) -> Sequence[Proposal | Measures]:
        return ()

    def save(self, subject: int, result: Outcome) -> None:
        spreads = Spread.objects.filter(pk=subject)
        spreads.update(**result.facts)
        for row in result.rows:
            row.save()
        if result.page_count > 1:
            spread = spreads.select_related("book").get()
            if spread.book.spread_count + result.page_count - 1 > MOST_SPREADS:
                spreads.update(error=f"Its pages would take the book past {MOST_SPREADS} spreads.")
            else:
                order.split_into_pages(spread, result.page_count)


class Propose(Decode):
    kind, lane, feeds_another = "propose", GPU, False

    @classmethod
    def queue_due(cls, book: Book) -> bool:
        """True while there are photographs to read."""
        if book.spread_count:
            registry.pin(book)
        reading = book.jobs.filter(kind__in=(cls.kind, Decode.kind))
        unread = book.spreads.filter(proposal=None, error="").exclude(
            pk__in=reading.values("subject")
        )
        if Worker.objects.alive().filter(lane=GPU).exists():
            Decode.queue(book, unread.filter(width=0).values_list("pk", flat=True))
        cls.queue(book, unread.values_list("pk", flat=True))
        return reading.filter(failed=False).exists()

    def __init__(self, book: Book, subjects: list[int]) -> None:
        super().__init__(book, subjects)
        self.model = registry.model_for(book)

    def rows_for(self, spread: Spread, copy: Photograph) -> Sequence[Proposal | Measures]:
        look = self.model.look(copy, partial(pictures.read_master, spread))
        prediction, candidate = look.proposal, Candidate.measure(look.view, look.leaves)
        proposal = Proposal(
            spread_id=spread.pk,
            master_id=spread.master_id,
            model_digest=self.model.digest,
            proposed=prediction.to_json(),
            ink=candidate.ink,
            traits=candidate.traits,
        )
        capture = Capture.measure(copy, list(prediction.crops.values()))
        return proposal, Measures(spread_id=spread.pk, **asdict(capture))
