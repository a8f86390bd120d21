"""Set a story's measures against its author's other stories. No label takes part."""

import numpy as np

from twotruths.keystrokes.catalog import MEASURES
from twotruths.keystrokes.columns import Floats

RELATIVE_SUFFIX = "_relative"
_LOGARITHMIC = np.array([measure.logarithmic for measure in MEASURES])


def on_scale(values: Floats) -> Floats:
    """Return measures on the scale on which they are compared."""
    return np.where(_LOGARITHMIC, np.log1p(values), values)


def relative(scaled: Floats) -> Floats:
    """Return each of one author's rows less the mean of their other rows; NaN with no other."""
    known = np.isfinite(scaled)
    others = known.sum(axis=0) - known
    totals = np.nansum(scaled, axis=0) - np.nan_to_num(scaled)
    means = np.divide(totals, others, out=np.full(scaled.shape, np.nan), where=others > 0)
    # Rounding error would otherwise pass for variation in a measure that never varies.
    differences: Floats = np.round(scaled - means, 12)
    return differences
