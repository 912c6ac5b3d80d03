from dataclasses import dataclass

PARTS = ("front", "core", "back")


@dataclass(frozen=True)
class Bands:
    core: int
    """The index of the first page after the front matter."""
    back: int
    """The index of the first page of back matter, or the number of pages if there is none."""
    confidence: float = 1.0
    """The chance that the less certain boundary is within a page of the truth."""

    def part_of(self, index: int) -> str:
        return PARTS[(index >= self.core) + (index >= self.back)]
