from django import forms
from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from accounts.access import for_supervisors, person
from accounts.api_tools import validated
from exports import services
from exports.api import Choice, ManyBooks
from exports.models import SETTINGS, Export, Preset
from work.lookups import book_in_sight
from work.selectors import visible_books

EXPORTS_A_PAGE = 100


class PresetForm(forms.ModelForm):
    class Meta:
        model = Preset
        fields = ["name", "collection", *SETTINGS]


@require_POST
def start_export(request: HttpRequest, pk: int) -> HttpResponse:
    book = book_in_sight(request, pk)
    services.request_export(book, **validated(Choice, request.POST))
    return redirect("book", pk)


def exports(request: HttpRequest) -> HttpResponse:
    books = visible_books(person(request))
    if request.method == "POST":
        ticked = books.filter(pk__in=validated(ManyBooks, request.POST)["books"])
        _made, refused = services.request_many(ticked, **validated(Choice, request.POST))
        for book, why in refused.items():
            messages.error(request, f"{book}: {why}")
        return redirect("exports")
    recent = services.listed(Export.objects.filter(book__in=books)).select_related("book")
    return render(
        request,
        "exports/list.html",
        {"page": Paginator(recent, EXPORTS_A_PAGE).get_page(request.GET.get("page"))},
    )


@for_supervisors
def presets(request: HttpRequest, pk: int | None = None) -> HttpResponse:
    chosen = None if pk is None else get_object_or_404(Preset, pk=pk)
    form = PresetForm(request.POST or None, instance=chosen)
    if chosen and "delete" in request.POST:
        chosen.delete()
    elif form.is_valid():
        form.save()
    else:
        context = {
            "form": form,
            "chosen": chosen,
            "presets": Preset.objects.select_related("collection"),
        }
        return render(request, "exports/presets.html", context)
    return redirect("presets")
