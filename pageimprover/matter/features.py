"""What the matter models read: each page's words, its shape, and its place in the book."""

import functools
import math
import re
import zlib
from collections import Counter
from collections.abc import Sequence

import numpy as np

from pageimprover.arrays import Array

LONGEST_TEXT, MOST_WORDS, OPENING_WORDS, BUCKETS = 700, 96, 6, 2**14
POSITIONAL, MEASURES = 18, 18

_WORD = re.compile(r"[^\W_]+")
# Headings that say the same thing, so that languages with no training books are understood too.
_CUES = (
    "preface vorwort vorrede préface prólogo prefacio voorrede voorwoord предговор предисловие "
    "introduction einleitung introducción inleiding dedication avertissement advertisement "
    "دیباچہ پیش مقدمہ مقدمة تمہید تمهيد ديباجة دیباچه انتساب הקדמה",
    "contents inhalt inhoud índice sommaire table садржај содержание "
    "فہرست فهرس فهرست المحتويات תוכן",
    "chapter chap kapitel capitel chapitre capítulo capitulo hoofdstuk глава act akt book boek "
    "باب الباب فصل الفصل פרק",
    "index appendix anhang register apéndice appendice bijlage errata notes glossary epilogue "
    "bibliography postscript colophon colofon nachwort اشاریہ ضمیمہ ملحق کتابیات المراجع מפתח",
    "finis end ende fin einde крај конец تمت ختم تمام סוף",
)
_CUE_OF = {word: kind for kind, words in enumerate(_CUES) for word in words.split()}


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


def features_of(texts: Sequence[str]) -> tuple[Array, Array]:
    """The hashed words of each page, and its measures, of which the positional come first."""
    cut = [" ".join(text.split())[:LONGEST_TEXT] for text in texts]
    words = [_WORD.findall(text.casefold()) for text in cut]
    hashed = np.zeros((len(cut), MOST_WORDS), np.int64)
    for row, some in zip(hashed, words, strict=True):
        row[: len(some)] = list(map(_bucket, some[:MOST_WORDS]))
    order, sets = np.arange(len(cut)), [set(some) for some in words]
    ends = [np.log1p(order) / 3, np.log1p(order[::-1]) / 3, order == 0, order[::-1] == 0]
    places = positional_features(len(cut)) / ([10, 5, 4, 2] + [1] * 10)
    middle = sets[len(cut) // 4 : len(cut) - len(cut) // 4]
    usual = Counter(word for page in middle for word in page)
    measures = np.array(
        [_measures(text, some, usual, len(middle)) for text, some in zip(cut, words, strict=True)]
    )
    follows = [
        len(one & other) / max(len(one | other), 1)
        for one, other in zip(sets, [set(), *sets], strict=False)
    ]
    unusual = measures[:, :4] - np.median(measures[:, :4], axis=0)
    return hashed, np.column_stack(
        [places, *ends, measures, unusual * 2, np.array(follows) * 4]
    ).astype(np.float32)


@functools.lru_cache(maxsize=2**16)
def _bucket(word: str) -> int:
    """Nought stands for no word. All numbers of one length are one word."""
    name = f"arabic{len(word)}digit" if word.isdecimal() else word
    return 1 + zlib.crc32(name.encode(errors="replace")) % (BUCKETS - 1)


def _measures(text: str, words: list[str], usual: Counter[str], among: int) -> list[float]:
    count, opening = max(len(words), 1), words[:OPENING_WORDS]
    cues = {_CUE_OF.get(word) for word in opening}
    return [
        sum(math.log1p(30 * usual[word] / max(among, 1)) for word in words) / count / 2,
        3 * sum(word.isdecimal() or word.endswith("digit") for word in words) / count,
        3 * sum(map(str.isupper, text)) / max(len(text), 1),
        sum(map(text.count, ".,;،۔")) / count * 2,
        len(text) / LONGEST_TEXT,
        not words,
        sum(map(str.isupper, text[:20])) / 10,
        text[:1].islower(),
        *(kind in cues for kind in range(len(_CUES) - 1)),
        any(_CUE_OF.get(word) == len(_CUES) - 1 for word in words[-3:]),
    ]
