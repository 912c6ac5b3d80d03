from django.db.models import QuerySet
from drf_spectacular.utils import extend_schema
from rest_framework import status, viewsets
from rest_framework.decorators import action, api_view
from rest_framework.generics import get_object_or_404
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.access import IsSupervisor, person
from accounts.api_tools import shape, validated
from books.models import Spread
from geometry.images import page_url
from geometry.in_force import in_force_on
from geometry.models import Batch
from review import batches, outcomes
from review.api import inputs, shapes
from review.api.payloads import edit_payload, spread_payload
from work.selectors import visible_books, visible_spreads


class Spreads(viewsets.GenericViewSet):
    queryset = Spread.objects.none()
    pagination_class = None

    def get_queryset(self) -> QuerySet[Spread]:
        return visible_spreads(person(self.request))

    @extend_schema(responses=shape(shapes.PlacedSpread))
    def retrieve(self, request: Request, pk: str) -> Response:
        return Response(spread_payload(in_force_on(self.get_object().pk)))

    @extend_schema(responses=shape(list[shapes.PastEdit]))
    @action(["get"], detail=True)
    def edits(self, request: Request, pk: str) -> Response:
        edits = list(self.get_object().edits.select_related("author", "batch").order_by("revision"))
        return Response(list(map(edit_payload, edits, [None, *edits], strict=False))[::-1])

    @extend_schema(request=inputs.Save, responses=shape(shapes.PlacedSpread))
    @edits.mapping.post
    def save(self, request: Request, pk: str) -> Response:
        spread, sent = self.get_object(), validated(inputs.Save, request.data)
        return Response(spread_payload(outcomes.save(person(request), spread, **sent)))

    @extend_schema(request=inputs.Restore, responses=shape(shapes.PlacedSpread))
    @action(["post"], detail=True)
    def restore(self, request: Request, pk: str) -> Response:
        spread, sent = self.get_object(), validated(inputs.Restore, request.data)
        return Response(spread_payload(outcomes.restore(person(request), spread, **sent)))

    @extend_schema(request=inputs.Flag, responses={204: None})
    @action(["post"], detail=True)
    def flag(self, request: Request, pk: str) -> Response:
        outcomes.flag(person(request), self.get_object(), **validated(inputs.Flag, request.data))
        return Response(status=status.HTTP_204_NO_CONTENT)

    @extend_schema(request=None, responses={204: None})
    @action(["post"], detail=True, permission_classes=[IsSupervisor])
    def unflag(self, request: Request, pk: str) -> Response:
        outcomes.unflag(person(request), self.get_object())
        return Response(status=status.HTTP_204_NO_CONTENT)

    @extend_schema(
        request=inputs.BatchChange, responses=shape(shapes.Preview) | shape(shapes.Applied, 201)
    )
    @action(["post"], detail=True)
    def batch(self, request: Request, pk: str) -> Response:
        """Previews the change, or makes it when given the fingerprint of that preview."""
        spread, sent = self.get_object(), validated(inputs.BatchChange, request.data)
        revision, fingerprint = sent.pop("revision"), sent.pop("fingerprint", None)
        change = batches.Change(**sent)
        if fingerprint:
            batch = batches.apply(person(request), spread, revision, change, fingerprint)
            return Response({"id": batch.pk}, status.HTTP_201_CREATED)
        plan = batches.plan(person(request), spread, revision, change)
        pages = [
            {"name": each.spread.name, "side": side, "image": page_url(each.spread, crop)}
            for each, crops in plan.targets
            for side, crop in crops.items()
        ]
        counts = {"peoples_sides": plan.peoples_sides, "left_alone": plan.left_alone}
        return Response({"fingerprint": plan.fingerprint, **counts, "pages": pages})


@extend_schema(request=None, responses=shape(shapes.Undone))
@api_view(["POST"])
def undo_batch(request: Request, pk: int) -> Response:
    batch = get_object_or_404(Batch.objects.filter(book__in=visible_books(person(request))), pk=pk)
    return Response({"edited_since": batches.undo(person(request), batch)})
