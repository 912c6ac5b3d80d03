from dataclasses import asdict, dataclass
from typing import Any

from books import order, pictures
from books.models import Book, Spread
from geometry.models import Measures, Proposal
from pageimprover import model
from pageimprover.calibrating.picks import Candidate
from pageimprover.captures import Capture
from pageimprover.errors import SeveralPagesError, UnreadablePhotographError
from pageimprover.limits import MOST_SPREADS
from work.steps import Step


@dataclass(frozen=True)
class Outcome:
    facts: dict[str, Any]
    """What was learned about the spread itself."""
    rows: tuple[Proposal, Measures] | None = None
    page_count: int = 1


class Propose(Step[Outcome]):
    kind, priority, batch_size = "propose", 0, 32

    @classmethod
    def queue_due(cls, book: Book) -> None:
        unread = book.spreads.filter(proposal=None, error="")
        cls.queue(book, unread.values_list("pk", flat=True))

    def __init__(self, book: Book, subjects: list[int]) -> None:
        self.spreads = book.spreads.select_related("master").in_bulk(subjects)
        self.model = model.load()

    def compute(self, subject: int) -> Outcome:
        spread = self.spreads[subject]
        try:
            copy = pictures.make_working_copy(spread)
        except SeveralPagesError as error:
            return Outcome({}, page_count=error.count)
        except UnreadablePhotographError as error:
            return Outcome({"error": str(error)})
        prediction = self.model.predict(copy)
        proposal = Proposal(
            spread_id=subject,
            master_id=spread.master_id,
            model_digest=self.model.digest,
            proposed=prediction.to_json(),
            ink=Candidate.measure(copy, prediction).ink,
        )
        capture = Capture.measure(copy, list(prediction.crops.values()))
        facts = {"width": copy.size[0], "height": copy.size[1], "captured_at": copy.captured_at}
        return Outcome(facts, (proposal, Measures(spread_id=subject, **asdict(capture))))

    def save(self, subject: int, result: Outcome) -> None:
        spreads = Spread.objects.filter(pk=subject)
        spreads.update(**result.facts)
        for row in result.rows or ():
            row.save()
        if result.page_count > 1:
            spread = spreads.select_related("book").get()
            if spread.book.spread_count + result.page_count - 1 > MOST_SPREADS:
                spreads.update(error=f"Its pages would take the book past {MOST_SPREADS} spreads.")
            else:
                order.split_into_pages(spread, result.page_count)
