"""A corpus from any table that has one story in each row."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

import pandas as pd

from twotruths.corpus import limits, schema
from twotruths.corpus.model import Corpus, CorpusError, CorpusInfo
from twotruths.corpus.readers import columns
from twotruths.corpus.readers.grouping import Grouping, Story
from twotruths.corpus.readers.labels import label_key, label_meanings, spelling
from twotruths.corpus.readers.options import Options
from twotruths.corpus.readers.tables.model import Row, Table, listed
from twotruths.spreadsheet import unescape_cell

_SPLITS = {"valid": "validation", "val": "validation", "dev": "validation", "training": "train"}


def _split(row: Row, column: str) -> str | None:
    name = (row.optional(column) or "").lower()
    return _SPLITS.get(name, name) or None


# Taken when a table has them under these names, with values that fit.
_FURTHER: dict[str, Callable[[Row, str], object]] = {
    "game_id": Row.optional,
    "round": Row.optional_whole,
    "written_position": Row.optional_whole,
    "timed_out": Row.boolean,
    "elapsed_ms": Row.optional_whole,
    "pasted": Row.boolean,
    "split": _split,
}


def needed_roles(options: Options) -> dict[str, str | None]:
    """Return the columns that a header must have, each with the name that the user gave it."""
    if options.unlabelled and not options.label:
        return {"text": options.text}
    return {"text": options.text, "label": options.label}


def is_header(cells: Sequence[str], options: Options) -> bool:
    return all(columns.offers(cells, *role) for role in needed_roles(options).items())


def story_rows(table: Table) -> Iterator[Row]:
    """Yield a table's rows, of which there must be some and not too many."""
    count = characters = 0
    for count, row in enumerate(table, start=1):
        limits.check(table.path, count, limits.STORIES, "rows")
        # A small Parquet file or pickle can repeat one huge text.
        characters += sum(len(cell) for cell in row.cells if isinstance(cell, str))
        limits.check(table.path, characters, limits.UNPACKED_BYTES, "characters")
        yield row
    if not count:
        raise CorpusError(f"{table.path} has a header but no rows. Save or export it again.")


def story_text(row: Row, column: str) -> str:
    text = row.text(column)
    if len(text) > limits.STORY_CHARACTERS:
        where = f"{row.table.where(row.number)}: the text"
        limits.check(where, len(text), limits.STORY_CHARACTERS, "characters")
    return text


def unique_id(row: Row, value: str, seen: set[str]) -> str:
    """Return the id, if no earlier row had it, and add it to `seen`."""
    if value in seen:
        raise row.error(f"an earlier row also has the id {value!r}. Delete or renumber one.")
    seen.add(value)
    return value


def read(table: Table, options: Options, *, announce: bool = True) -> Corpus:
    """Read the table; unless `announce` is off, tell the user which columns were used."""
    is_own = table.has("story_id", "triplet_id", "written_position", "is_lie")
    if is_own and not options.label:
        # A corpus's own table of stories, whose labels are defined.
        options = replace(options, label="is_lie", unlabelled=True)
        if not options.lie:
            options = replace(options, lie=("true", "1"), truth=("false", "0"))
    chosen = _choose_columns(table, options)
    rows = [row for row in story_rows(table) if any(row.cells)]
    if not rows:
        raise CorpusError(f"{table.path} has only empty rows. Save or export it again.")
    labels = _labels(rows, chosen.get("label"), options)
    stories: list[Story] = [
        {
            "story_id": row.optional(chosen.get("id")),
            "author_id": row.optional(chosen.get("author")),
            "triplet_id": row.optional(chosen.get("triplet")),
            "topic": row.optional(chosen.get("topic")),
            "text": story_text(row, chosen["text"]),
            "is_lie": is_lie,
        }
        for row, is_lie in zip(rows, labels, strict=True)
    ]
    if not any(story["text"].strip() for story in stories):
        raise rows[0].error(
            f"{chosen['text']!r} is empty here and in every row. Name the stories' column with "
            "--text COLUMN."
        )
    if is_own and table.separator:  # A release's CSV copy, whose cells were made safe for Excel.
        for story in stories:
            story |= {key: unescape_cell(story[key]) for key in ("text", "topic") if story[key]}
    used = [*chosen.values(), *_add_further(table, rows, stories, options.keep)]
    if announce:
        _announce(table, chosen, used, options.tell)
    grouping = Grouping(table, stories, [row.number for row in rows], options.tell)
    grouping.number_stories()
    grouping.check_authors()
    grouping.merge_topics()
    grouping.check_triplets()
    info = CorpusInfo(name=table.path.stem, source=table.path.name, notes=grouping.notes)
    return Corpus(info, pd.DataFrame(stories, dtype=object))


