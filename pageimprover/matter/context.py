"""The built-in model's table: each page beside its neighbours, and beside the rest of its book."""

from collections.abc import Sequence

import numpy as np

from pageimprover.arrays import Array
from pageimprover.matter.features import BUCKETS, Page, positional_features
from pageimprover.matter.headings import KINDS, OPENING_WORDS

NEAR, TITLE_PAGES, NO_PAGE = 5, 2, -9.0
_BACK_KINDS = [KINDS.index(kind) for kind in ("appendix", "index", "end")]


def terms_of(pages: Sequence[Page]) -> tuple[Array, Array]:
    """Each page's distinct words, then its opening words under other numbers, and their weights."""
    words = np.array([page.words for page in pages])
    distinct, opening = _distinct(words), words[:, :OPENING_WORDS]
    weights = (distinct > 0) / np.sqrt((distinct > 0).sum(axis=1, keepdims=True) + 10)
    return np.hstack([distinct, opening + BUCKETS]), np.hstack([weights, 0.15 * (opening > 0)])


def table_of(pages: Sequence[Page], leanings: Array) -> Array:
    """`leanings` say how much each term speaks for front, for back, and for each boundary."""
    words, shapes, headings = (
        np.array([getattr(page, name) for page in pages]) for name in ("words", "shape", "headings")
    )
    terms, weights = terms_of(pages)
    leaning = np.column_stack([(each[terms] * weights).sum(axis=1) for each in leanings.T])
    own = np.hstack([shapes[:, :6], leaning[:, :2], _kinship(words)])
    unusual, likeness = own - np.median(own, axis=0), _likeness(_distinct(words))
    trend = np.column_stack([unusual, shapes[:, 8], likeness[:, [0, 4, 5]]])
    heads, count = headings[:, :2].reshape(len(pages), -1), len(pages)
    page = np.hstack([trend, shapes[:, 5:], leaning[:, 2:], heads])
    before, after = _mean_over(trend, -NEAR, 0), _mean_over(trend, 0, NEAR)
    order = np.arange(count)
    columns = [
        *(positional_features(count), order, count - order, order / count),
        *(page, own, likeness, headings[:, 2], _outline(headings)),
        *(_mean_over(page, -1, 0), _mean_over(page, 1, 2), _mean_over(trend, -2, -1)),
        *(before, after, after - before, _mean_over(trend, -count, 0), _mean_over(trend, 0, count)),
    ]
    return np.column_stack(columns).astype(np.float32)


def _distinct(words: Array) -> Array:
    ordered = np.sort(words)
    return ordered * (np.diff(ordered, prepend=0) > 0)


def _mean_over(values: Array, start: int, end: int) -> Array:
    """For each page, over the pages from `start` places after it to just before `end`."""
    sums = np.vstack([np.zeros(values.shape[1]), values.cumsum(axis=0)])
    first, last = (np.clip(np.arange(len(values)) + step, 0, len(values)) for step in (start, end))
    counts = (last - first)[:, None]
    return np.where(counts, (sums[last] - sums[first]) / np.maximum(counts, 1), NO_PAGE)


def _likeness(words: Array) -> Array:
    """How far each page shares its rarer words with one, a few and all pages to each side."""
    shares = np.bincount(words.ravel(), minlength=BUCKETS)[words] / len(words)
    weights = np.log(1 / shares + 0.1) * (words > 0)
    weights /= np.linalg.norm(weights, axis=1, keepdims=True) + 1e-9

    def with_earlier(words: Array, weights: Array, reach: int) -> Array:
        seen, found = np.zeros(BUCKETS), np.zeros(len(words))
        for index, (some, weighed) in enumerate(zip(words, weights, strict=True)):
            found[index] = seen[some] @ weighed / max(min(index, reach), 1)
            seen[some] += weighed
            if index >= reach:
                seen[words[index - reach]] -= weights[index - reach]
        return found

    found = np.column_stack(
        [
            with_earlier(words[::way], weights[::way], reach)[::way]
            for reach in (1, NEAR, len(words))
            for way in (1, -1)
        ]
    )
    return found / (np.median(found, axis=0) + 1e-3)


def _kinship(words: Array) -> Array:
    """How like the middle of the book each page's words are, and how like the title's opening."""
    count, present = len(words), words > 0
    middle = _distinct(words[count // 4 : count - count // 4])
    shares = np.bincount(middle[middle > 0], minlength=BUCKETS)[words] / len(middle)
    titles = np.flatnonzero(present.sum(axis=1) > 2)[:TITLE_PAGES]
    in_title = np.isin(words, words[titles, : 3 * OPENING_WORDS]) & present & (shares < 0.4)
    in_title[titles] = False
    sums = np.stack([np.log1p(30 * shares), present & (shares < 0.02), shares > 0.5]).sum(axis=2)
    echo = in_title[:, : 2 * OPENING_WORDS].sum(axis=1)
    return np.column_stack([*sums / np.maximum(present.sum(axis=1), 1), echo])


def _outline(headings: Array) -> Array:
    """Where each page stands among the headings of the whole book."""
    count, heads = len(headings), headings[:, :2].max(axis=1)
    # Tables of contents name every kind of heading.
    heads[:, 3:] *= 1 - heads[:, 2:3]
    heads[: count // 2, _BACK_KINDS] = 0
    heads[count // 2 :, :2] = 0
    last, last_named = (
        np.maximum.accumulate(np.arange(count) * kinds.any(axis=1))
        for kinds in (heads, heads[:, :-1])
    )
    coming = np.maximum.accumulate(np.vstack([heads[1:], np.zeros(len(KINDS))])[::-1])[::-1]
    return np.column_stack([heads[last], heads[last_named], np.maximum.accumulate(heads), coming])
