from django.db.models import Count
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from accounts.access import for_supervisors, person
from books import services
from books.forms import BookForm, CollectionForm
from books.models import Book, Collection


def add_book(request: HttpRequest) -> HttpResponse:
    context = {"collections": Collection.objects.open_to(person(request))}
    return render(request, "books/add.html", context)


def add_photographs(request: HttpRequest, pk: int) -> HttpResponse:
    book = get_object_or_404(Book.objects.in_care_of(person(request)), pk=pk)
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
