"""Ott's hotel reviews."""

import zipfile
from pathlib import Path

import pandas as pd

from twotruths.corpus.model import Corpus
from twotruths.corpus.readers import catalog


def read(path: Path) -> Corpus:
    stories = []
    with zipfile.ZipFile(path) as archive:
        for name in sorted(name for name in archive.namelist() if name.endswith(".txt")):
            polarity, _, fold, file = name.removesuffix(".txt").split("/")[-4:]
            polarity = polarity.removesuffix("_polarity")
            stories.append(
                {
                    "story_id": f"{polarity}_{file}",
                    "topic": file.split("_")[1],
                    "text": archive.read(name).decode().strip(),
                    "is_lie": file.startswith("d_"),
                    "split": fold,
                    "source_polarity": polarity,
                }
            )
    return Corpus(catalog.OTT, pd.DataFrame(stories))
