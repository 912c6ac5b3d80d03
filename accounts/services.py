import secrets
from typing import Any

from axes.utils import reset as forget_failed_logins
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.utils.translation import gettext as _

from accounts.access import require_supervisor
from accounts.links import password_path
from accounts.models import ApiToken, Role, User
from pageimprover.errors import PageImproverError


def invite(by: User, username: str, name: str = "", role: str = Role.OPERATOR) -> User:
    _require_reach(by, role)
    user = User(username=User.normalize_username(username), name=name, role=role)
    user.set_unusable_password()
    user.full_clean()
    user.save()
    return user


@transaction.atomic
def change_person(by: User, user: User, **changes: Any) -> User:
    """Change `name`, `role` or `is_active`."""
    _require_reach(by, user.role, changes.get("role", user.role))
    # This also keeps the last administrator in place.
    if user == by and (changes.get("role", by.role) != by.role or not changes.get("is_active", 1)):
        raise PageImproverError(_("You cannot deactivate yourself or change your own role."))
    for field, value in changes.items():
        setattr(user, field, value)
    if not user.is_active:
        _shut_out(user)
    user.full_clean()
    user.save()
    return user


def password_link(by: User, user: User) -> str:
    _require_reach(by, user.role)
    return reset_password(user)


@transaction.atomic
def reset_password(user: User) -> str:
    """End the person's password, sessions, tokens and older links; give the path of a new link."""
    if not user.is_active:
        raise PageImproverError(_("Reactivate %s first.") % user)
    _shut_out(user)
    user.save(update_fields=["password"])
    forget_failed_logins(username=user.username)
    return password_path(user)


def create_token(user: User, name: str) -> tuple[ApiToken, str]:
    secret = secrets.token_urlsafe(32)
    token = ApiToken(user=user, name=name, digest=ApiToken.digest_of(secret))
    token.full_clean()
    token.save()
    return token, secret


def _shut_out(user: User) -> None:
    user.set_unusable_password()
    user.tokens.all().delete()


def _require_reach(by: User, *roles: str) -> None:
    require_supervisor(by)
    if not set(roles) <= set(by.roles_within_reach):
        raise PermissionDenied(_("Only an administrator can manage administrators."))
