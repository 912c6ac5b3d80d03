from typing import Any

from books import pictures
from books.models import Book, Spread
from geometry.models import Proposal
from pageimprover import model
from pageimprover.calibrating.picks import Candidate
from pageimprover.errors import UnreadablePhotographError
from work.steps import Step

Outcome = tuple[dict[str, Any], Proposal | None]
"""What was learned about the spread itself, and its proposal if it could be read."""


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
        except UnreadablePhotographError as error:
            return {"error": str(error)}, None
        prediction = self.model.predict(copy)
        return {"width": copy.size[0], "height": copy.size[1]}, Proposal(
            spread_id=subject,
            master_id=spread.master_id,
            model_digest=self.model.digest,
            proposed=prediction.to_json(),
            ink=Candidate.measure(copy, prediction).ink,
        )

    def save(self, subject: int, result: Outcome) -> None:
        facts, proposal = result
        Spread.objects.filter(pk=subject).update(**facts)
        if proposal:
            Proposal.objects.bulk_create([proposal], ignore_conflicts=True)
