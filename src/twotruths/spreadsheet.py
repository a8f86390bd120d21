"""CSV files that people open in a spreadsheet, where a cell must never run as a formula."""

import csv
from collections.abc import Iterable, Sequence
from pathlib import Path

_FORMULA_STARTS = ("=", "+", "-", "@")


def escape_cell(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet could run. `unescape_cell` undoes it."""
    return "'" + text if _is_risky(text.lstrip("'")) else text


def unescape_cell(text: str) -> str:
    """Return the text that `escape_cell` was given."""
    return text[1:] if text.startswith("'") and _is_risky(text.lstrip("'")) else text


def _is_risky(text: str) -> bool:
    return text.startswith(("\t", "\r")) or text.lstrip().startswith(_FORMULA_STARTS)


def write_csv(
    path: Path, header: Sequence[str], rows: Iterable[Iterable[object]], *, bom: bool = False
) -> None:
    """Write rows with their text escaped. Excel needs `bom` to read accents; None is empty."""
    with path.open("w", encoding="utf-8-sig" if bom else "utf-8", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(map(escape_cell, header))
        for row in rows:
            writer.writerow(escape_cell(cell) if isinstance(cell, str) else cell for cell in row)
