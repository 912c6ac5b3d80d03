import functools

from django.core.files.storage import default_storage
from django.db import transaction

from books import pictures, storage
from books.changes import GPU
from books.models import Book, Spread, Stage
from calibration import lessons, picks
from calibration.models import Calibration
from geometry import registry
from geometry.models import Proposal
from pageimprover.calibrating.learning import learn
from pageimprover.framing import View
from pageimprover.model import GeometryModel, Look
from pageimprover.predictions import Prediction
from work.models import Item
from work.steps import Step


def queue_due(book: Book) -> bool:
    """Bring the calibrated crops up to date with what people did. True while that is under way."""
    drawn = picks.drawn(book)
    proposals = Proposal.objects.filter(spread__book=book)
    if not drawn:
        proposals.exclude(lesson="").update(calibrated=None, lesson="")
        return False
    learned = Calibration.objects.filter(book=book).first()
    # Only a book in review starts a new round, so a finished one never changes by itself.
    if (
        learned
        and book.stage == Stage.REVIEW
        and (earned := lessons.rounds_earned(book)) > learned.rounds
    ):
        learned.rounds = earned
        learned.save(update_fields=["rounds"])
    if learned and learned.key == picks.key_of(drawn, learned.model_digest, learned.rounds):
        behind = list(proposals.exclude(lesson=learned.key).values_list("pk", flat=True))
        # A finished book keeps its crops after an upgrade, but a decoder fits only its own trunk.
        if not behind or learned.model_digest == registry.digest_for(book):
            Refine.queue(book, behind)
            return bool(behind)
    book.jobs.filter(kind=Refine.kind).delete()
    Adapt.queue(book, [book.pk])
    return True


class Adapt(Step[Calibration | None]):
    """An operator is waiting for this, so it goes before everything else."""

    kind, priority, lane = "adapt", 30, GPU

    def __init__(self, book: Book, subjects: list[int]) -> None:
        self.model, self.picks = registry.model_for(book), picks.drawn(book)
        self.learned = Calibration.objects.filter(book=book).first() or Calibration(book=book)
        self.examples = self.picks + lessons.corrections(book, self.learned.rounds)
        teacher = lessons.teacher_of(book)
        self.earlier = lessons.load(teacher, self.model) if teacher else None

    def compute(self, subject: int) -> Calibration | None:
        if not self.picks:
            return None
        taught = [
            (_look(self.model, each.spread), {s: crop.corners for s, crop in each.crops.items()})
            for each in self.examples
        ]
        outcome, learned = learn(self.model, taught, self.earlier), self.learned
        learned.key = picks.key_of(self.picks, self.model.digest, learned.rounds)
        learned.decoder = name = f"decoders/{subject}/{learned.key}.onnx"
        storage.write(name, outcome.lesson.decoder.graph)
        learned.model_digest, learned.lesson = self.model.digest, outcome.lesson.to_json()
        learned.remarks = {
            pick.spread.pk: outcome.contradictions[index]
            for index, pick in enumerate(self.picks)
            if index in outcome.contradictions and not learned.rounds
        }
        return learned

    def save(self, subject: int, result: Calibration | None) -> None:
        if result:
            for old in Calibration.objects.filter(pk=subject).exclude(key=result.key):
                discard = functools.partial(default_storage.delete, old.decoder.name or "")
                transaction.on_commit(discard, robust=True)
            result.save()


class Refine(Step[Prediction | None]):
    kind, priority, batch_size, lane = "refine", 20, 32, GPU

    def __init__(self, book: Book, subjects: list[int]) -> None:
        self.spreads = book.spreads.select_related("master", "proposal").in_bulk(subjects)
        self.model, self.learned = registry.model_for(book), Calibration.objects.get(book=book)
        fits = self.learned.model_digest == self.model.digest
        self.lesson = lessons.load(self.learned, self.model) if fits else None

    def compute(self, subject: int) -> Prediction | None:
        return self.lesson.apply(_look(self.model, self.spreads[subject])) if self.lesson else None

    def save(self, subject: int, result: Prediction | None) -> None:
        if result:
            # A crop must not move under the person who is looking at it.
            stays = self.learned.rounds and Item.objects.filter(spread=subject).held().exists()
            crops = {} if stays else {"calibrated": result.to_json()}
            Proposal.objects.filter(pk=subject).update(lesson=self.learned.key, **crops)


def _look(model: GeometryModel, spread: Spread) -> Look:
    window = Prediction.from_json(spread.proposal.proposed).window
    reread = functools.partial(pictures.read_master, spread)
    return model.look_at(View.of(pictures.working_copy(spread), window, reread))
