"""Training goes a few seconds at a time, behind all other work."""

import functools
import tempfile
from dataclasses import asdict
from pathlib import Path

from django.core.files.storage import default_storage
from django.db import transaction
from django.utils import timezone

from books import pictures, storage
from books.changes import GPU
from books.models import Book
from geometry import registry
from geometry.in_force import Cropped, in_force
from geometry.models import RegisteredModel
from learning import services
from learning.models import Training, Trial
from pageimprover import model
from pageimprover.arrays import Outlines
from pageimprover.errors import PageImproverError
from pageimprover.evaluating.comparing import Comparison
from pageimprover.model import GeometryModel, Look
from pageimprover.predictions import SIDES_OF_KIND
from pageimprover.training import tuning
from pageimprover.training.splits import ROUNDS
from work.steps import BACKGROUND, Step

MOST_BOOKS_A_ROUND = 25


def queue_due(book: Book) -> None:
    Train.queue(book, book.trainings.values_list("pk", flat=True))
    Compare.queue(book, book.trials.filter(outcome__isnull=True).values_list("pk", flat=True))


class Train(Step[bytes | RegisteredModel | None]):
    kind, priority, lane = "train", BACKGROUND - 1, GPU

    def __init__(self, book: Book, subjects: list[int]) -> None:
        self.run = run = (
            Training.objects.filter(pk=subjects[0]).select_related("collection").first()
        )
        # Each round takes other books, so that it never has to read a whole archive's crops.
        turn = (
            run.books[run.rounds * MOST_BOOKS_A_ROUND % len(run.books) :] + run.books if run else []
        )
        self.books = list(
            filter(
                None, map(_seen_by_people, Book.objects.filter(pk__in=turn[:MOST_BOOKS_A_ROUND]))
            )
        )

    def compute(self, subject: int) -> bytes | RegisteredModel | None:
        if not (run := self.run):
            return None
        if not self.books:
            raise PageImproverError("The books that it was to learn from have no crops by people.")
        shipped = registry.load(None)
        decoder = (
            shipped.decoder_from(storage.read(run.decoder.name))
            if run.decoder.name
            else shipped.decoder
        )
        graph = tuning.tune_round(
            shipped, decoder, self.books, functools.partial(_example, shipped), run.rounds
        ).graph
        if run.rounds + 1 < ROUNDS:
            storage.write(self._name(run), graph)
            return graph
        with tempfile.TemporaryDirectory() as scratch:
            tuning.write_model(model.BUILT_IN, graph, {}, Path(scratch))
            origin = f"Fine-tuned from the built-in model. Books learned from: {len(run.books)}."
            return registry.store(
                Path(scratch), f"{run.collection}, {timezone.localtime():%Y-%m-%d %H:%M}", origin
            )

    def save(self, subject: int, result: bytes | RegisteredModel | None) -> None:
        if not (run := self.run):
            return
        if run.decoder.name:
            transaction.on_commit(
                functools.partial(default_storage.delete, run.decoder.name), robust=True
            )
        if isinstance(result, RegisteredModel):
            Training.objects.filter(pk=subject).delete()
            candidate = registry.register(result)
            if services.split(run.collection)[1]:
                services.start_trials(candidate, run.collection)
        else:
            Training.objects.filter(pk=subject).update(
                rounds=run.rounds + 1, decoder=self._name(run)
            )

    @staticmethod
    def _name(run: Training) -> str:
        return f"decoders/{run.host_id}/training-{run.pk}-{run.rounds + 1}.onnx"


class Compare(Step[Comparison | None]):
    kind, priority, lane = "compare", BACKGROUND - 1, GPU

    def __init__(self, book: Book, subjects: list[int]) -> None:
        self.book, self.spreads = book, _seen_by_people(book)
        trials = Trial.objects.filter(pk__in=subjects)
        self.models = [
            registry.load(each) for trial in trials for each in (trial.active, trial.candidate)
        ]

    def compute(self, subject: int) -> Comparison | None:
        if not self.spreads or not self.models:
            return None
        return Comparison.of(str(self.book), self.spreads, _example, self.models[0], self.models[1])

    def save(self, subject: int, result: Comparison | None) -> None:
        trial = Trial.objects.filter(pk=subject)
        trial.update(outcome=asdict(result)) if result else trial.delete()


def _seen_by_people(book: Book) -> list[Cropped]:
    spreads = in_force(book.spreads.filter(edits__isnull=False).distinct().select_related("master"))
    return [
        each
        for each in spreads
        if each.layout in SIDES_OF_KIND and len(each.unseen) < len(each.sides)
    ]


def _example(geometry: GeometryModel, cropped: Cropped) -> tuple[Look, Outlines]:
    look = geometry.look(
        pictures.working_copy(cropped.spread),
        functools.partial(pictures.read_master, cropped.spread),
    )
    return look, {
        side: crop.corners for side, crop in cropped.crops.items() if side in cropped.seen
    }
