from django.db.models import QuerySet
from rest_framework import mixins, serializers, status, viewsets
from rest_framework.decorators import api_view, parser_classes
from rest_framework.generics import get_object_or_404
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.access import SupervisorsWrite, person
from accounts.api import validated
from books import intake
from books.models import Book, Collection, Spread
from pageimprover.folders import sort_out


class CollectionSerializer(serializers.ModelSerializer):
    class Meta:
        model = Collection
        fields = ["id", "name", "direction", "members"]


class BookSerializer(serializers.ModelSerializer):
    class Meta:
        model = Book
        read_only_fields = ["id", "stage", "stage_since", "spread_count", "passed_over"]
        fields = [
            *read_only_fields,
            *("title", "author", "identifier", "notes", "direction", "collection"),
        ]
        extra_kwargs = {"direction": {"required": False}, "title": {"validators": []}}


class PhotographSerializer(serializers.ModelSerializer):
    sha256 = serializers.CharField(source="master_id")

    class Meta:
        model = Spread
        fields = ["id", "name", "position", "sha256", "error"]


class NamesSerializer(serializers.Serializer):
    names = serializers.ListField(
        child=serializers.CharField(max_length=intake.LONGEST_NAME, trim_whitespace=False),
        max_length=5 * intake.MOST_SPREADS,
        default=list,
    )


class UploadSerializer(serializers.Serializer):
    file = serializers.FileField(allow_empty_file=True)
    name = serializers.CharField(required=False, trim_whitespace=False)


class Collections(mixins.CreateModelMixin, mixins.UpdateModelMixin, viewsets.ReadOnlyModelViewSet):
    serializer_class = CollectionSerializer
    permission_classes = [SupervisorsWrite]
    http_method_names = ["get", "post", "patch"]

    def get_queryset(self) -> QuerySet[Collection]:
        return Collection.objects.open_to(person(self.request)).prefetch_related("members")


@api_view(["POST"])
def sort_out_names(request: Request) -> Response:
    listing = sort_out(validated(NamesSerializer, request.data)["names"])
    intake.check_count(len(listing.photographs))
    return Response({"photographs": listing.photographs, "passed_over": listing.passed_over})


@api_view(["POST"])
@parser_classes([MultiPartParser])
def upload(request: Request, pk: int) -> Response:
    book = get_object_or_404(Book.objects.in_care_of(person(request)), pk=pk)
    sent = validated(UploadSerializer, request.data)
    spread = intake.add_photograph(book, sent.get("name", sent["file"].name), sent["file"].file)
    return Response(PhotographSerializer(spread).data, status.HTTP_201_CREATED)


@api_view(["POST"])
def finish(request: Request, pk: int) -> Response:
    book = get_object_or_404(Book.objects.in_care_of(person(request)), pk=pk)
    intake.finish(book, validated(NamesSerializer, request.data)["names"])
    return Response(status=status.HTTP_204_NO_CONTENT)
