"""Turn a detector's scores, on any scale, into the probability of a lie."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike
from scipy import optimize, special

from twotruths.stats.jackknife import Floats


@dataclass(frozen=True, slots=True)
class Calibration:
    """A story is called a lie where its probability is above a half."""

    slope: float = 1.0
    intercept: float = 0.0

    def log_odds(self, scores: ArrayLike) -> Floats:
        result: Floats = self.slope * np.asarray(scores, float) + self.intercept
        return result

    def probabilities(self, scores: ArrayLike) -> Floats:
        result: Floats = special.expit(self.log_odds(scores))
        return result


def calibrate(scores: ArrayLike, is_lie: ArrayLike, *, share_of_lies: float) -> Calibration:
    """Fit Platt's scaling. Scores that say nothing all become `share_of_lies`.

    The slope is never negative: a detector that did worse than chance on a few validation
    stories is not turned round on their say-so.
    """
    values, lie = np.asarray(scores, float), np.asarray(is_lie, bool)
    uninformed = Calibration(0.0, float(special.logit(share_of_lies)))
    if np.ptp(values) == 0:
        return uninformed
    centre, scale = values.mean(), values.std()
    design = np.column_stack([(values - centre) / scale, np.ones(len(values))])
    # Platt's targets stop short of 0 and 1, so a clean separation gives no infinite slope.
    targets = np.where(lie, (lie.sum() + 1) / (lie.sum() + 2), 1 / ((~lie).sum() + 2))

    def loss(line: Floats) -> tuple[float, Floats]:
        logits = design @ line
        cost = np.logaddexp(0, logits) - targets * logits
        return float(cost.sum()), (special.expit(logits) - targets) @ design

    slope, shift = optimize.minimize(loss, [1.0, 0.0], jac=True, bounds=[(0, None), (None, None)]).x
    if slope == 0:
        return uninformed
    return Calibration(float(slope / scale), float(shift - slope * centre / scale))
