"""Decide which values of a label column mean a lie. Nothing ambiguous is guessed."""

import re
import shlex
import unicodedata
from collections.abc import Mapping, Sequence
from functools import lru_cache

from twotruths.corpus.model import CorpusError
from twotruths.corpus.readers.tables.model import Row, listed, quoted, tidy

_LIES = "lie lies lying lied liar deceptive deception deceit deceitful dishonest untruthful"
_TRUTHS = "truth truths truthful honest genuine nondeceptive non-deceptive"
_WORDS = dict.fromkeys([*_LIES.split(), "fake", "fabricated"], True) | dict.fromkeys(
    [*_TRUTHS.split(), "real"], False
)
_MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none", "?", "-"}


@lru_cache(maxsize=256)
def spelling(value: str) -> str:
    """Return what `Lie`, ` lie.` and `LIE` have in common, or `1` and `1.0`."""
    key = unicodedata.normalize("NFKC", tidy(value)).casefold().removesuffix(".")
    return re.sub(r"^(-?\d+)[.,]0+$", r"\1", key)


def label_key(value: str) -> str:
    """Return the value's spelling, or "" for the usual ways of saying that there is none."""
    return "" if (key := spelling(value)) in _MISSING else key


def read_label(row: Row, column: str) -> bool:
    """Return whether a cell that must hold a usual label word says lie."""
    value = row.required(column)
    if (is_lie := _WORDS.get(label_key(value))) is None:
        raise row.error(f"{column!r} is {quoted(value)}. Write lie or truth.")
    return is_lie


def label_meanings(
    first_rows: Mapping[str, Row], column: str, lie: Sequence[str], truth: Sequence[str]
) -> dict[str, bool]:
    """Return whether each label key means a lie, given the first row that has each."""
    lies, truths = set(map(spelling, lie)), set(map(spelling, truth))
    if both := lies & truths:
        raise CorpusError(f"{min(both)!r} is given as both a lie and a truth. Remove one.")
    if not first_rows:
        return {}
    found, first = list(first_rows), next(iter(first_rows.values()))
    if lies and not truths:
        if contrary := [key for key in lies if _WORDS.get(key) is False]:
            raise first.error(
                f"--lie is {contrary[0]!r}, which usually marks a truth. Give the value that "
                "marks a lie, or give --truth too if this is meant."
            )
        if lies.isdisjoint(found) and not _WORDS.keys() >= {*found, *lies}:
            raise CorpusError(
                f"{first.table.path}: no row has {listed(lie)} in {column!r}, which holds "
                f"{listed(found, 8)}. Give --lie the value that marks a lie."
            )
    meanings = _WORDS | dict.fromkeys(lies, True) | dict.fromkeys(truths, False)
    unknown = [key for key in found if key not in meanings]
    known = {meanings[key] for key in found if key in meanings}
    # With the lie settled, one other value is the truth. Two others may hide a typing slip.
    if len(unknown) == 1 and known == {True} and not truths and (lies or unknown == ["true"]):
        return meanings | {unknown[0]: False}
    if len(unknown) == 1 and known == {False} and truths and not lies:
        return meanings | {unknown[0]: True}
    if unknown:
        raise _unsettled(first_rows, column, unknown, nothing_known=not known)
    return meanings


def _unsettled(
    first_rows: Mapping[str, Row], column: str, unknown: list[str], *, nothing_known: bool
) -> CorpusError:
    if nothing_known:
        return first_rows[unknown[0]].error(
            f"{column!r} holds {listed(unknown, 8)}, and it is not certain which marks a lie. "
            f"Say which with --lie VALUE, such as --lie {shlex.quote(max(unknown)[:40])}."
        )
    # The usual value tends to come first, and the slip later.
    row = first_rows[unknown[-1]]
    places = "".join(
        f" Nor is {quoted(key)}, first in {row.table.unit} {first_rows[key].number}."
        for key in unknown[:-1][:4]
    )
    return row.error(
        f"{column!r} is {quoted(row.text(column))}, which is not known as a lie or a truth.{places}"
        " Correct the cell, or name every value with --lie and --truth, which may be repeated."
    )
