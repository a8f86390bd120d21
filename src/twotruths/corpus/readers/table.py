"""Any table, row by row."""

import csv
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path


class Row(dict[str, str]):
    number = 0


@dataclass
class Table:
    path: Path

    def __iter__(self) -> Iterator[Row]:
        with self.path.open(encoding="utf-8-sig", newline="") as file:
            yield from map(Row, csv.DictReader(file))


def open_table(path: Path) -> Table:
    return Table(path)
