"""Doubts about a book's captures, which a person settles before sign-off."""

from collections.abc import Iterator

from django.db import transaction
from django.utils.translation import gettext as _

from accounts.models import User
from books import changes, order
from books.models import Book, Spread
from geometry.in_force import in_force
from geometry.models import Measures
from pageimprover import captures
from review.models import Doubt, Question


def refresh(book: Book) -> None:
    """An answer stands for as long as the photographs that it was about."""
    _sync(book, [*_about_photographs(book), *_about_count(book), *_about_turn(book)], Doubt.values)


def refresh_count(book: Book) -> None:
    _sync(book, list(_about_count(book)), [Doubt.COUNT])


@transaction.atomic
def keep(by: User, question: Question) -> None:
    """The book is right as it is."""
    changes.lock(question.book_id)
    Question.objects.filter(pk=question.pk).update(kept_by=by)
    if question.doubt == Doubt.ORDER:
        Book.objects.filter(pk=question.book_id).update(order_chosen=True)


def _sync(book: Book, found: list[Question], doubts: list[str]) -> None:
    book.questions.filter(doubt__in=doubts, kept_by=None).exclude(
        key__in=[question.key for question in found]
    ).delete()
    Question.objects.bulk_create(found, ignore_conflicts=True)


def _ask(book: Book, doubt: str, text: str, *spreads: Spread) -> Question:
    pictures = sorted(f"{spread.pk}:{spread.master_id[:12]}" for spread in spreads)
    key = " ".join([doubt, *(pictures or [text])])
    about = dict(zip(("spread", "twin"), spreads, strict=False))
    return Question(book=book, doubt=doubt, key=key, text=text, **about)


def _about_photographs(book: Book) -> Iterator[Question]:
    spreads = list(book.spreads.filter(excluded=False, proposal__isnull=False))
    if not book.order_chosen and order.times_disagree(spreads):
        text = _("The names give one order, and the times of capture another. Which is right?")
        yield _ask(book, Doubt.ORDER, text)
    firsts: dict[tuple[str, int], Spread] = {}
    for spread in spreads:
        if (first := firsts.setdefault((spread.master_id, spread.frame), spread)) != spread:
            yield _ask(book, Doubt.DUPLICATE, _("These are the very same file."), spread, first)
    measures = {each.pk: each for each in Measures.objects.filter(spread__book=book)}
    measured = [spread for spread in firsts.values() if spread.pk in measures]
    texts = {
        captures.BLURRED: _("This is blurred beside its neighbours."),
        captures.DARK: _("This is dark beside its neighbours."),
        captures.BLOWN: _("This is blown out beside its neighbours."),
        captures.SHOT_TWICE: _("These look like one spread, shot twice."),
    }
    for index, fault, twin in captures.faults([measures[s.pk].capture for s in measured]):
        about = [measured[each] for each in (index, twin) if each is not None]
        yield _ask(book, fault, texts[fault], *about)


def _about_turn(book: Book) -> Iterator[Question]:
    if sideways := [each.spread for each in in_force(book.spreads.all()) if each.is_sideways]:
        text = _("Photographs in which the book seems to lie sideways: %d.") % len(sideways)
        question = _ask(book, Doubt.SIDEWAYS, text, sideways[0])
        question.key += f" {len(sideways)}"
        question.to_turn = [spread.pk for spread in sideways]
        yield question


def _about_count(book: Book) -> Iterator[Question]:
    if book.expected_pages is not None:
        pages = sum(len(cropped.sides) for cropped in in_force(book.spreads.all()))
        if pages != book.expected_pages:
            text = _("The photographs give %d pages, and %d were expected.")
            yield _ask(book, Doubt.COUNT, text % (pages, book.expected_pages))
