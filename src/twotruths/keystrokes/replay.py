"""Rebuild a text from its edits. Offsets count code points."""

from collections.abc import Iterable
from typing import NamedTuple


class Edit(NamedTuple):
    offset: int
    removed: str
    inserted: str


class ReplayError(ValueError):
    """An edit does not fit the text that the edits before it left."""


def apply_edit(text: str, offset: int, removed: str, inserted: str) -> str:
    """Return `text` after one edit."""
    if not 0 <= offset <= len(text) or not text.startswith(removed, offset):
        raise ReplayError(f"the edit at offset {offset} removes text that is not there")
    return text[:offset] + inserted + text[offset + len(removed) :]


def replay(edits: Iterable[tuple[int, str, str]], text: str = "") -> str:
    """Return what `text` becomes after these edits, in order."""
    for offset, removed, inserted in edits:
        text = apply_edit(text, offset, removed, inserted)
    return text


def replays_to(edits: Iterable[tuple[int, str, str]], text: str) -> bool:
    """Say whether the edits, from an empty box, give exactly `text`."""
    try:
        return replay(edits) == text
    except ReplayError:
        return False


def edit_between(before: str, after: str) -> Edit:
    """Return the smallest single edit that turns `before` into `after`."""
    shortest = min(len(before), len(after))
    start = 0
    while start < shortest and before[start] == after[start]:
        start += 1
    end = 0
    while end < shortest - start and before[-1 - end] == after[-1 - end]:
        end += 1
    return Edit(start, before[start : len(before) - end], after[start : len(after) - end])
