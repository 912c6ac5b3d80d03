"""Keeps every core busy. Decoding and the network release the GIL, so threads are enough."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

# Each thread may hold a whole decoded photograph.
MOST_THREADS = 8


def core_count() -> int:
    allowed = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else ()
    return min(len(allowed) or os.cpu_count() or 1, MOST_THREADS)


def map_in_order(
    function: Callable[[Item], Result], items: Iterable[Item], spare_threads: int = 0
) -> Iterator[Result]:
    """Like `Executor.map`, but only a few items ahead, so memory does not grow with the book."""
    threads = core_count() + spare_threads
    pending: deque[Future[Result]] = deque()
    with ThreadPoolExecutor(threads) as pool:
        for item in items:
            pending.append(pool.submit(function, item))
            if len(pending) > 2 * threads:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
