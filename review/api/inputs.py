"""What the review API accepts. The pages that have forms use the same checks."""

from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from accounts.api_tools import number
from accounts.models import User
from geometry.models import Layout
from pageimprover.arrays import Corners, Outlines
from pageimprover.crops import SIDES
from pageimprover.labels import parse_corners
from pageimprover.limits import MOST_SPREADS
from review import audits, figures
from review.batches import Scope
from review.sheet import Order, PageState
from work.models import Priority, State

LONGEST_NOTE = 2000
MOST_HELD = 10


def note() -> serializers.CharField:
    return serializers.CharField(max_length=LONGEST_NOTE, allow_blank=True, default="")


_POINT = {"type": "array", "items": {"type": "number"}, "minItems": 2, "maxItems": 2}
_CORNERS = {"type": "array", "items": _POINT, "minItems": 4, "maxItems": 4}


@extend_schema_field(_CORNERS)
class CornersField(serializers.Field):
    def to_internal_value(self, data: Any) -> Corners:
        return parse_corners(str(self.field_name), data)


@extend_schema_field({"type": "object", "properties": dict.fromkeys(SIDES, _CORNERS)})
class CropsField(serializers.DictField):
    def to_internal_value(self, data: Any) -> Outlines:
        return {s: parse_corners(s, value) for s, value in super().to_internal_value(data).items()}


class Save(serializers.Serializer):
    revision = number()
    layout = serializers.ChoiceField(Layout.choices, required=False)
    crops = CropsField(required=False)
    seconds = serializers.FloatField(min_value=0, required=False)


class Restore(serializers.Serializer):
    revision = number()
    to = number()
    tab = serializers.UUIDField(required=False)


class Flag(serializers.Serializer):
    state = serializers.ChoiceField([State.ESCALATED, State.RESHOOT])
    note = note()


class BatchChange(serializers.Serializer):
    revision = number()
    side = serializers.ChoiceField(SIDES)
    corners = CornersField()
    start = CornersField(required=False)
    scope = serializers.ChoiceField(Scope.choices)
    selection = serializers.ListField(child=number(), max_length=MOST_SPREADS, default=list)
    facing_too = serializers.BooleanField(default=False)
    overwrite = serializers.BooleanField(default=False)
    fingerprint = serializers.CharField(required=False)


class Leases(serializers.Serializer):
    tab = serializers.UUIDField()
    items = serializers.ListField(child=number(), max_length=1000, default=list)


class Claim(serializers.Serializer):
    tab = serializers.UUIDField()
    count = number(min_value=1, max_value=MOST_HELD, default=1)
    holding = serializers.ListField(child=number(), max_length=1000, default=list)
    book = number(allow_null=True, default=None)
    stay_in = number(allow_null=True, default=None)
    retouch = serializers.BooleanField(default=False, help_text="Marks in place of crops.")


class Share(serializers.Serializer):
    operator = serializers.PrimaryKeyRelatedField(queryset=User.objects.all(), pk_field=number())
    percent = serializers.FloatField(max_value=100, allow_null=True, default=None)


class Assignment(serializers.Serializer):
    shares = Share(many=True)
    priority = serializers.ChoiceField(Priority.choices, default=Priority.NORMAL)
    due = serializers.DateField(allow_null=True, default=None)

    def validate_shares(self, shares: list[dict[str, Any]]) -> dict[User, float | None]:
        return {share["operator"]: share["percent"] for share in shares}


class Sample(serializers.Serializer):
    size = number(min_value=1, max_value=audits.LARGEST_SAMPLE, default=audits.SAMPLE_SIZE)


class SignOff(serializers.Serializer):
    decision = serializers.ChoiceField(["approve", "send_back"])
    note = note()
    every_side = serializers.BooleanField(default=False)


class SheetView(serializers.Serializer):
    order = serializers.ChoiceField(Order.choices, default=Order.READING)
    state = serializers.ChoiceField(PageState.choices, allow_blank=True, default="")


class BudgetShare(serializers.Serializer):
    percent = serializers.FloatField(min_value=0, max_value=100, allow_null=True)


class Period(serializers.Serializer):
    days = number(min_value=1, max_value=figures.MOST_DAYS, default=figures.USUAL_DAYS)
