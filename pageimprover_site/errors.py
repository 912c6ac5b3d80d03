"""One way to report an error, for pages and the API."""

import errno
import logging
from typing import Any

from django.core.exceptions import (
    RequestDataTooBig,
    SuspiciousOperation,
    TooManyFieldsSent,
    TooManyFilesSent,
    ValidationError,
)
from django.utils.translation import gettext as _
from rest_framework import exceptions
from rest_framework.decorators import api_view, schema
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import exception_handler

from books.errors import ConflictError
from pageimprover.errors import PageImproverError
from work.outages import OUTAGES

Refusal = PageImproverError | ValidationError | exceptions.ValidationError

logger = logging.getLogger(__name__)


def explain(error: Refusal) -> tuple[str, int]:
    """The message and the HTTP status."""
    if isinstance(error, ValidationError):
        return " ".join(error.messages), 400
    if isinstance(error, exceptions.ValidationError):
        return " ".join(_sentences(error.detail)), 400
    return str(error), 409 if isinstance(error, ConflictError) else 400


def explain_outage(error: Exception) -> tuple[str, int]:
    logger.warning("A request met an outage. %s: %s", type(error).__name__, error)
    is_full = getattr(error.__cause__, "sqlite_errorname", "") == "SQLITE_FULL"
    if is_full or getattr(error, "errno", 0) in (errno.ENOSPC, errno.EDQUOT):
        return _("The server's disk is full."), 507
    return _("The server cannot reach its database or its files just now. Try again soon."), 503


def api_error(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, Refusal):
        message, status = explain(error)
        return Response({"detail": message}, status)
    if isinstance(error, SuspiciousOperation | RecursionError):
        too_large = isinstance(error, RequestDataTooBig | TooManyFilesSent | TooManyFieldsSent)
        detail = _("The request is too large, too deep or malformed.")
        return Response({"detail": detail}, 413 if too_large else 400)
    if isinstance(error, OUTAGES):
        message, status = explain_outage(error)
        return Response({"detail": message}, status)
    return exception_handler(error, context)


def describe_errors(result: dict[str, Any], **context: Any) -> dict[str, Any]:
    """Adds the one error format to every operation in the OpenAPI schema."""
    error = {"type": "object", "properties": {"detail": {"type": "string"}}, "required": ["detail"]}
    response = {"description": "Why not.", "content": {"application/json": {"schema": error}}}
    for operations in result["paths"].values():
        for operation in operations.values():
            operation["responses"]["4XX"] = response
    return result


@api_view(["GET", "POST", "PUT", "PATCH", "DELETE"])
@schema(None)
def no_such_operation(request: Request, rest: str) -> Response:
    raise exceptions.NotFound(_("There is no such operation. Each path ends with a slash."))


def _sentences(detail: Any) -> list[str]:
    if isinstance(detail, dict):
        return [
            f"{key}: {text}".removeprefix("non_field_errors: ")
            for key, value in detail.items()
            for text in _sentences(value)
        ]
    if isinstance(detail, list):
        return [text for value in detail for text in _sentences(value)]
    return [str(detail)]
