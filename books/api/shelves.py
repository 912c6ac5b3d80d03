from django.db.models import QuerySet
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_view
from rest_framework import mixins, serializers, status, viewsets
from rest_framework.decorators import action, api_view, parser_classes, permission_classes
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.access import IsSupervisor, SupervisorsWrite, person
from accounts.api_tools import number, validated
from accounts.models import User
from books import binning, services
from books.api.uploads import OneFile
from books.catalogue import import_details
from books.models import DETAILS, Book, Collection


class CollectionSerializer(serializers.ModelSerializer):
    members = serializers.PrimaryKeyRelatedField(
        queryset=User.objects.all(), pk_field=number(), many=True, required=False
    )

    class Meta:
        model = Collection
        fields = ["id", "name", "direction", "rig_picks", "members"]


class BookSerializer(serializers.ModelSerializer):
    collection = serializers.PrimaryKeyRelatedField(
        queryset=Collection.objects.all(), pk_field=number(), allow_null=True, required=False
    )

    class Meta:
        model = Book
        read_only_fields = ["id", "stage", "stage_since", "spread_count", "passed_over"]
        fields = [*read_only_fields, *DETAILS]
        extra_kwargs = {"direction": {"required": False}}


class ImportedSerializer(serializers.Serializer):
    created = BookSerializer(many=True)
    updated = BookSerializer(many=True)
    ignored_columns = serializers.ListField(child=serializers.CharField())


class Emptying(serializers.Serializer):
    books = serializers.ListField(child=number(), max_length=10_000, default=list)


@extend_schema_view(list=extend_schema(parameters=[OpenApiParameter("name")]))
class Collections(mixins.CreateModelMixin, mixins.UpdateModelMixin, viewsets.ReadOnlyModelViewSet):
    queryset = Collection.objects.prefetch_related("members")
    serializer_class = CollectionSerializer
    permission_classes = [SupervisorsWrite]
    http_method_names = ["get", "post", "patch"]

    def filter_queryset(self, queryset: QuerySet[Collection]) -> QuerySet[Collection]:  # type: ignore[override]
        if name := self.request.query_params.get("name"):
            queryset = queryset.filter(pk__in=[c.pk for c in services.collections_called(name)])
        return queryset & Collection.objects.open_to(person(self.request))


class Bin(mixins.ListModelMixin, viewsets.GenericViewSet):
    queryset = binning.binned()
    serializer_class = BookSerializer
    permission_classes = [IsSupervisor]

    @extend_schema(request=None, responses={204: None})
    @action(["post"], detail=True)
    def restore(self, request: Request, pk: str) -> Response:
        binning.restore(person(request), self.get_object())
        return Response(status=status.HTTP_204_NO_CONTENT)

    @extend_schema(request=Emptying, responses={204: None})
    @action(["post"], detail=False)
    def empty(self, request: Request) -> Response:
        """Destroy these binned books and their photographs. Only an administrator can."""
        binning.empty(person(request), **validated(Emptying, request.data))
        return Response(status=status.HTTP_204_NO_CONTENT)


@extend_schema(request=OneFile, responses=ImportedSerializer)
@api_view(["POST"])
@parser_classes([MultiPartParser])
@permission_classes([IsSupervisor])
def catalogue(request: Request) -> Response:
    """Create or update books from a CSV of their details."""
    imported = import_details(person(request), **validated(OneFile, request.data))
    return Response(ImportedSerializer(imported).data)
