"""Counts each person's sides, and the time that they took."""

from collections.abc import Collection

from django.db.models import F
from django.utils import timezone

from accounts.models import User
from geometry.in_force import Cropped
from review.models import Tally

LONGEST_SECONDS = 300


def count(before: Cropped, author: User, sides: Collection[str], seconds: float | None) -> None:
    """Going over one's own work again adds nothing."""
    own = before.spread.edits.filter(author=author, revision__lte=before.revision)
    done = {side for edit in own for side, at in edit.seen.items() if at == edit.revision}
    if not (new_sides := len(set(sides) - done)):
        return
    tenths = Tally.UNTIMED
    if seconds is not None:
        each = min(seconds / len(sides), LONGEST_SECONDS)
        tenths = round(each * 10) if each < 10 else round(each) * 10
    row = {"day": timezone.localdate(), "operator": author, "tenths": tenths}
    Tally.objects.bulk_create([Tally(**row)], ignore_conflicts=True)
    Tally.objects.filter(**row).update(sides=F("sides") + new_sides)
