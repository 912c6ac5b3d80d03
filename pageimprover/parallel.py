"""Keeps every core busy. Decoding and the network release the GIL, so threads are enough."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor

# Each thread may hold a whole decoded photograph.
MOST_THREADS = 8


def core_count() -> int:
    return min(os.process_cpu_count() or 1, MOST_THREADS)


def map_in_order[Item, Result](
    function: Callable[[Item], Result], items: Iterable[Item], spare_threads: int = 0
) -> Iterator[Result]:
    """Works only a few items ahead, so memory does not grow with the book."""
    threads = core_count() + spare_threads
    with ThreadPoolExecutor(threads) as pool:
        yield from pool.map(function, items, buffersize=2 * threads)
