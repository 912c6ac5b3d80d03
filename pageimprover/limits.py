"""The most that is accepted. Each is well above real use, and checked before the work begins."""

import math

from pageimprover.errors import UnreadablePhotographError

MOST_PIXELS = 300_000_000
SHORTEST_SIDE, LONGEST_SIDE = 32, 32_000
MOST_IMAGE_BYTES = 2**30
MOST_BUNDLE_BYTES = 20 * 2**30
BUNDLES = (".pdf", ".zip", ".tif", ".tiff")
"""Files that can hold a whole book."""
MOST_SPREADS = 10_000
MOST_FILES = 5 * MOST_SPREADS
LONGEST_NAME = 500

TOO_LARGE = f"It is over {MOST_PIXELS // 10**6} megapixels, or {LONGEST_SIDE} pixels a side."


def most_bytes(name: str) -> int:
    return MOST_BUNDLE_BYTES if name.lower().endswith(BUNDLES) else MOST_IMAGE_BYTES


def check_size(size: tuple[int, int]) -> None:
    if math.prod(size) > MOST_PIXELS or max(size) > LONGEST_SIDE:
        raise UnreadablePhotographError(TOO_LARGE)
    if min(size) < SHORTEST_SIDE:
        raise UnreadablePhotographError(f"It is under {SHORTEST_SIDE} pixels wide or high.")
