from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST
from rest_framework import serializers

from accounts.access import person
from accounts.api_tools import number, validated
from books import order
from books.api.uploads import OneFile
from books.lookups import book_in_care
from books.models import Book
from pageimprover.errors import PageImproverError
from review import mending, questions
from review.api.mending import Insertion, carry_out, question_in_care

PHOTOGRAPHS_A_PAGE = 1000


class Others(serializers.Serializer):
    also = serializers.ListField(child=number(), max_length=1000, default=list)


def photographs(request: HttpRequest, pk: int) -> HttpResponse:
    book = book_in_care(request, pk)
    if request.method == "POST":
        _mend(request, book)
        return (
            redirect("book", pk) if "to_book" in request.GET else redirect(request.get_full_path())
        )
    page = Paginator(book.spreads.all(), PHOTOGRAPHS_A_PAGE).get_page(request.GET.get("page"))
    context = {"book": book, "page": page, "folders": order.folders(book)}
    return render(request, "review/photographs.html", context)


@require_POST
def keep(request: HttpRequest, pk: int) -> HttpResponse:
    question = question_in_care(person(request), pk)
    others = question.book.questions.filter(pk__in=validated(Others, request.POST)["also"])
    for each in {question, *others}:
        questions.keep(person(request), each)
    return redirect("book", question.book_id)


def _mend(request: HttpRequest, book: Book) -> None:
    sent = request.POST.copy()
    sent.update(request.FILES)  # type: ignore[arg-type]
    if "whole_book" in sent:
        sent["action"] = "turn"
    if sent.get("action") == "insert":
        insertion = validated(Insertion, sent)
        mending.insert(book, insertion["file"], insertion["after"])
    elif sent.get("action") == "replace":
        ticked = [pk for pk in sent.getlist("spreads") if pk.isdecimal()]
        if len(chosen := book.spreads.filter(pk__in=ticked)) != 1:
            raise PageImproverError(_("Tick the one photograph that the new one replaces."))
        mending.replace(person(request), chosen[0], validated(OneFile, sent)["file"])
    else:
        carry_out(person(request), book, sent)
