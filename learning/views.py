from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view, permission_classes
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.access import IsSupervisor, for_supervisors
from accounts.api_tools import number, shape, validated
from books.models import Collection
from geometry import activations
from geometry.models import RegisteredModel
from learning import services


class ModelAction(serializers.Serializer):
    action = serializers.ChoiceField(["train", "compare", "activate", "go_back"])
    collection = serializers.PrimaryKeyRelatedField(
        queryset=Collection.objects.all(), pk_field=number()
    )
    model = serializers.PrimaryKeyRelatedField(
        queryset=RegisteredModel.objects.all(),
        pk_field=number(),
        allow_null=True,
        default=None,
        help_text="None is the built-in one.",
    )


def _carry_out(data: Any) -> None:
    sent = validated(ModelAction, data)
    if sent["action"] == "train":
        services.start_training(sent["collection"])
    elif sent["action"] == "go_back":
        activations.go_back(sent["collection"])
    elif sent["action"] == "activate":
        activations.activate(sent["collection"], sent["model"])
    elif sent["model"]:
        services.start_trials(sent["model"], sent["collection"])
    else:
        raise serializers.ValidationError({"model": "Name the candidate."})


@for_supervisors
def models_page(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        _carry_out(request.POST)
        return redirect("models")
    found = services.overview()
    is_training = any(each["training"] is not None for each in found["collections"])
    busy = is_training or any(
        not trial["outcome"] for each in found["models"] for trial in each["trials"]
    )
    return render(request, "learning/models.html", {**found, "busy": busy})


@extend_schema(request=ModelAction, responses=shape(dict[str, Any]))
@api_view(["GET", "POST"])
@permission_classes([IsSupervisor])
def models_data(request: Request) -> Response:
    if request.method == "POST":
        _carry_out(request.data)
    return Response(services.overview())
