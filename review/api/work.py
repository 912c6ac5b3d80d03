from dataclasses import asdict

from drf_spectacular.utils import extend_schema
from rest_framework import status, viewsets
from rest_framework.decorators import action, api_view
from rest_framework.generics import get_object_or_404
from rest_framework.request import Request
from rest_framework.response import Response

from accounts.access import person
from accounts.api_tools import shape, validated
from review.api import inputs, shapes
from review.api.payloads import claimed_payload
from work import leases, selectors


class Work(viewsets.ViewSet):
    @extend_schema(responses=shape(shapes.MyQueue))
    def list(self, request: Request) -> Response:
        rows = (
            {
                "book": row.queue.book_id,
                "title": str(row.queue.book),
                "kind": row.queue.kind,
                "priority": row.queue.priority,
                "due": row.queue.due,
                "own_sides": row.own_sides,
                "pool_sides": row.pool_sides,
            }
            for row in selectors.waiting_for(person(request))
        )
        return Response([*rows])

    @extend_schema(request=inputs.Claim, responses=shape(shapes.Claims))
    @action(["post"], detail=False)
    def claim(self, request: Request) -> Response:
        user, sent = person(request), validated(inputs.Claim, request.data)
        if sent["book"] is not None:
            sent["book"] = get_object_or_404(selectors.visible_books(user), pk=sent["book"])
        items = [claimed_payload(item, user) for item in leases.claim(user, **sent)]
        if items:
            return Response({"items": items, "idle": None})
        idle = selectors.why_idle(user, sent["book"], sent["holding"])
        return Response({"items": [], "idle": {**asdict(idle), "sentences": idle.sentences}})

    @extend_schema(request=inputs.Leases, responses=shape(shapes.Held))
    @action(["post"], detail=False)
    def heartbeat(self, request: Request) -> Response:
        sent = validated(inputs.Leases, request.data)
        return Response({"items": leases.renew(person(request), **sent)})

    @extend_schema(request=inputs.Leases, responses={204: None})
    @action(["post"], detail=False)
    def release(self, request: Request) -> Response:
        leases.release(person(request), **validated(inputs.Leases, request.data))
        return Response(status=status.HTTP_204_NO_CONTENT)


@extend_schema(request=None, responses={204: None})
@api_view(["POST"])
def skip(request: Request, pk: int) -> Response:
    leases.skip(person(request), get_object_or_404(selectors.visible_items(person(request)), pk=pk))
    return Response(status=status.HTTP_204_NO_CONTENT)
