import uuid

import numpy as np

from geometry.in_force import in_force_on
from harness.fabricate import CROPS
from pageimprover_site.advance import advance
from review import outcomes
from work import leases


def at(book, position):
    return in_force_on(book.spreads.get(position=position))


def moved(side, dx):
    return CROPS[side].corners + np.array([dx, 0])


def save(user, book, position, **details):
    current = at(book, position)
    return outcomes.save(user, current.spread, current.revision, **details)


def accept_all(user, book):
    """Returns the stage that the book then reaches."""
    while items := leases.claim(user, uuid.uuid4(), book=book):
        save(user, book, items[0].spread.position)
    return advance(book).stage
