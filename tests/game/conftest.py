import pandas as pd
import pytest

from tests.game.table import Table
from twotruths.corpus.folder import write_corpus
from twotruths.corpus.model import Corpus, CorpusInfo


@pytest.fixture
def table(tmp_path, database):
    """Make a study on each kind of database: `table(seats, rounds, section={...})`."""
    made = []

    def make(seats=3, rounds=2, **sections):
        sections["game"] = {"rounds": rounds, **sections.get("game", {})}
        sections["lobby"] = {"seats": seats, **sections.get("lobby", {})}
        made.append(Table(tmp_path / f"study{len(made)}", sections, None if made else database))
        return made[-1]

    yield make
    for each in made:
        each.db.connection.close()


@pytest.fixture
def small_corpus(tmp_path):
    """Four synthetic triplets, by the authors 901 to 904."""
    rows = [
        {
            "story_id": f"{author}-{at}",
            "author_id": str(author),
            "triplet_id": f"t{author}",
            "topic": "Homework",
            "text": f"{label} by {author} number {at}",
            "is_lie": label == "lie",
        }
        for author in range(901, 905)
        for at, label in enumerate(("truth", "truth", "lie"))
    ]
    corpus = Corpus(CorpusInfo(name="Small", synthetic=True), pd.DataFrame(rows))
    write_corpus(corpus, tmp_path / "small")
    return str(tmp_path / "small")
