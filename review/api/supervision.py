from dataclasses import asdict
from typing import Any

from django.http import Http404
from rest_framework import serializers, status
from rest_framework.decorators import api_view, permission_classes
from rest_framework.generics import get_object_or_404
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.access import IsSupervisor, SupervisorsWrite, person
from accounts.api import validated
from books.models import Book
from review import audits, figures, sheet, sign_off
from review.api import inputs
from review.models import Audit, Decision
from work.assignment import assign
from work.models import Kind, Queue
from work.selectors import visible_books


class AuditSerializer(serializers.ModelSerializer):
    estimate = serializers.SerializerMethodField()

    class Meta:
        model = Audit
        fields = ["created_at", "current", "population", "sampled", "checked", "passed", "estimate"]

    def get_estimate(self, audit: Audit) -> dict[str, float] | None:
        return asdict(audit.estimate) if audit.estimate else None


class DecisionSerializer(serializers.ModelSerializer):
    audit = AuditSerializer()

    class Meta:
        model = Decision
        fields = ["by", "created_at", "approved", "stands", "note", "audit"]


def _book(request: Request, pk: int) -> Book:
    return get_object_or_404(visible_books(person(request)), pk=pk)


@api_view(["GET"])
def pages(request: Request, pk: int) -> Response:
    book, view = _book(request, pk), validated(inputs.SheetView, request.query_params)
    return Response([_entry_payload(entry) for entry in sheet.entries(book, **view)])


@api_view(["GET", "PUT"])
@permission_classes([SupervisorsWrite])
def queue(request: Request, pk: int, kind: str) -> Response:
    book = _book(request, pk)
    if kind not in Kind.values:
        raise Http404
    if request.method == "PUT":
        assign(person(request), book, kind, **validated(inputs.Assignment, request.data))
    found = book.queues.filter(kind=kind).first()
    shares = list(found.shares.values("operator", "percent")) if found else []
    found = found or Queue()
    return Response({"shares": shares, "priority": found.priority, "due": found.due})


@api_view(["GET", "POST"])
@permission_classes([SupervisorsWrite])
def audit(request: Request, pk: int) -> Response:
    book = _book(request, pk)
    if request.method == "GET":
        return Response(AuditSerializer(book.audits.order_by("-id"), many=True).data)
    started = audits.start(person(request), book, **validated(inputs.Sample, request.data))
    return Response(AuditSerializer(started).data, status.HTTP_201_CREATED)


@api_view(["GET", "POST"])
@permission_classes([SupervisorsWrite])
def decisions(request: Request, pk: int) -> Response:
    book = _book(request, pk)
    if request.method == "GET":
        return Response(DecisionSerializer(book.decisions.select_related("audit"), many=True).data)
    made = sign_off.decide(person(request), book, **validated(inputs.SignOff, request.data))
    return Response(DecisionSerializer(made).data, status.HTTP_201_CREATED)


@api_view(["GET"])
@permission_classes([IsSupervisor])
def dashboard(request: Request) -> Response:
    return Response(asdict(figures.dashboard(**validated(inputs.Period, request.query_params))))


def _entry_payload(entry: sheet.Entry) -> dict[str, Any]:
    return {
        "number": entry.number,
        "spread": entry.spread.pk,
        "name": entry.spread.name,
        "side": entry.side,
        "state": entry.state,
        "error": entry.spread.error,
        "corners": entry.crop.as_list() if entry.crop else None,
        "disagreement_px": entry.disagreement_px,
        "deviation_px": entry.deviation_px,
        "image": entry.image,
    }
