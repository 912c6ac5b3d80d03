from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from accounts.access import person
from accounts.api_tools import validated
from exports import services
from exports.api import ExportRequest
from work.selectors import visible_books


@require_POST
def start_export(request: HttpRequest, pk: int) -> HttpResponse:
    book = get_object_or_404(visible_books(person(request)), pk=pk)
    services.request_export(book, **validated(ExportRequest, request.POST))
    return redirect("book", pk)
