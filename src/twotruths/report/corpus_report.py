"""The page of `twotruths report`: everything that one corpus shows."""

import os
from collections.abc import Iterator
from pathlib import Path

from twotruths.analysis.judging import judging_tasks
from twotruths.benchmark.quick import quick_benchmark
from twotruths.corpus.folder import load_corpus
from twotruths.corpus.model import Corpus
from twotruths.report.blocks import Block, Headline, Note, Section, counted, interval, percent
from twotruths.report.page import check_folder, write_page
from twotruths.report.sections.crowd import crowd_section
from twotruths.report.sections.cues import cues_section
from twotruths.report.sections.detector import (
    Score,
    detector_scores,
    detector_section,
    judges_scores,
)
from twotruths.report.sections.examples import examples_section
from twotruths.report.sections.humans import humans_section
from twotruths.report.sections.sample import sample_section
from twotruths.report.sections.stories import lengths_section, speech_section


def opened(corpus: Corpus | str | os.PathLike[str]) -> Corpus:
    """Return the corpus itself, or the one in that folder."""
    return corpus if isinstance(corpus, Corpus) else load_corpus(corpus)


def write_report(corpus: Corpus | str | os.PathLike[str], out_dir: str | os.PathLike[str]) -> Path:
    """Write `index.html` in `out_dir`, with `tables/` and `figures/` beside it; return the page."""
    corpus, folder = opened(corpus), check_folder(out_dir)
    stories, tasks, quick = corpus.stories, judging_tasks(corpus), quick_benchmark(corpus)
    judges = judges_scores(tasks)
    summary = list(_summary(corpus, judges + detector_scores(quick)[:1]))
    sections: list[Section | None] = [Section("summary", "Summary", summary)]
    sections.append(sample_section(corpus))
    if len(stories):
        sections += [
            lengths_section(stories),
            speech_section(stories),
            examples_section(stories, tasks),
            humans_section(tasks),
            detector_section(quick, judges),
            crowd_section(tasks),
            cues_section(tasks),
        ]
    return write_page(
        folder,
        title=corpus.info.name,
        kind="Corpus report",
        sections=[section for section in sections if section],
        synthetic=corpus.info.synthetic,
    )


def _summary(corpus: Corpus, scores: list[Score]) -> Iterator[Block]:
    stories = corpus.stories
    lies, labelled = int(stories["is_lie"].sum()), int(stories["is_lie"].count())
    parts = [counted(labelled - lies, "truth"), counted(lies, "lie")] if labelled else []
    if unlabelled := len(stories) - labelled:
        parts.append(f"{unlabelled:,} unlabelled")
    yield Headline("Stories", f"{len(stories):,}", ", ".join(parts))
    if authors := stories["author_id"].nunique():
        triplets = stories["triplet_id"].nunique()
        yield Headline("Authors", f"{authors:,}", counted(triplets, "triplet") if triplets else "")
    for score in scores:
        accuracy = score.metrics["accuracy"]
        ends = interval(accuracy, percent)
        yield Headline(
            f"{score.who}, {'lie of three' if score.task == '3afc' else 'one story'}",
            percent(accuracy.value),
            f"{ends + '; ' if ends else ''}n\xa0=\xa0{accuracy.n:,}; "
            f"baseline\xa0{percent(score.baseline)}",
        )
    if stories.empty:
        yield Note("This corpus has no kept stories, so there is nothing to analyse yet.")
