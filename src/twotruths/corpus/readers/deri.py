"""Deri's true and false answers to six questions."""

from pathlib import Path

import pandas as pd

from twotruths.corpus.model import Corpus
from twotruths.corpus.readers import catalog
from twotruths.corpus.readers.table import open_table


def read(path: Path) -> Corpus:
    rows = list(open_table(path))
    stories = pd.DataFrame(
        {
            "story_id": row["stat_id"],
            "author_id": row["per_id"],
            "topic": row["q_num"],
            "text": row["statement"],
            "is_lie": row["grd_truth"] == "lie",
            "source_stat_method": row["stat_method"] or None,
            "source_stat_type": row["stat_type"] or None,
            "source_order_first": row["order_first"],
        }
        for row in rows
    )
    participants = pd.DataFrame(
        {"participant_id": row["per_id"]} | {f"survey_{k}": row[k] for k in ("sex", "age", "race")}
        for row in rows
    ).drop_duplicates("participant_id")
    is_lie = dict(zip(stories["story_id"], stories["is_lie"], strict=True))
    beside = path.with_name("judgements.csv")
    judgements = pd.DataFrame(
        {
            "judge_id": row["judge"],
            "story_id": row["stat_id"],
            "said_lie": (said := row["guess"].strip().lower() == "lie"),
            "correct": said == is_lie[row["stat_id"]],
            "source_confidence": int(row["confidence"]),
        }
        for row in (open_table(beside) if beside.exists() else [])
    )
    return Corpus(catalog.DERI, stories, judgements, participants)
