"""JSON Lines, and JSON that is one list of records."""

import json
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

from twotruths.corpus import limits
from twotruths.corpus.model import CorpusError
from twotruths.corpus.readers.tables import encoding as encodings
from twotruths.corpus.readers.tables.model import ABSENT, Cell, Records, Table, to_cell

Objects = Iterator[tuple[int, Mapping[Any, Any]]]

# Numbers stay as typed. People leave tabs in strings, which strict JSON forbids.
_DECODER = json.JSONDecoder(parse_int=str, parse_float=str, strict=False)


def open_json(path: Path, named_encoding: str | None) -> Table:
    objects, unit = json_objects(path, named_encoding)
    return table_of(path, objects, unit)


def json_objects(path: Path, named_encoding: str | None) -> tuple[Callable[[], Objects], str]:
    """Return a function that yields the file's numbered records, and what the numbers count."""
    encoding = encodings.detect_encoding(path, named_encoding)
    with path.open(encoding=encoding, errors="replace") as file:
        start = file.read(4096).lstrip()
    if start.startswith("[") or start.partition("\n")[0].rstrip().endswith(("{", "[")):
        document = read_document(path, named_encoding)
        if isinstance(document, dict) and len(document) == 1:
            (document,) = document.values()
        if not isinstance(document, list):
            raise CorpusError(
                f"{path} is not a list of records. Save one record a line, or say where its "
                "stories are with --mapping."
            )
        records = [
            (number, _record(f"{path}, record {number}", value))
            for number, value in enumerate(document, start=1)
        ]
        return lambda: iter(records), "record"

    def objects() -> Objects:
        for number, line in enumerate(encodings.read_lines(path, encoding), start=1):
            if line.strip():
                yield number, _record(f"{path}, line {number}", _decode(line.strip(), path, number))

    return objects, "line"


def read_document(path: Path, named_encoding: str | None) -> object:
    return _decode(encodings.read_text(path, limits.IN_MEMORY_BYTES, named_encoding), path, 1)


def _decode(text: str, path: Path, first_line: int) -> object:
    try:
        return _DECODER.decode(text)
    except json.JSONDecodeError as error:
        raise CorpusError(
            f"{path}, line {first_line + error.lineno - 1}: this is not valid JSON ({error.msg}, "
            f"at character {error.colno}). Mend or delete the line."
        ) from error
    except RecursionError as error:
        raise CorpusError(
            f"{path}, line {first_line}: the JSON is nested too deeply. Give flat records."
        ) from error


def _record(where: str, value: object) -> Mapping[Any, Any]:
    if not isinstance(value, dict):
        raise CorpusError(
            f'{where}: this is not a record. Write each as {{"text": "…", "label": "lie"}}.'
        )
    return value


def table_of(path: Path, objects: Callable[[], Objects], unit: str) -> Table:
    """Return records as a table with a column for every key; `a.b` is the key `b` within `a`."""
    names: dict[str, str] = {}
    for _, record in objects():
        for name, _ in _flatten(record):
            names.setdefault(name.casefold(), name)
        limits.check(path, len(names), limits.COLUMNS, "different keys")

    def records() -> Records:
        for number, record in objects():
            cells: dict[str, Cell] = {}
            for name, value in _flatten(record):
                if name.casefold() in cells:
                    raise CorpusError(
                        f"{path}, {unit} {number}: two keys are both {name!r} but for case or "
                        "spaces. Rename or remove one."
                    )
                cells[name.casefold()] = to_cell(value)
            yield number, [cells.get(key, ABSENT) for key in names]

    return Table(path, list(names.values()), records, unit=unit)


def _flatten(record: Mapping[Any, Any], prefix: str = "") -> Iterator[tuple[str, object]]:
    for key, value in record.items():
        name = prefix + str(key).strip()
        if isinstance(value, dict) and not prefix:
            yield from _flatten(value, name + ".")
        else:
            yield name, value
