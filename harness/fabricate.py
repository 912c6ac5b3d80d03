"""Books whose proposals are made up, so that queues can be tried without running the model."""

import functools
import io
from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
from django.contrib.auth.hashers import make_password

from accounts.models import User
from accounts.services import create_token
from books import masters
from books.models import Book, Master, Spread, Stage
from books.receiving import receive
from geometry.models import Proposal
from harness.installation import PASSWORD
from pageimprover.crops import LEFT, RIGHT, Rectangle
from pageimprover.photographs import encode_jpeg
from pageimprover.predictions import Prediction, Side
from review.routing import route
from work.models import Item

SIZE = (900, 600)
CROPS = {LEFT: Rectangle(260, 300, 360, 500), RIGHT: Rectangle(640, 300, 360, 500)}

_hashed_password = functools.cache(lambda: make_password(PASSWORD))


def person(username: str, role: str = "operator") -> User:
    return User.objects.create(username=username, role=role, password=_hashed_password())


def person_with_token(name_and_role: tuple[str, str]) -> str:
    return create_token(person(*name_and_role), "harness")[1]


@functools.cache
def prediction(doubtful: tuple[str, ...]) -> dict[str, Any]:
    def side(name: str, crop: Rectangle) -> Side:
        stray = 20 if name in doubtful else 0
        return Side(Rectangle.fit(crop.corners - stray), Rectangle.fit(crop.corners + stray))

    return Prediction({name: side(name, crop) for name, crop in CROPS.items()}).to_json()


def master() -> Master:
    pixels = np.full((*SIZE[::-1], 3), 60, np.uint8)
    pixels[50:550, 80:440], pixels[50:550, 460:820] = (200, 220, 230), (230, 220, 200)
    with receive("plain.jpg", io.BytesIO(encode_jpeg(pixels))) as file:
        stored = masters.store(file)
    masters.register([stored])
    return stored


def book(
    title: str,
    spreads: int,
    doubtful: Collection[int] = (),
    sides: Sequence[str] = (LEFT, RIGHT),
    **details: Any,
) -> Book:
    """A book in review, with no picks. `sides` are routed at the positions in `doubtful`."""
    details = {"direction": "ltr", "receiving": False, "spread_count": spreads, **details}
    made, picture = Book.objects.create(title=title, **details), master()
    width, height = SIZE
    rows = Spread.objects.bulk_create(
        Spread(
            book=made,
            name=f"{n}.jpg",
            position=n,
            master=picture,
            width=width,
            height=height,
            placed=True,
        )
        for n in range(1, spreads + 1)
    )
    made.uploads.create(name="plain.jpg", master=picture)
    Proposal.objects.bulk_create(
        Proposal(
            spread=row,
            master=picture,
            ink=0.1,
            proposed=prediction(tuple(sides) if row.position in doubtful else ()),
        )
        for row in rows
    )
    route(made, made.spreads.filter(position__in=doubtful))
    made.stage = Stage.REVIEW if Item.objects.filter(queue__book=made).exists() else Stage.READY
    made.save()
    return made
