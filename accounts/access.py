"""Checks of role that pages, the API and services share."""

import functools
from collections.abc import Callable
from typing import Any, cast

from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.utils.translation import gettext as _
from rest_framework.permissions import SAFE_METHODS, IsAuthenticated
from rest_framework.request import Request

from accounts.models import Role, User


def person(request: HttpRequest | Request) -> User:
    """Who is asking. Every view but the few that say otherwise is behind the login."""
    return cast(User, request.user)


def require_supervisor(user: User) -> None:
    if not user.is_supervisor:
        raise PermissionDenied(_("Only a supervisor can do this."))


def require_administrator(user: User) -> None:
    if user.role != Role.ADMINISTRATOR:
        raise PermissionDenied(_("Only an administrator can do this."))


def for_supervisors[View: Callable[..., Any]](view: View) -> View:
    @functools.wraps(view)
    def checked(request: HttpRequest, *args: Any, **kwargs: Any) -> Any:
        require_supervisor(person(request))
        return view(request, *args, **kwargs)

    return cast(View, checked)


class IsSupervisor(IsAuthenticated):
    def has_permission(self, request: Request, view: Any) -> bool:
        if signed_in := super().has_permission(request, view):
            require_supervisor(person(request))
        return signed_in


class SupervisorsWrite(IsSupervisor):
    def has_permission(self, request: Request, view: Any) -> bool:
        if request.method in SAFE_METHODS:
            return IsAuthenticated().has_permission(request, view)
        return super().has_permission(request, view)
