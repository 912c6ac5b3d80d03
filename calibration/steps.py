import functools
from dataclasses import asdict

from django.core.files.storage import default_storage
from django.db import transaction

from books import pictures, storage
from books.models import Book
from calibration import picks
from calibration.models import Calibration
from geometry.models import Proposal
from pageimprover import model
from pageimprover.calibrating.lesson import Lesson
from pageimprover.calibrating.offset import Offset
from pageimprover.predictions import Prediction
from work.steps import Step


def queue_due(book: Book) -> bool:
    """Bring the calibrated crops up to date with the picks. True while that is under way."""
    drawn = picks.drawn(book)
    proposals = Proposal.objects.filter(spread__book=book)
    if not drawn:
        proposals.exclude(lesson="").update(calibrated=None, lesson="")
        return False
    learned = Calibration.objects.filter(book=book).first()
    if learned and learned.key == picks.key_of(drawn, learned.model_digest):
        behind = list(proposals.exclude(lesson=learned.key).values_list("pk", flat=True))
        # A finished book keeps its crops after an upgrade, but a decoder fits only its own trunk.
        if not behind or learned.model_digest == model.load().digest:
            Refine.queue(book, behind)
            return bool(behind)
    book.jobs.filter(kind=Refine.kind).delete()
    Adapt.queue(book, [book.pk])
    return True


class Adapt(Step[Calibration | None]):
    """An operator is waiting for this, so it goes before everything else."""

    kind, priority = "adapt", 30

    def __init__(self, book: Book, subjects: list[int]) -> None:
        self.picks = picks.drawn(book)

    def compute(self, subject: int) -> Calibration | None:
        if not self.picks:
            return None
        geometry = model.load()
        taught = [
            (pictures.working_copy(pick.spread), {s: c.corners for s, c in pick.crops.items()})
            for pick in self.picks
        ]
        lesson = Lesson.learn(geometry, taught)
        key = picks.key_of(self.picks, geometry.digest)
        name = f"decoders/{subject}/{key}.onnx"
        storage.write(name, lesson.decoder.graph)
        return Calibration(
            book_id=subject,
            key=key,
            model_digest=geometry.digest,
            decoder=name,
            offset=asdict(lesson.offset),
            kinds=lesson.kinds,
        )

    def save(self, subject: int, result: Calibration | None) -> None:
        if result:
            for old in Calibration.objects.filter(pk=subject).exclude(key=result.key):
                discard = functools.partial(default_storage.delete, old.decoder.name or "")
                transaction.on_commit(discard, robust=True)
            result.save()


class Refine(Step[Prediction | None]):
    kind, priority, batch_size = "refine", 20, 32

    def __init__(self, book: Book, subjects: list[int]) -> None:
        self.spreads = book.spreads.select_related("master", "proposal").in_bulk(subjects)
        self.model = model.load()
        self.learned = learned = Calibration.objects.get(book=book)
        decoder = model.MaskDecoder(storage.read(learned.decoder.name or ""))
        self.lesson = Lesson(decoder, Offset(**learned.offset), learned.kinds)

    def compute(self, subject: int) -> Prediction | None:
        if self.learned.model_digest != self.model.digest:
            return None
        spread = self.spreads[subject]
        features = self.model.features(pictures.working_copy(spread))
        return self.lesson.apply(features, Prediction.from_json(spread.proposal.proposed))

    def save(self, subject: int, result: Prediction | None) -> None:
        if result:
            calibrated = {"calibrated": result.to_json(), "lesson": self.learned.key}
            Proposal.objects.filter(pk=subject).update(**calibrated)
