"""Whose judgements count as a corpus's judges'."""

import pandas as pd

from twotruths.corpus.model import Corpus


def judges_judgements(corpus: Corpus) -> pd.DataFrame:
    """Leave out bots that stood in for someone. In a synthetic corpus the bots are the judges."""
    rows, people = corpus.judgements, corpus.participants
    if corpus.info.synthetic:
        return rows
    bots = people.loc[people["is_bot"].fillna(False), "participant_id"]
    return rows[~rows["judge_id"].isin(bots)]
