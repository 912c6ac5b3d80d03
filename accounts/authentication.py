from typing import Any

from django.http import HttpRequest
from django.utils.translation import gettext as _
from rest_framework.authentication import TokenAuthentication
from rest_framework.exceptions import AuthenticationFailed

from accounts.models import ApiToken, User


class ApiTokenAuthentication(TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User, ApiToken]:
        tokens = ApiToken.objects.select_related("user").filter(user__is_active=True)
        token = tokens.filter(digest=ApiToken.digest_of(key)).first()
        if token is None:
            raise AuthenticationFailed(_("This token is unknown or has been revoked."))
        return token.user, token


def attempted_name(request: HttpRequest, credentials: dict[str, Any] | None) -> str:
    """Every spelling of a login name shares one count of failures."""
    return User.normalize_username((credentials or request.POST).get("username"))
