"""The recommended detector: a fine-tuned RoBERTa and tf-idf, each with an equal vote."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Self

import numpy as np

from twotruths.detectors.calibration import Calibration
from twotruths.detectors.fitting import checked_scores, fit_calibrated
from twotruths.detectors.neural.transformer import TransformerDetector
from twotruths.detectors.protocol import Settings, Supervision, UnlabelledStory
from twotruths.detectors.tfidf import TfidfDetector


class BestDetector:
    """Averages calibrated log-odds, so a half that learnt nothing adds no noise."""

    scores_are_logits = True
    compare_with = "tfidf"

    def __init__(self, settings: Settings | None = None) -> None:
        self._halves: list[TfidfDetector | TransformerDetector] = [
            TfidfDetector(),
            TransformerDetector(settings),
        ]

    def fit(self, stories: Sequence[UnlabelledStory], is_lie: Sequence[bool]) -> Self:
        return self.fit_supervised(stories, is_lie, Supervision())

    def fit_supervised(
        self, stories: Sequence[UnlabelledStory], is_lie: Sequence[bool], supervision: Supervision
    ) -> Self:
        self._scales = [fit_calibrated(half, stories, is_lie, supervision) for half in self._halves]
        return self

    def lie_scores(self, stories: Sequence[UnlabelledStory]) -> list[float]:
        votes = [
            scale.log_odds(checked_scores(half, stories))
            for half, scale in zip(self._halves, self._scales, strict=True)
        ]
        scores: list[float] = np.mean(votes, axis=0).tolist()
        return scores

    def save(self, folder: Path) -> None:
        (folder / "scales.json").write_text(json.dumps([asdict(each) for each in self._scales]))
        for half in self._halves:
            half.save(folder)

    def restore(self, folder: Path) -> Self:
        scales = json.loads((folder / "scales.json").read_text())
        self._scales = [Calibration(**each) for each in scales]
        for half in self._halves:
            half.restore(folder)
        return self
