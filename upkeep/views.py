from dataclasses import asdict
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import api_view, permission_classes
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.access import IsSupervisor, for_supervisors
from accounts.api_tools import shape
from upkeep import status


@for_supervisors
def status_page(request: HttpRequest) -> HttpResponse:
    return render(request, "upkeep/status.html", {"status": status.status()})


@extend_schema(responses=shape(dict[str, Any]))
@api_view(["GET"])
@permission_classes([IsSupervisor])
def status_data(request: Request) -> Response:
    return Response(asdict(status.status()))


@login_not_required
def health(request: HttpRequest) -> HttpResponse:
    answers = status.health()
    return JsonResponse(answers, status=200 if all(answers.values()) else 503)
