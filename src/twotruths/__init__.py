"""Run Two Truths and a Lie online, build a deception corpus, and measure who spots the lies."""

from importlib import import_module
from importlib.metadata import version
from typing import Any

from twotruths.errors import TwoTruthsError

__version__ = version("twotruths")

# Loaded on first use, so that a server never pays for pandas.
_HOMES = {
    "Corpus": "twotruths.corpus.model",
    "load_corpus": "twotruths.corpus.folder",
    "import_corpus": "twotruths.corpus.importing",
    "fetch_corpus": "twotruths.corpus.fetch",
    "clean_corpus": "twotruths.corpus.cleaning",
    "release_corpus": "twotruths.corpus.release.writing",
    "writing_measures": "twotruths.analysis.writing",
    "write_report": "twotruths.report.corpus_report",
    "compare_corpora": "twotruths.report.comparison",
    "run_benchmark": "twotruths.report.benchmark_page",
    "train_detector": "twotruths.report.model_card",
    "load_detector": "twotruths.detectors.saved",
    "predict_table": "twotruths.detectors.predicting",
    "Detector": "twotruths.detectors.protocol",
    "UnlabelledStory": "twotruths.detectors.protocol",
}

__all__ = ["TwoTruthsError", *_HOMES]


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(import_module(_HOMES[name]), name)
    if name == "stats":
        return import_module("twotruths.stats")
    raise AttributeError(f"module 'twotruths' has no attribute {name!r}")
