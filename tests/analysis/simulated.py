"""Synthetic corpora whose judges' skill and stories' believability are known."""

import json
from dataclasses import dataclass

import numpy as np
import pandas as pd

from twotruths.corpus.model import Corpus, CorpusInfo

INFO = CorpusInfo(name="simulated", synthetic=True)
WORDS = ["I", "we", "went", "to", "the", "a", "lake", "never", "dog", "maybe", "very", "ate", "it"]


def corpus_of(stories, judgements=(), **tables):
    return Corpus(INFO, pd.DataFrame(stories), pd.DataFrame(judgements), **tables)


def triplets(count, rng, *, per_author=2):
    """Stories of random words, in which nothing marks the lie."""
    return pd.DataFrame(
        {
            "story_id": f"s{triplet}-{place}",
            "author_id": f"a{triplet // per_author}",
            "triplet_id": f"t{triplet}",
            "topic": f"Topic {triplet % per_author}",
            "written_position": place + 1,
            "text": " ".join(rng.choice(WORDS, rng.integers(8, 20))) + ".",
            "is_lie": place == 2,
        }
        for triplet in range(count)
        for place in range(3)
    )


@dataclass
class Crowd:
    corpus: Corpus
    believability: pd.Series
    skill: pd.Series


def crowd(stories, rng, *, forced, judges, each, spread=0.6, skill=(0.6, 0.5), believability=None):
    """Give each item to `each` of the judges, who answer by signal detection theory."""
    ids, lie = stories["story_id"].to_numpy(), stories["is_lie"].to_numpy(dtype=bool)
    if believability is None:
        believability = rng.normal(0, spread, len(ids))
    believability = np.asarray(believability, dtype=float)
    skills, biases = rng.normal(*skill, judges), rng.normal(-0.3, 0.3, judges)
    rows = []
    for item in np.arange(len(ids)).reshape(-1, 3 if forced else 1):
        for judge in rng.choice(judges, each, replace=False):
            shown = rng.permutation(item)
            noise = rng.normal(size=len(shown))
            felt = biases[judge] + skills[judge] * (lie[shown] - 0.5) - believability[shown] + noise
            picked, said_lie = shown[felt.argmax()], bool(forced or felt[0] > 0)
            rows.append(
                {
                    "judge_id": f"j{judge}",
                    "triplet_id": stories["triplet_id"].iat[picked] if forced else None,
                    "story_id": ids[picked],
                    "said_lie": said_lie,
                    "correct": said_lie == lie[picked],
                    "shown_story_ids": json.dumps(ids[shown].tolist()),
                    "shown_position": int(felt.argmax()) + 1,
                    "confidence": int(min(5, 1 + 2 * abs(felt.max()))),
                    "elapsed_ms": int(rng.integers(4_000, 40_000)),
                }
            )
    names = [f"j{judge}" for judge in range(judges)]
    return Crowd(corpus_of(stories, rows), pd.Series(believability, ids), pd.Series(skills, names))
