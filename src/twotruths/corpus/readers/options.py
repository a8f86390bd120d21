"""What the user said about a source."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path


def silent(_message: str) -> None:
    """Tell nobody."""


@dataclass(frozen=True, kw_only=True)
class Options:
    """The flags of `twotruths import`, and `tell`, which hears what was found or guessed."""

    text: str | None = None
    label: str | None = None
    author: str | None = None
    topic: str | None = None
    triplet: str | None = None
    story_id: str | None = None
    keep: Sequence[str] = ()
    lie: Sequence[str] = ()
    truth: Sequence[str] = ()
    unlabelled: bool = False
    mapping: Path | None = None
    sheet: str | None = None
    encoding: str | None = None
    tell: Callable[[str], None] = silent

    @property
    def describes_table(self) -> bool:
        """Whether the user named columns or labels, so that no known format is assumed."""
        columns = (self.text, self.label, self.author, self.topic, self.triplet, self.story_id)
        return any((*columns, self.keep, self.lie, self.truth))
