from dataclasses import asdict
from typing import Any

from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import mixins, serializers, status, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.access import person, require_supervisor
from accounts.api_tools import number, validated
from accounts.models import User
from books import binning, services
from books.api.shelves import BookSerializer
from books.models import Book, Stage
from pageimprover_site import overview
from review.readiness import what_is_left
from work import jobs
from work.selectors import visible_books


class BookSearch(serializers.Serializer):
    q = serializers.CharField(max_length=500, allow_blank=True, default="")
    name = serializers.CharField(
        max_length=600, allow_blank=True, default="", help_text="A whole title or identifier."
    )
    stage = serializers.ChoiceField(Stage.choices, allow_blank=True, default="")
    collection = number(allow_null=True, default=None)


def search_books(user: User, q: str, name: str, **exact: Any) -> QuerySet[Book]:
    wanted = {field: value for field, value in exact.items() if value}
    if name:
        wanted["pk__in"] = [book.pk for book in services.books_called(name)]
    return (visible_books(user) & Book.objects.matching(q)).filter(**wanted)


class BookProgress(BookSerializer):
    spreads_done = serializers.SerializerMethodField()
    left_to_do = serializers.SerializerMethodField()
    problems = serializers.SerializerMethodField()

    class Meta(BookSerializer.Meta):
        fields = [*BookSerializer.Meta.fields, "spreads_done", "left_to_do", "problems"]

    def get_spreads_done(self, book: Book) -> int:
        return overview.spreads_done(book)

    def get_left_to_do(self, book: Book) -> list[str]:
        return what_is_left(book)

    def get_problems(self, book: Book) -> list[dict[str, Any]]:
        return [asdict(problem) for problem in overview.problems_of(book)]


@extend_schema_view(list=extend_schema(parameters=[BookSearch]))
class Books(mixins.ListModelMixin, viewsets.GenericViewSet):
    queryset = Book.objects.none()
    serializer_class = BookSerializer

    def get_queryset(self) -> QuerySet[Book]:
        search = validated(BookSearch, self.request.query_params)
        return search_books(person(self.request), **search)

    def create(self, request: Request) -> Response:
        book = services.create_book(person(request), **validated(BookSerializer, request.data))
        return Response(BookSerializer(book).data, status.HTTP_201_CREATED)

    @extend_schema(responses=BookProgress)
    def retrieve(self, request: Request, pk: str) -> Response:
        return Response(BookProgress(self.get_object()).data)

    def destroy(self, request: Request, pk: str) -> Response:
        """Move the book to the bin."""
        binning.delete(person(request), self.get_object())
        return Response(status=status.HTTP_204_NO_CONTENT)

    def partial_update(self, request: Request, pk: str) -> Response:
        require_supervisor(person(request))
        book, details = self.get_object(), validated(BookSerializer, request.data, partial=True)
        return Response(BookSerializer(services.change_book(book, **details)).data)

    @extend_schema(request=None, responses={204: None})
    @action(["post"], detail=True)
    def retry(self, request: Request, pk: str) -> Response:
        jobs.retry_failed(self.get_object())
        return Response(status=status.HTTP_204_NO_CONTENT)
