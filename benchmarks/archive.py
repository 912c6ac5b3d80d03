"""Fills an installation with a large archive in the middle of its work."""

import itertools
import random
from datetime import timedelta

from django.db import connection, transaction
from django.utils import timezone

from accounts.models import User
from books.models import Collection
from geometry.models import Action, Edit
from harness import fabricate
from review.models import Tally
from work.assignment import assign
from work.models import Item, State

SPREADS, ROUTED_EVERY, OPERATORS = 250, 5, 20


@transaction.atomic
def fill(books: int) -> None:
    """A fifth of each book is routed. Half the books are done, and half the rest are assigned."""
    rng, boss = random.Random(0), User.objects.get(username="sana")
    people = [*User.objects.filter(role="operator")]
    people += (fabricate.person(f"person{n}") for n in range(OPERATORS - len(people)))
    collections = [Collection.objects.create(name=f"Collection {n}") for n in range(10)]
    for collection in collections:
        collection.members.set(people)
    crops = {side: crop.as_list() for side, crop in fabricate.CROPS.items()}
    for number in range(books):
        routed = range(1, SPREADS + 1, ROUTED_EVERY)
        book = fabricate.book(f"Book {number}", SPREADS, routed, collection=rng.choice(collections))
        if number % 2:
            items = Item.objects.filter(queue__book=book)
            Edit.objects.bulk_create(
                Edit(
                    spread_id=spread,
                    master_id=master,
                    revision=1,
                    author=rng.choice(people),
                    action=Action.ACCEPT,
                    layout="spread",
                    crops=crops,
                    seen=dict.fromkeys(crops, 1),
                )
                for spread, master in items.values_list("spread", "spread__master")
            )
            items.update(state=State.DONE)
            book.stage = "ready"
            book.save()
        elif number % 4:
            assign(boss, book, "review", dict.fromkeys(rng.sample(people, 2)), rng.choice([0, 1]))
    Tally.objects.bulk_create(
        Tally(day=timezone.localdate() - timedelta(days), operator=who, tenths=tenths, sides=3)
        for days, who, tenths in itertools.product(range(90), people, range(5, 65))
    )
    if connection.vendor == "postgresql":
        # Autovacuum would have done this as the archive grew.
        connection.cursor().execute("ANALYZE")
