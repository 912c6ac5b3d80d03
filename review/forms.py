from typing import Any

from django import forms

from accounts.models import User
from work.models import Priority, Queue


class AssignmentForm(forms.Form):
    """A tick and an optional percentage for each person."""

    priority = forms.TypedChoiceField(coerce=int, choices=Priority.choices)
    due = forms.DateField(required=False, widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"))

    def __init__(self, queue: Queue, data: Any) -> None:
        super().__init__(data, initial={"priority": queue.priority, "due": queue.due})
        percents = {share.operator_id: share.percent for share in queue.shares.all()}
        # Left empty, the boxes stay an even split when another person is ticked.
        even = len(set(percents.values())) == 1 and abs(sum(percents.values()) - 100) < 0.01
        self.people = list(User.objects.filter(is_active=True).exclude(pk__in=queue.barred.all()))
        for user in self.people:
            self.fields[f"take_{user.pk}"] = forms.BooleanField(
                label=str(user), required=False, initial=user.pk in percents
            )
            self.fields[f"percent_{user.pk}"] = forms.FloatField(
                min_value=0, max_value=100, required=False,
                initial=None if even else percents.get(user.pk),
            )  # fmt: skip

    def rows(self) -> list[tuple[forms.BoundField, forms.BoundField]]:
        return [(self[f"take_{user.pk}"], self[f"percent_{user.pk}"]) for user in self.people]

    def assignment(self) -> dict[str, Any]:
        data = self.cleaned_data
        shares = {u: data[f"percent_{u.pk}"] for u in self.people if data[f"take_{u.pk}"]}
        return {"shares": shares, "priority": data["priority"], "due": data["due"]}
