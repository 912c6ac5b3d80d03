from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status
from rest_framework.decorators import api_view, parser_classes
from rest_framework.generics import get_object_or_404
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.access import person
from accounts.api_tools import number, validated
from accounts.models import User
from books import order
from books.api.uploads import Files, OneFile
from books.lookups import book_in_care
from books.models import Book, Spread
from books.receiving import named
from pageimprover.limits import LONGEST_NAME, MOST_SPREADS
from review import mending, questions
from review.models import Question
from work.lookups import book_in_sight

NEEDS = {
    "turn": ["quarters"],
    "exclude": ["spreads"],
    "include": ["spreads"],
    "move": ["spreads", "after"],
    "sort": ["by"],
    "interleave": ["left", "right"],
}


class Mend(serializers.Serializer):
    action = serializers.ChoiceField(list(NEEDS))
    spreads = serializers.ListField(child=number(), max_length=MOST_SPREADS, required=False)
    whole_book = serializers.BooleanField(default=False, help_text="For a turn.")
    quarters = serializers.ChoiceField([1, 2, 3], required=False, help_text="Clockwise.")
    after = number(required=False, help_text="A position, or 0 for the front.")
    by = serializers.ChoiceField(["name", "time", "reverse"], required=False)
    left = serializers.CharField(max_length=LONGEST_NAME, required=False)
    right = serializers.CharField(max_length=LONGEST_NAME, required=False)

    def validate(self, sent: dict[str, Any]) -> dict[str, Any]:
        part_turn = ["spreads"] if sent["action"] == "turn" and not sent["whole_book"] else []
        if lacking := [
            key for key in NEEDS[sent["action"]] + part_turn if sent.get(key) in (None, [])
        ]:
            raise serializers.ValidationError(dict.fromkeys(lacking, "Choose or give this first."))
        return sent


class Insertion(Files):
    after = number(help_text="A position, or 0 for the front.")


class QuestionSerializer(serializers.ModelSerializer):
    class Meta:
        model = Question
        fields = ["id", "doubt", "text", "spread", "twin", "kept_by"]


def carry_out(by: User, book: Book, data: Any) -> None:
    sent = validated(Mend, data)
    spreads, action = sent.get("spreads", []), sent["action"]
    if book.spreads.filter(pk__in=spreads).count() < len(set(spreads)):
        raise serializers.ValidationError({"spreads": "Some of these are not in this book."})
    if action == "turn":
        mending.turn(by, book, sent["quarters"], None if sent["whole_book"] else spreads)
    elif action == "move":
        order.move(book, spreads, sent["after"])
    elif action == "sort":
        order.sort(book, sent["by"])
    elif action == "interleave":
        order.interleave(book, sent["left"], sent["right"])
    else:
        mending.set_excluded(book, spreads, action == "exclude")


def spread_in_care(user: User, pk: int) -> Spread:
    return get_object_or_404(Spread.objects.filter(book__in=Book.objects.in_care_of(user)), pk=pk)


def question_in_care(user: User, pk: int) -> Question:
    return get_object_or_404(Question.objects.filter(book__in=Book.objects.in_care_of(user)), pk=pk)


@extend_schema(request=Mend, responses={204: None})
@api_view(["POST"])
def mend(request: Request, pk: int) -> Response:
    """Turn, exclude, include or reorder photographs."""
    carry_out(person(request), book_in_care(request, pk), request.data)
    return Response(status=status.HTTP_204_NO_CONTENT)


@extend_schema(request=Insertion, responses={204: None})
@api_view(["POST"])
@parser_classes([MultiPartParser])
def insert(request: Request, pk: int) -> Response:
    book, sent = book_in_care(request, pk), validated(Insertion, request.data)
    mending.insert(book, named(sent["file"], sent["name"]), sent["after"])
    return Response(status=status.HTTP_204_NO_CONTENT)


@extend_schema(request=OneFile, responses={204: None})
@api_view(["POST"])
@parser_classes([MultiPartParser])
def replace(request: Request, pk: int) -> Response:
    """Put a reshoot in this photograph's place."""
    spread = spread_in_care(person(request), pk)
    mending.replace(person(request), spread, validated(OneFile, request.data)["file"])
    return Response(status=status.HTTP_204_NO_CONTENT)


@extend_schema(responses=QuestionSerializer(many=True))
@api_view(["GET"])
def questions_of_book(request: Request, pk: int) -> Response:
    book = book_in_sight(request, pk)
    return Response(QuestionSerializer(book.questions.all(), many=True).data)


@extend_schema(request=None, responses={204: None})
@api_view(["POST"])
def keep(request: Request, pk: int) -> Response:
    """Answer a question by saying that the book is right as it is."""
    questions.keep(person(request), question_in_care(person(request), pk))
    return Response(status=status.HTTP_204_NO_CONTENT)