def _announce(
    table: Table, chosen: dict[str, str], used: list[str], tell: Callable[[str], None]
) -> None:
    tell("Columns: " + ", ".join(f"{role} = {name.strip()!r}" for role, name in chosen.items()))
    places = set(map(table.place, used))
    if rest := [name for at, name in enumerate(table.names) if name.strip() and at not in places]:
        tell(f"Not imported (add --keep COLUMN): {listed(rest)}")
        if "author" not in chosen:
            tell(
                "No column was taken as the author. If one names the writer, give --author COLUMN: "
                "without it, benchmarks can share writers between training and test."
            )


def _choose_columns(table: Table, options: Options) -> dict[str, str]:
    named = {
        "text": options.text,
        "label": options.label,
        "author": options.author,
        "topic": options.topic,
        "triplet": options.triplet,
        "id": options.story_id,
    }
    taken = [columns.choose(table, role, name) or "" for role, name in named.items() if name]
    found = {role: columns.choose(table, role, name, taken) for role, name in named.items()}
    for role in needed_roles(options):
        if found[role] is None or (role == "label" and found[role] == found["text"]):
            raise CorpusError(
                f"{table.path} has no separate column for the {role}. Name it with --{role} COLUMN."
            )
    return {role: name for role, name in found.items() if name}


def _labels(rows: list[Row], column: str | None, options: Options) -> list[bool | None]:
    if column is None:
        return [None] * len(rows)
    cells = (row.optional(column) if options.unlabelled else row.text(column) for row in rows)
    keys = [spelling(cell or "") for cell in cells]
    # `none` or `-` means that there is no label, unless the user says that it is one.
    named = set(map(spelling, (*options.lie, *options.truth)))
    first_rows: dict[str, Row] = {}
    for key, row in zip(keys, rows, strict=True):
        if label_key(key) or key in named:
            first_rows.setdefault(key, row)
        elif not options.unlabelled:
            raise row.error(
                f"{column!r} has no label. Fill it in, delete the row, or keep such rows "
                "with --unlabelled."
            )
    meanings = label_meanings(first_rows, column, options.lie, options.truth)
    for row in rows:
        _check_not_merged(row, column, first_rows)
    return [meanings.get(key) for key in keys]


def _check_not_merged(row: Row, label_column: str, known: dict[str, Row]) -> None:
    """Refuse a row made of several, as when one text opens a quote and a later one closes it."""
    separator, place = row.table.separator, row.table.place(label_column)
    if separator is None or place is None:
        return
    lines = [line.split(separator) for line in separator.join(map(str, row.cells)).split("\n")]
    if len(lines) > 1 and all(
        len(cells) == len(row.cells) and spelling(cells[place]) in known for cells in lines
    ):
        raise row.error(
            f"a quotation mark that opens here swallows the next {len(lines) - 1} row(s). "
            "Put the whole cell in double quotes, and double each quote inside it."
        )


def _add_further(
    table: Table, rows: list[Row], stories: list[Story], keep: Sequence[str]
) -> list[str]:
    """Add the columns that need no flag, and those asked for. Return their names."""
    table.require(*keep)
    added: dict[str, tuple[str, list[object]]] = {}
    for name, parse in _FURTHER.items():
        if table.has(name):
            with suppress(CorpusError):  # Then it is some other `round`, and is listed as left out.
                added[name] = name, [parse(row, name) for row in rows]
    for name in keep:
        own = schema.SOURCE_PREFIX + re.sub(r"\W+", "_", name.strip().lower())
        added[own] = name, [row.optional(name) for row in rows]
    for own, (_, values) in added.items():
        for story, value in zip(stories, values, strict=True):
            story[own] = value
    return [name for name, _ in added.values()]
