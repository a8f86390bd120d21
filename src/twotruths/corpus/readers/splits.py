"""Corpora that come as one file for each split."""

from pathlib import Path

from twotruths.corpus.readers.archive import entries

_SPLITS = {
    "train": "train",
    "valid": "validation",
    "validation": "validation",
    "dev": "validation",
    "test": "test",
}


def split_of(file: Path) -> str | None:
    return _SPLITS.get(file.stem.lower())


def split_files(folder: Path, suffix: str) -> list[Path]:
    """Return the folder's files that are named for a split, the training set first."""
    files = [file for file in entries(folder) if file.suffix.lower() == suffix and split_of(file)]
    return sorted(files, key=lambda file: list(_SPLITS).index(file.stem.lower()))
