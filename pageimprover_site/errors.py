"""One way to report an error, for pages and the API."""

from typing import Any

from django.core.exceptions import ValidationError
from rest_framework import exceptions
from rest_framework.response import Response
from rest_framework.views import exception_handler

from books.errors import ConflictError
from pageimprover.errors import PageImproverError

Refusal = PageImproverError | ValidationError | exceptions.ValidationError


def explain(error: Refusal) -> tuple[str, int]:
    """The message and the HTTP status."""
    if isinstance(error, ValidationError):
        return " ".join(error.messages), 400
    if isinstance(error, exceptions.ValidationError):
        return " ".join(_sentences(error.detail)), 400
    return str(error), 409 if isinstance(error, ConflictError) else 400


def api_error(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, Refusal):
        message, status = explain(error)
        return Response({"detail": message}, status)
    return exception_handler(error, context)


def _sentences(detail: Any) -> list[str]:
    if isinstance(detail, dict):
        return [f"{key}: {text}" for key, value in detail.items() for text in _sentences(value)]
    if isinstance(detail, list):
        return [text for value in detail for text in _sentences(value)]
    return [str(detail)]
