from typing import Any

from django import forms
from django.contrib.auth.forms import BaseUserCreationForm, UsernameField

from accounts.models import ApiToken, Role, User


class FirstAccountForm(BaseUserCreationForm):
    class Meta:
        model = User
        fields = ["username", "name"]
        field_classes = {"username": UsernameField}


class InviteForm(forms.ModelForm):
    class Meta:
        model = User
        fields = ["username", "name", "role"]

    def __init__(self, by: User, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["role"].widget.choices = Role.choices[: len(by.roles_within_reach)]


class RoleForm(forms.Form):
    role = forms.ChoiceField(choices=Role.choices)
    is_active = forms.BooleanField(required=False)


class TokenForm(forms.ModelForm):
    class Meta:
        model = ApiToken
        fields = ["name"]
