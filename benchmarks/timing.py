import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

import psutil

SAMPLE_SECONDS = 0.2
NOT_THE_PRODUCT = ("chrom", "node")


def seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


@dataclass(frozen=True)
class Cost:
    seconds: float
    megabytes: int
    """The peak of all the product's processes together. The browser is not counted."""

    def __str__(self) -> str:
        return f"{self.seconds:.{2 if self.seconds < 1 else 1}f} s, {self.megabytes:,} MB"


def cost_of(action: Callable[[], object]) -> Cost:
    """The product must run in processes that this one started."""
    done, samples = threading.Event(), list[int]()

    def watch() -> None:
        while not done.wait(SAMPLE_SECONDS if len(samples) > 20 else SAMPLE_SECONDS / 4):
            samples.append(_resident_bytes())

    threading.Thread(target=watch, daemon=True).start()
    taken = seconds(action)
    done.set()
    return Cost(taken, max([*samples, _resident_bytes()]) >> 20)


def _resident_bytes() -> int:
    total = 0
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            if not any(name in process.exe() for name in NOT_THE_PRODUCT):
                total += process.memory_info().rss
    return total
