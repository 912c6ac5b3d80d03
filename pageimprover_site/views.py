"""The pages that draw on every app."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from accounts.access import person
from accounts.api_tools import validated
from books.models import MACHINE_STAGES, Book, Collection, Stage
from exports.api import visible_presets
from exports.models import Format
from pageimprover_site import overview
from pageimprover_site.api import BookSearch, search_books
from review import audits
from review.readiness import what_is_left
from work import jobs
from work.lookups import book_in_sight
from work.models import Item, State
from work.selectors import visible_books, waiting_for
from work.steps import BACKGROUND

BOOKS_A_PAGE = 50


def home(request: HttpRequest) -> HttpResponse:
    return redirect("books" if person(request).is_supervisor else "my-work")


def books(request: HttpRequest) -> HttpResponse:
    search = validated(BookSearch, request.GET)
    found = search_books(person(request), **search).select_related("collection")
    context = {
        "page": Paginator(found, BOOKS_A_PAGE).get_page(request.GET.get("page")),
        "search": search,
        "searching": any(search.values()),
        "stages": Stage.choices,
        "formats": Format.choices,
        "presets": sorted({preset.name for preset in visible_presets(person(request))}),
        "collections": Collection.objects.open_to(person(request)),
    }
    return render(request, "books/list.html", context)


def book(request: HttpRequest, pk: int) -> HttpResponse:
    user = person(request)
    shown = get_object_or_404(visible_books(user), pk=pk)
    flagged = Item.objects.filter(queue__book=shown, state__in=(State.ESCALATED, State.RESHOOT))
    busy = (
        shown.changed
        or shown.stage in MACHINE_STAGES
        or shown.jobs.filter(failed=False, priority__gt=BACKGROUND).exists()
    )
    context = {
        "book": shown,
        "busy": busy,
        "spreads_done": overview.spreads_done(shown),
        "problems": overview.problems_of(shown),
        "can_retry": shown.jobs.filter(failed=True).exists(),
        "queues": overview.queues_of(shown),
        "my_work": waiting_for(user, shown),
        "flagged": flagged.select_related("spread", "noted_by"),
        "questions": shown.questions.filter(kept_by=None).select_related("spread", "twin")[:50],
        "left": what_is_left(shown),
        "audit": audits.current(shown.pk),
        "decisions": shown.decisions.select_related("by", "audit")[:10],
        **overview.exports_of(shown),
        "in_care": Book.objects.in_care_of(user).filter(pk=pk).exists(),
    }
    return render(request, "books/book.html", context)


@require_POST
def retry(request: HttpRequest, pk: int) -> HttpResponse:
    jobs.retry_failed(book_in_sight(request, pk))
    return redirect("status") if "to_status" in request.GET else redirect("book", pk)
