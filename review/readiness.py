from django.db.models import Count
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from books.errors import ConflictError
from books.models import FINISHED_STAGES, Book, Stage
from review.models import Doubt
from work.models import Item, Kind, State


def what_is_left(book: Book) -> list[str]:
    """Why the book's crops are not final yet, in sentences. An audit holds up only the sign-off."""
    waiting = Item.objects.filter(queue__book=book).unfinished()
    waiting = waiting.exclude(queue__kind=Kind.AUDIT, state=State.OPEN)
    counts = waiting.values_list("queue__kind", "state").annotate(Count("pk")).order_by("state")
    left = [
        ngettext("%(count)d spread waits for %(what)s.", "%(count)d spreads wait for %(what)s.", n)
        % {"count": n, "what": _what(kind, state)}
        for kind, state, n in counts
    ]
    if not book.order_chosen and book.questions.filter(doubt=Doubt.ORDER, kept_by=None).exists():
        left.append(_("The order of the photographs is in doubt."))
    if not left and (
        book.stage == Stage.RETOUCH or book.stage not in (Stage.REVIEW, *FINISHED_STAGES)
    ):
        left.append(_("Its stage is: %s.") % book.get_stage_display().lower())
    return left


def require_reviewed(book: Book) -> None:
    if left := what_is_left(book):
        raise ConflictError(" ".join([_("This book is not finished."), *left]))


def _what(kind: str, state: str) -> str:
    flagged: dict[str, str] = {State.ESCALATED: _("a supervisor"), State.RESHOOT: _("a reshoot")}
    return flagged.get(state) or str(Kind(kind).label).lower()
