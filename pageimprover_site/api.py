from dataclasses import asdict
from typing import Any

from django.db.models import QuerySet
from rest_framework import mixins, serializers, status, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.access import person, require_supervisor
from accounts.api import validated
from accounts.models import User
from books import services
from books.api import BookSerializer
from books.models import Book, Stage
from pageimprover_site import overview
from review.api.inputs import number
from review.readiness import what_is_left
from work import jobs
from work.selectors import visible_books


class BookSearch(serializers.Serializer):
    q = serializers.CharField(max_length=500, allow_blank=True, default="")
    stage = serializers.ChoiceField(Stage.choices, allow_blank=True, default="")
    collection = number(allow_null=True, default=None)


def search_books(user: User, q: str, **exact: Any) -> QuerySet[Book]:
    wanted = {field: value for field, value in exact.items() if value}
    return visible_books(user).filter(pk__in=Book.objects.matching(q), **wanted)


class Books(mixins.ListModelMixin, viewsets.GenericViewSet):
    serializer_class = BookSerializer

    def get_queryset(self) -> QuerySet[Book]:
        search = validated(BookSearch, self.request.query_params)
        return search_books(person(self.request), **search)

    def create(self, request: Request) -> Response:
        book = services.create_book(person(request), **validated(BookSerializer, request.data))
        return Response(BookSerializer(book).data, status.HTTP_201_CREATED)

    def retrieve(self, request: Request, pk: str) -> Response:
        book = self.get_object()
        progress = {
            "spreads_done": overview.spreads_done(book),
            "left_to_do": what_is_left(book),
            "problems": [asdict(problem) for problem in overview.problems_of(book)],
        }
        return Response({**BookSerializer(book).data, **progress})

    def partial_update(self, request: Request, pk: str) -> Response:
        require_supervisor(person(request))
        book, details = self.get_object(), validated(BookSerializer, request.data, partial=True)
        return Response(BookSerializer(services.change_book(book, **details)).data)

    @action(["post"], detail=True)
    def retry(self, request: Request, pk: str) -> Response:
        jobs.retry_failed(self.get_object())
        return Response(status=status.HTTP_204_NO_CONTENT)
