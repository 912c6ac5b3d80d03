"""The spreads on which a person calibrates a book."""

import json
from collections.abc import Collection

from django.utils.translation import gettext as _

from books.models import Book, Stage
from calibration import lessons
from calibration.models import Calibration
from geometry.in_force import Cropped, in_force
from pageimprover.calibrating.offset import Offset
from pageimprover.calibrating.picks import PICK_COUNT, Candidate, suggest, where_it_changes
from pageimprover.checksums import sha256_of
from pageimprover.network.tile import SIDEWAYS
from pageimprover.predictions import SIDES_OF_KIND
from work import items
from work.models import Item, Kind, State

MOST_FURTHER_PICKS = 2


def choose(book: Book, core: Collection[int] | None = None) -> None:
    """Ask for picks, among the `core` spreads if known. A book that grew is topped up."""
    asked = set(Item.objects.of(book, Kind.CALIBRATION).values_list("spread", flat=True))
    spreads = in_force(book.spreads.all())
    candidates = [
        Candidate(
            SIDEWAYS if each.is_sideways else each.layout, each.proposal.ink, each.proposal.traits
        )
        for each in spreads
    ]
    body = core and {index for index, each in enumerate(spreads) if each.spread.pk in core}
    teacher = lessons.teacher_of(book)
    count = (teacher and book.collection and book.collection.rig_picks) or PICK_COUNT
    old = [index for index, each in enumerate(spreads) if each.spread.pk in asked]
    new = [index for index in suggest(candidates, count, body) if index not in old]
    usual = _("The rest of the book will be cropped the way that you crop this page.")
    why = dict.fromkeys(new[len(asked) - count :] if len(asked) < count else (), usual)
    while len(asked) + len(why) < count + MOST_FURTHER_PICKS:
        if (index := where_it_changes(candidates, [*old, *why], body)) is None:
            break
        why[index] = _("The book looks different here than in the other picks, so crop this too.")
    wanted = {spreads[i].spread.pk: {side: [why[i]] for side in spreads[i].sides} for i in why}
    revisions = {spreads[index].spread.pk: spreads[index].revision for index in why}
    items.ask_for(book, Kind.CALIBRATION, wanted, revisions)
    for index in why if teacher else ():
        _start_in_house_style(spreads[index], teacher)


def move_into(book: Book, core: Collection[int]) -> None:
    """The book's parts have become known, so picks that nobody has begun leave the others."""
    untouched = Item.objects.of(book, Kind.CALIBRATION).filter(state=State.OPEN).free()
    if len(core) >= 2 * PICK_COUNT and untouched.exclude(spread__in=core).delete()[0]:
        choose(book, core)


def are_waiting(book: Book) -> bool:
    """A pick that needs a reshoot holds up nothing: the book learns from the others."""
    picks = Item.objects.of(book, Kind.CALIBRATION)
    return picks.filter(state__in=(State.OPEN, State.ESCALATED)).exists()


def are_being_drawn() -> bool:
    """In any book."""
    begun = Item.objects.filter(queue__kind=Kind.CALIBRATION, state=State.DONE)
    return begun.filter(queue__book__stage=Stage.CALIBRATING).exists()


def drawn(book: Book) -> list[Cropped]:
    """The finished picks that have something to teach."""
    done = Item.objects.of(book, Kind.CALIBRATION).filter(state=State.DONE).values("spread")
    spreads = book.spreads.filter(pk__in=done).select_related("master")
    return [pick for pick in in_force(spreads) if pick.layout in SIDES_OF_KIND and not pick.unseen]


def key_of(picks: list[Cropped], model_digest: str, rounds: int) -> str:
    content: list[object] = [model_digest, *((pick.spread.picture, pick.drawn) for pick in picks)]
    content += [rounds] if rounds else []
    return sha256_of(json.dumps(content, sort_keys=True))


def query_contradictions(book: Book) -> None:
    """Send each pick that goes against the others to review, once. It holds up nothing else."""
    learned = Calibration.objects.filter(book=book).first()
    if not learned:
        return
    fresh = book.spreads.filter(pk__in=list(learned.remarks)).exclude(pk__in=learned.queried)
    for pick in in_force(fresh):
        pk = pick.spread.pk
        why = {side: [remark] for side, remark in learned.remarks[str(pk)].items()}
        items.ask_for(book, Kind.REVIEW, {pk: why}, {pk: pick.revision}, automatic=False)
        learned.queried.append(pk)
    learned.save(update_fields=["queried"])


def _start_in_house_style(pick: Cropped, teacher: Calibration | None) -> None:
    if teacher and not pick.proposal.calibrated:
        pick.proposal.calibrated = (
            Offset(**teacher.lesson["plain_offset"]).shift(pick.prediction).to_json()
        )
        pick.proposal.save(update_fields=["calibrated"])
