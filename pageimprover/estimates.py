"""A rate, and how sure a sample lets us be of it."""

import math
from dataclasses import dataclass
from typing import Self

Z_95 = 1.96


@dataclass(frozen=True)
class Estimate:
    rate: float
    low: float
    high: float

    @classmethod
    def from_sample(cls, passed: int, sampled: int, population: int | None = None) -> Self:
        """Wilson's 95% interval, narrowed as the sample nears the whole population."""
        rate, size = passed / sampled, float(sampled)
        if population is not None:
            if sampled >= population:
                return cls(rate, rate, rate)
            size *= (population - 1) / (population - sampled)
        pull = Z_95**2 / size
        centre = (rate + pull / 2) / (1 + pull)
        reach = Z_95 * math.sqrt((rate * (1 - rate) + pull / 4) / size) / (1 + pull)
        return cls(rate, max(centre - reach, 0.0), min(centre + reach, 1.0))
