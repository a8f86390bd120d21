"""Find the header among the titles and notes that people put above a table."""

from collections.abc import Sequence
from pathlib import Path

from twotruths.corpus.model import CorpusError
from twotruths.corpus.readers.tables.model import IsHeader, is_blank

SEARCHED_ROWS = 100

Sample = Sequence[Sequence[str]]


class NoHeaderError(CorpusError):
    """No row has the wanted columns. `names` is the row that looks most like a header."""

    def __init__(self, path: Path, number: int, names: Sequence[str]) -> None:
        self.where = f"{path}, row {number}" if number else str(path)
        self.names = [name for name in names if name.strip()]
        super().__init__(
            f"{self.where}: these are not the expected column names. Check that it is the right "
            "file, and that it has its header row."
            if self.names
            else f"{path} is empty. Save or export it again."
        )


def find_header(sample: Sample, is_header: IsHeader) -> int | None:
    """Return the place of the first row that has the wanted columns."""
    for place, cells in enumerate(sample[:SEARCHED_ROWS]):
        if is_header(cells):
            return None if _is_data(sample, place) else place
    return None


def _is_data(sample: Sample, place: int) -> bool:
    """Tell a header from a row whose cells happen to be `story` and `lie`."""
    cells = sample[place]
    if all(_filled(above) < _filled(cells) for above in sample[:place]):
        return False
    return any(
        cell.strip() and cell == own
        for other in sample
        if other != cells
        for cell, own in zip(other, cells, strict=False)
    )


def _filled(cells: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in cells)


def likeliest_header(sample: Sample) -> tuple[int, Sequence[str]]:
    """Return the number and cells of the first row that is about as full as most."""
    widths = sorted(filter(None, map(_filled, sample)))
    for number, cells in enumerate(sample, start=1):
        if widths and _filled(cells) >= 0.75 * widths[len(widths) // 2]:
            return number, cells
    return 0, []


def last_header_row(sample: Sample, place: int) -> int:
    """Return the number of the row after which the data starts."""
    # Qualtrics adds a row of questions and a row of import ids.
    third = sample[place + 2] if place + 2 < len(sample) else []
    return place + (3 if any(cell.startswith('{"ImportId"') for cell in third) else 1)


def remarks_on(sample: Sample, place: int) -> list[str]:
    if all(map(is_blank, sample[:place])):
        return []
    return [f"The table starts at row {place + 1}; the rows above it were not read."]
