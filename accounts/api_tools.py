"""Small things that every app's API uses."""

from typing import Any

from drf_spectacular.plumbing import resolve_type_hint
from rest_framework import serializers


def validated(serializer: type[serializers.Serializer], data: Any, **options: Any) -> Any:
    checked = serializer(data=data, **options)
    checked.is_valid(raise_exception=True)
    return checked.validated_data


def number(**options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(**{"min_value": 0, "max_value": 2**31 - 2, **options})


def shape(hint: Any, status: int = 200) -> dict[int, Any]:
    """Describes a response in the OpenAPI schema by the type of its payload."""
    return {status: resolve_type_hint(hint)}
