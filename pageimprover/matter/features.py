"""What the matter models read: each page's words, its shape, and its place in the book."""

import functools
import zlib
from dataclasses import dataclass
from typing import Self

import numpy as np

from pageimprover.arrays import Array
from pageimprover.matter.headings import WORD, headings_in

LONGEST_TEXT, MOST_WORDS, BUCKETS = 700, 128, 2**14


@dataclass(frozen=True)
class Page:
    words: Array
    """Hashed, and filled up with noughts."""
    shape: Array
    headings: Array

    @classmethod
    def read(cls, text: str) -> Self:
        text = " ".join(text.split())[:LONGEST_TEXT]
        words, hashed = WORD.findall(text.casefold()), np.zeros(MOST_WORDS, np.int64)
        hashed[: len(words)] = list(map(_bucket, words[:MOST_WORDS]))
        count = max(len(words), 1)
        shape = [
            3 * sum(word.isdecimal() or word.endswith("digit") for word in words) / count,
            3 * sum(map(str.isupper, text)) / max(len(text), 1),
            sum(map(text.count, ".,;،۔")) / count * 2,
            2 * sum(len(word) == 1 for word in words) / count,
            len(set(words)) / count,
            len(text) / LONGEST_TEXT,
            len(text) < LONGEST_TEXT - 10,
            len(words) < 12,
            not words,
            sum(map(str.isupper, text[:20])) / 10,
            text[:1].islower(),
        ]
        return cls(hashed, np.array(shape, np.float32), headings_in(text))


def positional_features(count: int) -> Array:
    """The published model's 14, for pages 1 to `count`, in its order."""
    pages = np.arange(1, count + 1)
    # As pandas.qcut does it: bins are closed on the right, and their edges are rounded upwards.
    columns: list[Array] = []
    for parts in (10, 5, 4, 2):
        cuts = np.linspace(0, 1, parts + 1)
        cuts = np.where(parts * cuts != np.arange(parts + 1), np.nextafter(cuts, 1), cuts)
        columns.append(np.searchsorted(np.quantile(pages, cuts)[1:-1], pages) + 1)
    columns += [pages / count * 100 <= percent for percent in range(10, 101, 10)]
    return np.column_stack(columns).astype(np.float32)


@functools.lru_cache(maxsize=2**16)
def _bucket(word: str) -> int:
    """Nought stands for no word. All numbers of one length are one word."""
    name = f"arabic{len(word)}digit" if word.isdecimal() else word
    return 1 + zlib.crc32(name.encode(errors="replace")) % (BUCKETS - 1)
