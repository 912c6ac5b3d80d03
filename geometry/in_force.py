"""The crop in force: the newest operator's, else the calibrated, else the proposed."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.db.models import Exists, OuterRef, QuerySet
from django.utils.translation import gettext as _
from numpy.typing import ArrayLike

from books.errors import ConflictError
from books.models import Spread
from geometry.models import SIDES_OF_LAYOUT, Edit, Proposal
from pageimprover.crops import Rectangle, fit_crop, whole_side
from pageimprover.predictions import Prediction


@dataclass(frozen=True)
class Cropped:
    """A spread that has crops, with everything that decides them."""

    spread: Spread
    proposal: Proposal
    edit: Edit | None

    @cached_property
    def prediction(self) -> Prediction:
        return Prediction.from_json(self.proposal.calibrated or self.proposal.proposed)

    @property
    def revision(self) -> int:
        return self.edit.revision if self.edit else 0

    @property
    def drawn(self) -> dict[str, Any]:
        return self.edit.crops if self.edit else {}

    @property
    def seen(self) -> dict[str, int]:
        return self.edit.seen if self.edit else {}

    @property
    def layout(self) -> str:
        return (self.edit and self.edit.layout) or self.prediction.kind

    @property
    def is_sideways(self) -> bool:
        return self.prediction.sideways and not self.seen

    @property
    def sides(self) -> tuple[str, ...]:
        return SIDES_OF_LAYOUT[self.layout]

    @property
    def unseen(self) -> list[str]:
        return [side for side in self.sides if side not in self.seen]

    @cached_property
    def crops(self) -> dict[str, Rectangle]:
        return {side: self.crop(side) for side in self.sides}

    def crop(self, side: str) -> Rectangle:
        """Any side's crop, even one that this layout does not use."""
        if side in self.drawn:
            return self.fit(self.drawn[side])
        found = self.prediction.sides.get(side)
        found = found or Prediction.from_json(self.proposal.proposed).sides.get(side)
        return (
            found.shaped(self.spread.book.perspective)
            if found
            else whole_side(side, self.spread.size)
        )

    def fit(self, corners: ArrayLike) -> Rectangle:
        """The crop that this book makes of four corners."""
        return fit_crop(corners, self.spread.book.perspective)

    def asked(self, reasons: dict[str, list[str]]) -> list[str]:
        """The sides that an item is about, now that the layout may have changed."""
        return [side for side in self.sides if side in reasons] or list(self.sides)

    def source(self, side: str) -> str:
        if side in self.drawn:
            return "operator"
        return "calibrated" if self.proposal.calibrated else "proposed"


def newest_edits() -> QuerySet[Edit]:
    later = Edit.objects.filter(spread=OuterRef("spread"), revision__gt=OuterRef("revision"))
    return Edit.objects.filter(~Exists(later))


def in_force(spreads: QuerySet[Spread]) -> list[Cropped]:
    """In order, leaving out the spreads that are excluded or have no proposal."""
    edits = {edit.spread_id: edit for edit in newest_edits().filter(spread__in=spreads.order_by())}
    return [
        Cropped(spread, spread.proposal, edits.get(spread.pk))
        for spread in spreads.filter(proposal__isnull=False, excluded=False).select_related(
            "proposal"
        )
    ]


def in_force_on(spread_id: int) -> Cropped:
    spread = Spread.objects.select_related("book", "master", "proposal").get(pk=spread_id)
    proposal = getattr(spread, "proposal", None)
    if spread.excluded:
        raise ConflictError(_("%s is excluded from its book.") % spread.name)
    if not proposal:
        cause = spread.error or _("Its crops have not been proposed yet.")
        raise ConflictError(f"{spread.name}: {cause}")
    return Cropped(spread, proposal, spread.edits.order_by("revision").last())
