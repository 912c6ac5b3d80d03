from dataclasses import asdict
from typing import Any

from django.http import Http404
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers, status
from rest_framework.decorators import api_view, permission_classes
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.access import IsSupervisor, SupervisorsWrite, person
from accounts.api_tools import shape, validated
from review import audits, budget, figures, sheet, sign_off
from review.api import inputs, shapes
from review.models import Audit, Decision
from work.assignment import assign
from work.lookups import book_in_sight
from work.models import Kind, Queue


class AuditSerializer(serializers.ModelSerializer):
    estimate = serializers.SerializerMethodField()

    class Meta:
        model = Audit
        fields = ["created_at", "current", "population", "sampled", "checked", "passed", "estimate"]

    def get_estimate(self, audit: Audit) -> dict[str, float] | None:
        return asdict(audit.estimate) if audit.estimate else None


class DecisionSerializer(serializers.ModelSerializer):
    audit = AuditSerializer(allow_null=True)

    class Meta:
        model = Decision
        fields = ["by", "created_at", "approved", "stands", "note", "audit"]


@extend_schema(parameters=[inputs.SheetView], responses=shape(list[shapes.SheetEntry]))
@api_view(["GET"])
def pages(request: Request, pk: int) -> Response:
    book, view = book_in_sight(request, pk), validated(inputs.SheetView, request.query_params)
    return Response([_entry_payload(entry) for entry in sheet.entries(book, **view)])


@extend_schema(
    parameters=[OpenApiParameter("kind", location="path", enum=Kind.values)],
    request=inputs.Assignment,
    responses=shape(shapes.Assigned),
)
@api_view(["GET", "PUT"])
@permission_classes([SupervisorsWrite])
def queue(request: Request, pk: int, kind: str) -> Response:
    book = book_in_sight(request, pk)
    if kind not in Kind.values:
        raise Http404
    if request.method == "PUT":
        assign(person(request), book, kind, **validated(inputs.Assignment, request.data))
    found = book.queues.filter(kind=kind).first()
    shares = list(found.shares.values("operator", "percent")) if found else []
    found = found or Queue()
    return Response({"shares": shares, "priority": found.priority, "due": found.due})


@extend_schema(methods=["GET"], responses=AuditSerializer(many=True))
@extend_schema(methods=["POST"], request=inputs.Sample, responses={201: AuditSerializer})
@api_view(["GET", "POST"])
@permission_classes([SupervisorsWrite])
def audit(request: Request, pk: int) -> Response:
    book = book_in_sight(request, pk)
    if request.method == "GET":
        return Response(AuditSerializer(book.audits.order_by("-id"), many=True).data)
    started = audits.start(person(request), book, **validated(inputs.Sample, request.data))
    return Response(AuditSerializer(started).data, status.HTTP_201_CREATED)


@extend_schema(methods=["GET"], responses=DecisionSerializer(many=True))
@extend_schema(methods=["POST"], request=inputs.SignOff, responses={201: DecisionSerializer})
@api_view(["GET", "POST"])
@permission_classes([SupervisorsWrite])
def decisions(request: Request, pk: int) -> Response:
    book = book_in_sight(request, pk)
    if request.method == "GET":
        return Response(DecisionSerializer(book.decisions.select_related("audit"), many=True).data)
    made = sign_off.decide(person(request), book, **validated(inputs.SignOff, request.data))
    return Response(DecisionSerializer(made).data, status.HTTP_201_CREATED)


@extend_schema(parameters=[inputs.Period], responses=shape(dict[str, Any]))
@api_view(["GET"])
@permission_classes([IsSupervisor])
def dashboard(request: Request) -> Response:
    return Response(asdict(figures.dashboard(**validated(inputs.Period, request.query_params))))


@extend_schema(request=inputs.BudgetShare, responses=shape(dict[str, Any]))
@api_view(["GET", "PUT"])
@permission_classes([IsSupervisor])
def review_budget(request: Request) -> Response:
    if request.method == "PUT":
        budget.set_percent(person(request), **validated(inputs.BudgetShare, request.data))
    return Response(asdict(budget.describe()))


def _entry_payload(entry: sheet.Entry) -> shapes.SheetEntry:
    return {
        "number": entry.number,
        "spread": entry.spread.pk,
        "name": entry.spread.name,
        "side": entry.side,
        "state": entry.state,
        "error": entry.spread.error,
        "corners": entry.crop.as_list() if entry.crop else None,
        "doubt": entry.doubt,
        "disagreement_px": entry.disagreement_px,
        "deviation_px": entry.deviation_px,
        "image": entry.image,
    }
