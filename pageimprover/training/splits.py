"""Which books a fine-tuning run may learn from, and how long it goes on."""

from collections.abc import Sequence

ROUNDS = 12


def seal[Book](known: dict[Book, bool], books: Sequence[Book]) -> dict[Book, bool]:
    """Whether each is kept out of training: one in four, from the second. The known stay so."""
    sealed = {book: known[book] for book in books if book in known}
    for book in books:
        sealed.setdefault(book, 4 * sum(sealed.values()) < len(sealed))
    return sealed
