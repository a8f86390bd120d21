"""A number with its uncertainty."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Estimate:
    """A value, its 95% interval (NaN where none can be given), and the observations behind it."""

    value: float
    low: float
    high: float
    n: int
