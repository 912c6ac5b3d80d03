import io
from dataclasses import asdict
from typing import Any, Literal, TypedDict

from django.utils.translation import gettext as _
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import generics, serializers, status
from rest_framework.decorators import api_view
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.api_tools import shape, validated
from books import attaching, intake
from books.lookups import book_in_care
from books.models import Book, Spread
from books.receiving import Received, named, receive
from pageimprover import limits
from pageimprover.errors import PageImproverError
from pageimprover.folders import sort_out


class Receipt(TypedDict):
    name: str
    status: Literal["stored", "known", "replaced", "passed_over"]
    sha256: str
    spread: int | None


class KnownUpload(TypedDict):
    name: str
    sha256: str


class Known(TypedDict):
    uploads: list[KnownUpload]


class Sorted(TypedDict):
    photographs: list[str]
    passed_over: list[str]


def _name(**options: Any) -> serializers.CharField:
    return serializers.CharField(max_length=limits.LONGEST_NAME, trim_whitespace=False, **options)


def _many(child: serializers.Field) -> serializers.ListField:
    return serializers.ListField(child=child, max_length=limits.MOST_FILES, default=list)


def _checksum(**options: Any) -> serializers.RegexField:
    return serializers.RegexField(r"^[0-9a-fA-F]{64}$", **options)


class Names(serializers.Serializer):
    names = _many(_name())


class Check(Names):
    checksums = _many(_checksum())


class Finish(serializers.Serializer):
    passed_over = _many(_name())


class OneFile(serializers.Serializer):
    file = serializers.FileField(allow_empty_file=True)


class Files(serializers.Serializer):
    file = serializers.ListField(child=serializers.FileField(allow_empty_file=True), min_length=1)
    name = _many(_name())


class CheckedFiles(Files):
    sha256 = _many(_checksum())


class BareFile(serializers.Serializer):
    name = _name(help_text="The path inside the book's folder.")
    sha256 = _checksum(required=False, help_text="If given, other bytes are refused.")


class PhotographSerializer(serializers.ModelSerializer):
    sha256 = serializers.CharField(source="master_id")

    class Meta:
        model = Spread
        fields = ["id", "name", "position", "sha256", "frame", "turn", "excluded", "error"]


class Photographs(generics.ListAPIView):
    serializer_class = PhotographSerializer
    parser_classes = [MultiPartParser]
    queryset = Spread.objects.none()

    def filter_queryset(self, queryset: Any) -> Any:
        return book_in_care(self.request, self.kwargs["pk"]).spreads.all()

    @extend_schema(request=CheckedFiles, responses=shape(list[Receipt], 201))
    def post(self, request: Request, pk: int) -> Response:
        """Upload photographs or ZIPs of them, each perhaps with a `name` and a `sha256`."""
        book, sent = book_in_care(request, pk), validated(CheckedFiles, request.data)
        return _take(book, named(sent["file"], sent["name"]), sent["sha256"])

    @extend_schema(
        request={"application/octet-stream": OpenApiTypes.BINARY},
        parameters=[BareFile],
        responses=shape(list[Receipt], 201),
    )
    def put(self, request: Request, pk: int) -> Response:
        """Upload one photograph or ZIP as the body of the request, which is the fastest way."""
        book, sent = book_in_care(request, pk), validated(BareFile, request.query_params)
        with receive(sent["name"], request.stream or io.BytesIO()) as file:
            return _take(book, [file], [sent["sha256"]] if "sha256" in sent else [])


@extend_schema(request=Names, responses=shape(Sorted))
@api_view(["POST"])
def sort_out_names(request: Request) -> Response:
    """Which of a folder's files are worth sending, in natural order."""
    listing = sort_out(validated(Names, request.data)["names"])
    attaching.check_count(len(listing.photographs))
    return Response(asdict(listing))


@extend_schema(request=Check, responses=shape(Known))
@api_view(["POST"])
def check(request: Request, pk: int) -> Response:
    """The book's uploads that have any of these names or checksums."""
    book, sent = book_in_care(request, pk), validated(Check, request.data)
    names, checksums = set(sent["names"]), {checksum.lower() for checksum in sent["checksums"]}
    uploads = [
        KnownUpload(name=name, sha256=sha256)
        for name, sha256 in book.uploads.values_list("name", "master")
        if name in names or sha256 in checksums
    ]
    return Response(Known(uploads=uploads))


@extend_schema(request=Finish, responses={204: None})
@api_view(["POST"])
def finish(request: Request, pk: int) -> Response:
    """Say that every photograph has been sent."""
    intake.finish(book_in_care(request, pk), **validated(Finish, request.data))
    return Response(status=status.HTTP_204_NO_CONTENT)


def _take(book: Book, files: list[Received], checksums: list[str]) -> Response:
    if checksums and [each.lower() for each in checksums] != [file.sha256 for file in files]:
        raise PageImproverError(_("What arrived does not match its checksum. Send it again."))
    return Response([asdict(each) for each in intake.take(book, files)], status.HTTP_201_CREATED)
