"""Turn outside keystroke logs into the corpus's events, without holding them all in memory."""

import tempfile
import weakref
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa

from twotruths.corpus import limits, schema

INFERRED_EDITS = (
    "The source logged keys, not edits. Edits were inferred where typing those keys at the end of "
    "the text gives the story exactly; other stories have their keys only, and replay_ok is false."
)
_BATCH_EVENTS = 65_536


class Event(NamedTuple):
    at_ms: float
    event: str
    key: str | None = None
    input_type: str | None = None
    offset: int | None = None
    removed: str | None = None
    inserted: str | None = None


class LogSpool:
    """Keeps events in a temporary file until the corpus is written."""

    def __init__(self, source: Path) -> None:
        self._source = source
        self._file = tempfile.TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self._file.close)
        self._pending: list[pa.RecordBatch] = []
        self._pending_events = self._events = 0
        self._spans: list[tuple[int, int]] = []

    def add(self, story_id: str, events: Sequence[Event]) -> None:
        """Add one story's whole log, in order."""
        if not events:
            return
        self._events += len(events)
        limits.check(self._source, self._events, limits.KEYSTROKES, "keystroke events")
        columns = dict(zip(Event._fields, zip(*events, strict=True), strict=True))
        count = len(events)
        whole = columns | {
            "story_id": [story_id] * count,
            "seq": range(count),
            "late": [False] * count,
        }
        arrays = [
            pa.array(whole[field.name], field.type)
            if field.name in whole
            else pa.nulls(count, field.type)
            for field in schema.KEYSTROKES
        ]
        self._pending.append(pa.RecordBatch.from_arrays(arrays, schema=schema.KEYSTROKES))
        self._pending_events += count
        if self._pending_events >= _BATCH_EVENTS:
            self._flush()

    def _flush(self) -> None:
        for batch in pa.Table.from_batches(self._pending).combine_chunks().to_batches():
            start = self._file.seek(0, 2)
            self._spans.append((start, self._file.write(batch.serialize())))
        self._pending, self._pending_events = [], 0

    def batches(self) -> Iterator[pa.RecordBatch]:
        if self._pending:
            self._flush()
        for start, size in self._spans:
            self._file.seek(start)
            yield pa.ipc.read_record_batch(pa.py_buffer(self._file.read(size)), schema.KEYSTROKES)


def browser_key(name: str) -> str:
    return " " if name in ("Space", "Spacebar") else name


def typed_events(presses: Sequence[tuple[str, float]], text: str) -> tuple[list[Event], str | None]:
    """Return a log of keys as events, and the text that typing them gives, if that is the story.

    The text returned has any line breaks that oTree's export turned into spaces.
    """
    events, typed = [], list[str]()
    for name, at_ms in presses:
        key = browser_key(name)
        events.append(Event(at_ms, "keydown", key))
        if key == "Backspace" and typed:
            removed = typed.pop()
            events.append(
                Event(at_ms, "edit", None, "deleteContentBackward", len(typed), removed, "")
            )
        elif key == "Enter" or len(key) == 1:
            kind, inserted = ("insertLineBreak", "\n") if key == "Enter" else ("insertText", key)
            events.append(Event(at_ms, "edit", None, kind, len(typed), "", inserted))
            typed.append(inserted)
    result = "".join(typed)
    if text in (result.replace("\n", ending) for ending in ("\n", "\r\n", "  ", " ")):
        return events, result
    return [event for event in events if event.event != "edit"], None
