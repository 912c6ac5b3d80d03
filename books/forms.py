from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from accounts.models import User
from books.models import DETAILS, Book, Collection

TEXT = forms.TextInput({"dir": "auto"})


class BookForm(forms.ModelForm):
    class Meta:
        model = Book
        fields = DETAILS
        help_texts = {
            "language": _("For reading its text. Several can be named."),
            "ppi": _("Or give the page's size. Exports state it."),
        }
        widgets = {
            **dict.fromkeys(["title", "volume", "author", "identifier", "language"], TEXT),
            "notes": forms.Textarea({"dir": "auto", "rows": 3}),
        }


class CollectionForm(forms.ModelForm):
    class Meta:
        model = Collection
        fields = ["name", "direction", "rig_picks", "members"]
        widgets = {"name": TEXT, "members": forms.CheckboxSelectMultiple}
        help_texts = {
            "direction": _("New books take this direction unless they are given another."),
            "rig_picks": _(
                "If these books share a rig, each can start from what the last one taught, "
                "and need only this many picks. Left empty, each starts afresh with five."
            ),
            "members": _("Members see every book here, add books, and take work from the pool."),
        }

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["members"].queryset = User.objects.filter(is_active=True)  # type: ignore[attr-defined]
