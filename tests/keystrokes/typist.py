"""Synthetic keystroke logs, and a small synthetic study, for tests."""

import random

import pandas as pd
import pyarrow as pa

from twotruths.corpus import schema
from twotruths.corpus.model import Corpus, CorpusInfo


class Typist:
    """Logs what is done to a box, as the page would."""

    def __init__(self, story_id="s"):
        self.story_id, self.rows, self.text, self.caret, self.at_ms = story_id, [], "", 0, 0.0

    def event(self, name, after=0, **fields):
        self.at_ms += after
        row = {"story_id": self.story_id, "seq": len(self.rows), "at_ms": self.at_ms}
        self.rows.append(row | {"event": name} | fields)
        return self

    def edit(self, input_type, offset, removed, inserted, after=100):
        assert self.text.startswith(removed, offset)
        self.text = self.text[:offset] + inserted + self.text[offset + len(removed) :]
        self.caret = offset + len(inserted)
        fields = {"offset": offset, "removed": removed, "inserted": inserted}
        return self.event("edit", after, input_type=input_type, **fields)

    def type(self, text, after=100, gap=100):
        for number, character in enumerate(text):
            self.event("keydown", gap if number else after, key=character)
            self.edit("insertText", self.caret, "", character, after=0)
        return self

    def backspace(self, times=1, gap=100):
        for _ in range(times):
            self.event("keydown", gap, key="Backspace")
            at = self.caret - 1
            self.edit("deleteContentBackward", at, self.text[at], "", after=0)
        return self

    def move(self, caret):
        self.caret = caret
        return self

    @property
    def log(self):
        return pa.Table.from_pylist(self.rows, schema.KEYSTROKES)


def batches(typists, rows=1000):
    table = pa.Table.from_pylist([row for each in typists for row in each.rows], schema.KEYSTROKES)
    return lambda: table.to_batches(rows)


SENTENCE = "we went to the lake and my brother lost his hat near an old boat before dinner"


def typed_study(authors=12, rounds=2, *, lie_third=True, slow=lambda lie, position: 1, seed=0):
    """Return a synthetic corpus. `slow` multiplies a story's gaps before words."""
    rng = random.Random(seed)
    stories, judgements, typists = [], [], []
    for author in range(authors):
        pace = rng.uniform(80, 250)
        for round_ in range(1, rounds + 1):
            lie_at, triplet = 3 if lie_third else rng.randint(1, 3), f"OLD-t{author}-{round_}"
            for position in (1, 2, 3):
                typist = Typist(f"{triplet}-s{position}").event("load")
                for word in rng.choices(SENTENCE.split(), k=8):
                    pause = pace * rng.lognormvariate(0.5, 0.3) * slow(position == lie_at, position)
                    typist.type(word + " ", after=round(pause), gap=round(rng.gauss(pace, 15)))
                typist.type("Zygmunt").backspace(7).type("end.")
                typists.append(typist)
                stories.append(
                    {
                        "story_id": typist.story_id,
                        "author_id": f"OLD-p{author}",
                        "triplet_id": triplet,
                        "game_id": "OLD-g1",
                        "round": round_,
                        "topic": f"Topic {round_}",
                        "written_position": position,
                        "text": typist.text,
                        "is_lie": position == lie_at,
                        "replay_ok": True,
                    }
                )
            picked = rng.randint(1, 3)
            judgements.append(
                {
                    "judge_id": f"OLD-p{(author + 1) % authors}",
                    "triplet_id": triplet,
                    "game_id": "OLD-g1",
                    "round": round_,
                    "story_id": f"{triplet}-s{picked}",
                    "shown_position": picked,
                    "shown_story_ids": f'["{triplet}-s1", "{triplet}-s2", "{triplet}-s3"]',
                    "said_lie": True,
                    "correct": picked == lie_at,
                }
            )
    study = {"title": "A test", "mode": "game", "rounds": rounds, "keystrokes_disclosed": True}
    return Corpus(
        CorpusInfo(name="typed", synthetic=True, study=study),
        pd.DataFrame(stories),
        pd.DataFrame(judgements),
        pd.DataFrame({"participant_id": [f"OLD-p{author}" for author in range(authors)]}),
        keystroke_batches=batches(typists),
    )
