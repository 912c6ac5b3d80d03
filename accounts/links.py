"""One-time links, which stand in for a mail server."""

from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac
from django.utils.http import urlsafe_base64_encode

from accounts.models import User


class PasswordTokens(PasswordResetTokenGenerator):
    def _make_hash_value(self, user: User, timestamp: int) -> str:
        # Whoever issued a link must not gain by it when its person is promoted.
        return f"{super()._make_hash_value(user, timestamp)}{user.role}{user.is_active}"


password_tokens = PasswordTokens()


def password_path(user: User) -> str:
    encoded_id = urlsafe_base64_encode(str(user.pk).encode())
    return reverse("set-password", args=[encoded_id, password_tokens.make_token(user)])


def setup_path() -> str | None:
    """The link that creates the first account, for as long as there is none."""
    if User.objects.exists():
        return None
    return reverse("setup", args=[salted_hmac("setup", "", algorithm="sha256").hexdigest()[:32]])


def is_setup_path(path: str) -> bool:
    return constant_time_compare(path, setup_path() or "")
