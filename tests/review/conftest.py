import pytest

from harness import fabricate


@pytest.fixture
def book(collection):
    """Six spreads, with the left side of the second one routed."""
    return fabricate.book("Diwan", 6, [2], ["left"], collection=collection)
