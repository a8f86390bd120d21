"""Corrections for testing many things at once. A NaN is no test, and stays NaN."""

import numpy as np
from numpy.typing import ArrayLike

from twotruths.stats.jackknife import Floats


def holm(p_values: ArrayLike) -> Floats:
    """Return p-values that hold the chance of any false finding at their level."""
    adjusted = np.array(p_values, dtype=float)
    order = np.argsort(adjusted)[: np.isfinite(adjusted).sum()]
    scaled = adjusted[order] * np.arange(len(order), 0, -1)
    adjusted[order] = np.minimum(np.maximum.accumulate(scaled), 1)
    return adjusted


def false_discovery(p_values: ArrayLike) -> Floats:
    """Return Benjamini and Hochberg's q-values, which hold the share of false findings."""
    adjusted = np.array(p_values, dtype=float)
    order = np.argsort(adjusted)[: np.isfinite(adjusted).sum()]
    scaled = adjusted[order] * len(order) / np.arange(1, len(order) + 1)
    adjusted[order] = np.minimum.accumulate(scaled[::-1])[::-1]
    return adjusted
