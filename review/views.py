from dataclasses import astuple, fields

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.access import for_supervisors, person
from accounts.api_tools import validated
from books.models import Book
from geometry.in_force import in_force_on
from pageimprover.errors import PageImproverError
from pageimprover.spreadsheets import to_csv
from review import audits, budget, figures, obstacles, outcomes, sheet, sign_off
from review.api import inputs
from review.forms import AssignmentForm
from work import assignment, selectors
from work.lookups import book_in_sight, spread_in_sight
from work.models import Kind

SHEET_PAGE = 2500
WORK_ROWS = 100
TABLES = {
    "stages": figures.StageCount,
    "stuck": obstacles.Obstacle,
    "queues": figures.QueueDepth,
    "operators": figures.OperatorFigures,
    "daily": figures.DayCount,
}


def my_work(request: HttpRequest) -> HttpResponse:
    rows = selectors.waiting_for(person(request))
    context = {
        "rows": rows[:WORK_ROWS],
        "more": len(rows[WORK_ROWS:]),
        "idle": None if rows else selectors.why_idle(person(request), None),
    }
    return render(request, "review/my_work.html", context)


def work_through(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    books = selectors.visible_books(person(request))
    book = None if pk is None else get_object_or_404(books, pk=pk)
    return render(request, "review/editor.html", {"book": book})


def edit_spread(request: HttpRequest, pk: int) -> HttpResponse:
    spread = spread_in_sight(request, pk)
    in_force_on(pk)  # Says why, if it has no crops to show.
    return render(request, "review/editor.html", {"book": spread.book, "spread": spread})


def contact_sheet(request: HttpRequest, pk: int) -> HttpResponse:
    book = book_in_sight(request, pk)
    view = validated(inputs.SheetView, request.GET)
    page = Paginator(sheet.entries(book, **view), SHEET_PAGE).get_page(request.GET.get("page"))
    choices = {"orders": sheet.Order.choices, "states": sheet.PageState.choices}
    return render(request, "review/sheet.html", {"book": book, "page": page, **view, **choices})


@for_supervisors
def assign(request: HttpRequest, pk: int, kind: str) -> HttpResponse:
    if kind not in Kind.values:
        raise Http404
    queue = assignment.queue_of(get_object_or_404(Book, pk=pk), kind)
    form = AssignmentForm(queue, request.POST or None)
    if form.is_valid():
        try:
            assignment.assign(person(request), queue.book, kind, **form.assignment())
        except PageImproverError as error:
            form.add_error(None, str(error))
        else:
            return redirect("book", pk)
    return render(request, "review/assign.html", {"queue": queue, "form": form})


@for_supervisors
@require_POST
def start_audit(request: HttpRequest, pk: int) -> HttpResponse:
    book = get_object_or_404(Book, pk=pk)
    audit = audits.start(person(request), book, **validated(inputs.Sample, request.POST))
    messages.success(request, _("Sides drawn for the audit: %d.") % audit.sampled)
    return redirect("book", pk)


@for_supervisors
@require_POST
def decide(request: HttpRequest, pk: int) -> HttpResponse:
    book = get_object_or_404(Book, pk=pk)
    sign_off.decide(person(request), book, **validated(inputs.SignOff, request.POST))
    return redirect("book", pk)


@for_supervisors
@require_POST
def unflag(request: HttpRequest, pk: int) -> HttpResponse:
    spread = spread_in_sight(request, pk)
    outcomes.unflag(person(request), spread)
    return redirect("book", spread.book_id)


@for_supervisors
def review_budget(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        budget.set_percent(person(request), **validated(inputs.BudgetShare, request.POST))
        messages.success(request, _("The budget is saved."))
        return redirect("budget")
    return render(request, "review/budget.html", {"budget": budget.describe()})


@for_supervisors
def dashboard(request: HttpRequest) -> HttpResponse:
    board = figures.dashboard(**validated(inputs.Period, request.GET))
    tallest = {
        "books": max(row.books for row in board.stages) or 1,
        "day": max(row.sides for row in board.daily) or 1,
        "operator": max(row.sides for row in board.operators) or 1,
    }
    return render(request, "review/dashboard.html", {"board": board, "most": tallest})


@for_supervisors
def dashboard_csv(request: HttpRequest, table: str) -> HttpResponse:
    if table not in TABLES:
        raise Http404
    rows = getattr(figures.dashboard(**validated(inputs.Period, request.GET)), table)
    content = to_csv([[column.name for column in fields(TABLES[table])], *map(astuple, rows)])
    headers = {"Content-Disposition": content_disposition_header(True, f"{table}.csv")}
    return HttpResponse(content, "text/csv; charset=utf-8", headers=headers)
