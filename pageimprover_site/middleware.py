import logging
import time
from collections.abc import Callable

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin
from django.utils.http import url_has_allowed_host_and_scheme

from pageimprover_site.errors import Refusal, explain, explain_outage
from work.outages import OUTAGES

View = Callable[[HttpRequest], HttpResponse]
POLICY = (
    "default-src 'self'; img-src 'self' data:; "
    "object-src 'none'; base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
)

logger = logging.getLogger(__name__)


def log_requests(get_response: View) -> View:
    """By the name of the route, since some paths hold one-time secrets."""

    def middleware(request: HttpRequest) -> HttpResponse:
        started = time.monotonic()
        response = get_response(request)
        route = request.resolver_match and request.resolver_match.url_name
        facts = {"method": request.method, "route": route, "status": response.status_code}
        logger.info("request", extra={**facts, "seconds": round(time.monotonic() - started, 3)})
        return response

    return middleware


def content_security_policy(get_response: View) -> View:
    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        response["Content-Security-Policy"] = POLICY
        return response

    return middleware


class ShowErrors(MiddlewareMixin):
    """When a service refuses a button's action, go back to that page and say why."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, OUTAGES):
            message, status = explain_outage(error)
            return HttpResponse(message, "text/plain; charset=utf-8", status)
        if not isinstance(error, Refusal):
            return None
        message, status = explain(error)
        back = request.headers.get("Referer", "")
        if request.method == "POST" and url_has_allowed_host_and_scheme(back, request.get_host()):
            messages.error(request, message)
            return HttpResponseRedirect(back)
        return render(request, "refused.html", {"message": message}, status=status)
