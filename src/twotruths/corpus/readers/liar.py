"""LIAR: PolitiFact's rated statements."""

from pathlib import Path

import pandas as pd

from twotruths.corpus.model import Corpus
from twotruths.corpus.readers import catalog


def read(path: Path) -> Corpus:
    stories = []
    for file, split in (("train", "train"), ("valid", "validation"), ("test", "test")):
        for line in (path / f"{file}.tsv").read_text("utf-8").rstrip("\n").split("\n"):
            cells = line.split("\t")
            stories.append(
                {
                    "story_id": cells[0],
                    "author_id": cells[4] or None,
                    "topic": cells[3] or None,
                    "text": cells[2],
                    "is_lie": {"true": False, "false": True}.get(cells[1]),
                    "split": split,
                    "source_label": cells[1],
                }
            )
    return Corpus(catalog.LIAR, pd.DataFrame(stories))
