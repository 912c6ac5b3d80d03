from typing import Any

from django.db.models import Q, QuerySet
from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers, status, viewsets
from rest_framework.decorators import action, api_view
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.access import SupervisorsWrite, person
from accounts.api_tools import number, shape, validated
from accounts.models import User
from books.models import Collection
from exports import archive, services
from exports.models import SETTINGS, Export, Format, Preset
from exports.planning import Plan
from work.lookups import book_in_sight
from work.selectors import visible_books

MOST_BOOKS = 500


class Settings(serializers.ModelSerializer):
    class Meta:
        model = Preset
        fields = SETTINGS

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, dict) and (unknown := data.keys() - self.fields.keys() - {"id"}):
            raise serializers.ValidationError(
                dict.fromkeys(unknown, f"It is not one of: {', '.join(SETTINGS)}.")
            )
        return super().to_internal_value(data)


class PresetSerializer(Settings):
    collection = serializers.PrimaryKeyRelatedField(
        queryset=Collection.objects.all(), pk_field=number(), allow_null=True, required=False
    )

    class Meta:
        model = Preset
        fields = ["id", "name", "collection", *SETTINGS]


class Choice(serializers.Serializer):
    format = serializers.ChoiceField(Format.choices, default=Format.IMAGES)
    unreviewed = serializers.BooleanField(default=False)
    preset = serializers.CharField(max_length=100, allow_blank=True, default="")


class ExportRequest(Choice):
    settings = Settings(required=False)


class ManyBooks(serializers.Serializer):
    books = serializers.ListField(child=number(), min_length=1, max_length=MOST_BOOKS)


class ManyRequest(ExportRequest, ManyBooks):
    pass


class Part(serializers.Serializer):
    part = number(default=0, help_text="Which of its files, from 0.")


class ExportSerializer(serializers.ModelSerializer):
    out_of_date = serializers.SerializerMethodField()

    class Meta:
        model = Export
        fields = [
            *("id", "book", "format", "created_at", "ready", "page_count", "pages_done"),
            *("unreviewed", "left_out", "out_of_date", "settings", "files", "notes"),
        ]

    def get_out_of_date(self, export: Export) -> bool:
        return services.is_out_of_date(export, self.context.get("plan"))


def visible_presets(user: User) -> QuerySet[Preset]:
    return Preset.objects.filter(
        Q(collection=None) | Q(collection__in=Collection.objects.open_to(user))
    )


class Presets(viewsets.ModelViewSet):
    queryset = Preset.objects.none()
    serializer_class = PresetSerializer
    permission_classes = [SupervisorsWrite]
    http_method_names = ["get", "post", "patch", "delete"]

    def get_queryset(self) -> QuerySet[Preset]:
        return visible_presets(person(self.request))


class Exports(mixins.RetrieveModelMixin, viewsets.GenericViewSet):
    queryset = Export.objects.none()
    serializer_class = ExportSerializer

    def get_queryset(self) -> QuerySet[Export]:
        return services.listed(Export.objects.filter(book__in=visible_books(person(self.request))))

    @extend_schema(request=ManyRequest, responses=shape(dict[str, Any], 202))
    def create(self, request: Request) -> Response:
        """Export many books. Gives each one's export, or why it was refused."""
        sent = validated(ManyRequest, request.data)
        asked = sent.pop("books")
        made, refused = services.request_many(
            visible_books(person(request)).filter(pk__in=asked), **sent
        )
        exports, causes = (
            {each.book_id: each.pk for each in made},
            {b.pk: why for b, why in refused.items()},
        )
        causes = {pk: causes.get(pk, "There is no such book.") for pk in asked if pk not in exports}
        return Response({"exports": exports, "refused": causes}, status.HTTP_202_ACCEPTED)

    @extend_schema(parameters=[Part], responses={(200, "*/*"): OpenApiTypes.BINARY})
    @action(["get"], detail=True)
    def download(self, request: Request, pk: str) -> StreamingHttpResponse:
        found = archive.download(self.get_object(), **validated(Part, request.query_params))
        headers = {
            "Content-Length": found.size,
            "Content-Disposition": content_disposition_header(True, found.name),
        }
        return StreamingHttpResponse(found.chunks, found.media_type, headers=headers)


@extend_schema(methods=["GET"], responses=ExportSerializer(many=True))
@extend_schema(methods=["POST"], request=ExportRequest, responses={202: ExportSerializer})
@api_view(["GET", "POST"])
def exports_of_book(request: Request, pk: int) -> Response:
    book = book_in_sight(request, pk)
    if request.method == "GET":
        return Response(
            ExportSerializer(
                services.listed(book.exports.all()), many=True, context={"plan": Plan(book)}
            ).data
        )
    export = services.request_export(book, **validated(ExportRequest, request.data))
    return Response(ExportSerializer(export).data, status.HTTP_202_ACCEPTED)
