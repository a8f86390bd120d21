"""A small synthetic table, and what a correct import of it gives."""

import csv
import io

HEADER = ["id", "author", "topic", "text", "label"]
ROWS = [
    ["007", "01", "Home", "I met Zoë, at a café.", "truth"],
    ["008", "01", "Home", "NA", "lie"],
    ["009", "02", "Work", 'He said "no"\nand left.', "truth"],
    ["010", "02", "Work", "I own 3 boats; it’s true.\tReally ", "lie"],
]
EXPECTED = [[*row[:4], row[4] == "lie"] for row in ROWS]


def delimited(rows=None, **dialect):
    buffer = io.StringIO()
    csv.writer(buffer, lineterminator="\n", **dialect).writerows(rows or [HEADER, *ROWS])
    return buffer.getvalue()


def summary(corpus):
    return corpus.stories[["story_id", "author_id", "topic", "text", "is_lie"]].to_numpy().tolist()
