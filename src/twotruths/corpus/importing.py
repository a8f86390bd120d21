"""Turn a public corpus or any table into a corpus folder."""

import os
from pathlib import Path

from twotruths.corpus.folder import write_corpus
from twotruths.corpus.model import Corpus
from twotruths.corpus.readers import deri, liar, ott


def import_corpus(src: str | os.PathLike[str], out: str | os.PathLike[str]) -> Corpus:
    """Read `src` and write it to the corpus folder `out`."""
    path = Path(src)
    reader = liar if path.is_dir() else ott if path.suffix == ".zip" else deri
    return write_corpus(reader.read(path), out)
