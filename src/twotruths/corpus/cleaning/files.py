"""Clean a corpus folder, and keep its decisions file and review list beside the tables."""

import os
from pathlib import Path

import pandas as pd

from twotruths.corpus.cleaning.decisions import (
    DECISIONS_FILE,
    TEMPLATE,
    Decisions,
    read_decisions,
)
from twotruths.corpus.cleaning.rules import clean_and_match
from twotruths.corpus.folder import load_corpus, write_corpus
from twotruths.corpus.model import Corpus
from twotruths.spreadsheet import write_csv

FLAGGED_FILE = "flagged.csv"


def write_cleaned(corpus: Corpus, folder: str | os.PathLike[str], *, apply_rules: bool) -> Corpus:
    """Clean the corpus by the decisions already in `folder`, if any, and write it there."""
    decisions = read_decisions(folder)
    cleaned, resembles = clean_and_match(corpus, apply_rules, decisions)
    written = write_corpus(cleaned, folder)
    if not (file := Path(folder) / DECISIONS_FILE).exists():
        file.write_text(TEMPLATE, encoding="utf-8")
    _write_flagged(written, decisions, resembles, Path(folder) / FLAGGED_FILE)
    return written


def clean_corpus(folder: str | os.PathLike[str]) -> Corpus:
    """Apply the folder's `decisions.toml` afresh, bringing back whatever it no longer excludes."""
    corpus = load_corpus(folder)
    record = (corpus.info.model_extra or {}).get("cleaning") or {}
    return write_cleaned(corpus, folder, apply_rules=bool(record.get("rules_by_default")))


def _write_flagged(
    corpus: Corpus, decisions: Decisions, resembles: dict[str, str], file: Path
) -> None:
    # No label here: whoever decides what to drop should not know whether it helps the result.
    columns = ["story_id", "author_id", "flags", "text"]
    read = set(decisions.keep)
    rows = []
    for table in (corpus.stories, corpus.excluded):
        flagged = table[table["flags"].notna()].reindex(columns=[*columns, "reason"])
        for story_id, author_id, flags, text, reason in flagged.itertuples(index=False):
            status = "kept by decision" if story_id in read else "to review"
            status = status if pd.isna(reason) else f"set aside: {reason}"
            cells = (story_id, author_id, flags, status, resembles.get(story_id), text)
            rows.append([None if pd.isna(cell) else cell for cell in cells])
    header = ["story_id", "author_id", "flags", "status", "resembles", "text"]
    write_csv(file, header, rows, bom=True)
