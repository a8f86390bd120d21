"""The texts of any source, one at a time, for scoring."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from twotruths.corpus.readers import columns, diplomacy, liar, nested
from twotruths.corpus.readers.any_table import story_text
from twotruths.corpus.readers.archive import unpacked
from twotruths.corpus.readers.detect import read_source
from twotruths.corpus.readers.options import Options
from twotruths.corpus.readers.tables import NoHeaderError, open_table


def stream_texts(
    src: str | os.PathLike[str],
    *,
    text: str | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
) -> Iterator[tuple[str, str]]:
    """Yield the id and text of each row, in order. A table of any length takes flat memory.

    A row with no id gets its number among the rows, from 1. Blank texts are yielded too.
    """

    def is_whole_corpus(cells: Sequence[str]) -> bool:
        return not text and (liar.is_first_row(cells) or diplomacy.is_header(cells))

    def is_header(cells: Sequence[str]) -> bool:
        return columns.offers(cells, "text", text) or is_whole_corpus(cells)

    with unpacked(Path(src)) as path:
        table = None
        if path.is_file() and not nested.is_pickle(path):
            try:
                table = open_table(path, is_header, encoding=encoding, sheet=sheet, limited=False)
            except NoHeaderError as error:
                raise columns.missing_column(error, {"text": text}) from error
        if table is None or is_whole_corpus(table.names):
            options = Options(text=text, unlabelled=True, sheet=sheet, encoding=encoding)
            stories = read_source(path, options).stories
            yield from zip(stories["story_id"], stories["text"].fillna(""), strict=True)
            return
        text_column = columns.choose(table, "text", text) or ""
        id_column = columns.choose(table, "id", None, [text_column])
        for number, row in enumerate(table, start=1):
            yield row.optional(id_column) or str(number), story_text(row, text_column)
