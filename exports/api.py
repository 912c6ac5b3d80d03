from django.db.models import QuerySet
from django.http import StreamingHttpResponse
from django.utils.http import content_disposition_header
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, serializers, status, viewsets
from rest_framework.decorators import action, api_view
from rest_framework.generics import get_object_or_404
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.access import person
from accounts.api_tools import validated
from exports import archive, services
from exports.models import Export, Format
from work.selectors import visible_books


class ExportRequest(serializers.Serializer):
    format = serializers.ChoiceField(Format.choices, default=Format.IMAGES)
    unreviewed = serializers.BooleanField(default=False)


class ExportSerializer(serializers.ModelSerializer):
    out_of_date = serializers.SerializerMethodField()

    class Meta:
        model = Export
        fields = [
            *("id", "book", "format", "created_at", "ready", "page_count", "pages_done"),
            *("unreviewed", "left_out", "out_of_date"),
        ]

    def get_out_of_date(self, export: Export) -> bool:
        return services.is_out_of_date(export)


class Exports(mixins.RetrieveModelMixin, viewsets.GenericViewSet):
    queryset = Export.objects.none()
    serializer_class = ExportSerializer

    def get_queryset(self) -> QuerySet[Export]:
        return Export.objects.filter(book__in=visible_books(person(self.request)))

    @extend_schema(responses={(200, "application/zip"): OpenApiTypes.BINARY})
    @action(["get"], detail=True)
    def download(self, request: Request, pk: str) -> StreamingHttpResponse:
        export = self.get_object()
        content = archive.stream(export)
        headers = {
            "Content-Length": len(content),
            "Content-Disposition": content_disposition_header(True, archive.file_name(export.book)),
        }
        return StreamingHttpResponse(content, "application/zip", headers=headers)


@extend_schema(methods=["GET"], responses=ExportSerializer(many=True))
@extend_schema(methods=["POST"], request=ExportRequest, responses={202: ExportSerializer})
@api_view(["GET", "POST"])
def exports_of_book(request: Request, pk: int) -> Response:
    book = get_object_or_404(visible_books(person(request)), pk=pk)
    if request.method == "GET":
        return Response(ExportSerializer(book.exports.all(), many=True).data)
    export = services.request_export(book, **validated(ExportRequest, request.data))
    return Response(ExportSerializer(export).data, status.HTTP_202_ACCEPTED)
