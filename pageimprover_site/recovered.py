"""Gives a book the crops that were recovered from its finished pages."""

from typing import Any

import numpy as np

from accounts.models import User
from books.intake import tidy_name
from books.models import Book
from geometry.in_force import in_force
from pageimprover.predictions import SIDES_OF_KIND, kind_of
from review import outcomes

AUTHOR = "recovered"


def adopt(book: Book, labels: dict[str, dict[str, Any]]) -> int:
    """They count as people's crops, under an account that cannot log in. Gives how many spreads."""
    author, _ = User.objects.get_or_create(
        username=AUTHOR, defaults={"is_active": False, "password": "!"}
    )
    named, count = {tidy_name(name): sides for name, sides in labels.items()}, 0
    for cropped in in_force(book.spreads.all()):
        if (sides := named.get(cropped.spread.name)) and not cropped.edit:
            layout, crops = (
                kind_of(sides),
                {side: np.array(corners) for side, corners in sides.items()},
            )
            if layout == cropped.layout or set(sides) == set(SIDES_OF_KIND[layout]):
                outcomes.save(author, cropped.spread, 0, layout, crops)
                count += 1
    return count
