from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from accounts.access import for_supervisors, person
from accounts.api_tools import validated
from books import binning, services
from books.api.shelves import Emptying
from books.api.uploads import OneFile
from books.catalogue import import_details
from books.forms import BookForm, CollectionForm
from books.lookups import book_in_care
from books.models import Book, Collection


def add_book(request: HttpRequest) -> HttpResponse:
    context = {"collections": Collection.objects.open_to(person(request))}
    return render(request, "books/add.html", context)


def add_photographs(request: HttpRequest, pk: int) -> HttpResponse:
    book = book_in_care(request, pk)
    return render(request, "books/add.html", {"book": book})


@for_supervisors
def book_details(request: HttpRequest, pk: int) -> HttpResponse:
    book = get_object_or_404(Book, pk=pk)
    form = BookForm(request.POST or None, instance=Book.objects.get(pk=pk))
    if form.is_valid():
        services.change_book(book, **form.cleaned_data)
        return redirect("book", pk)
    return render(request, "books/details.html", {"book": book, "form": form})


@for_supervisors
def collections(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    chosen = None if pk is None else get_object_or_404(Collection, pk=pk)
    form = CollectionForm(request.POST or None, instance=chosen)
    if form.is_valid():
        form.save()
        return redirect("collections")
    listed = Collection.objects.annotate(book_count=Count("books")).order_by("name")
    context = {"form": form, "chosen": chosen, "collections": listed.prefetch_related("members")}
    return render(request, "books/collections.html", context)


@for_supervisors
def import_books(request: HttpRequest) -> HttpResponse:
    imported = None
    if request.method == "POST":
        imported = import_details(person(request), **validated(OneFile, request.FILES))
    return render(request, "books/import.html", {"imported": imported})


@for_supervisors
@require_POST
def delete_book(request: HttpRequest, pk: int) -> HttpResponse:
    binning.delete(person(request), get_object_or_404(Book, pk=pk))
    return redirect("bin")


@for_supervisors
def show_bin(request: HttpRequest) -> HttpResponse:
    return render(request, "books/bin.html", {"books": binning.binned()})


@for_supervisors
@require_POST
def restore_book(request: HttpRequest, pk: int) -> HttpResponse:
    binning.restore(person(request), get_object_or_404(binning.binned(), pk=pk))
    return redirect("book", pk)


@for_supervisors
@require_POST
def empty_bin(request: HttpRequest) -> HttpResponse:
    binning.empty(person(request), **validated(Emptying, request.POST))
    return redirect("bin")
