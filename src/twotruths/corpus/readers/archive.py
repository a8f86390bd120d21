"""Unpack a zip or gzip file into a temporary folder, within the size limits."""

import gzip
import lzma
import struct
import tempfile
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from twotruths.corpus import limits
from twotruths.corpus.model import CorpusError

_DAMAGE = (
    zipfile.BadZipFile,
    gzip.BadGzipFile,
    zlib.error,
    lzma.LZMAError,
    EOFError,
    RuntimeError,
    UnicodeError,
    struct.error,
)
_WORKBOOK_PARTS = {"[Content_Types].xml", "xl/workbook.xml", "META-INF/manifest.xml"}


@contextmanager
def _refusing_damage(path: Path) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise CorpusError(
            f"{path} cannot be unpacked ({error}). Save or download it again, with no password."
        ) from error


def check_zip(path: Path, limit_bytes: int) -> list[str]:
    """Return the names in a zip, once its stated sizes pass. `zipfile` reads no more than those."""
    with _refusing_damage(path), zipfile.ZipFile(path) as archive:
        members = archive.infolist()
    limits.check(path, len(members), limits.ARCHIVE_FILES, "files")
    unpacked_bytes = sum(member.file_size for member in members)
    limits.check(path, unpacked_bytes, limit_bytes, "bytes when unpacked")
    return [member.filename for member in members]


def entries(folder: Path) -> list[Path]:
    """Return what a folder holds, without what macOS, Windows and Office leave there."""
    litter = (".", "~$", "__MACOSX", "Thumbs.db", "desktop.ini")
    return sorted(entry for entry in folder.iterdir() if not entry.name.startswith(litter))


@contextmanager
def unpacked(path: Path) -> Iterator[Path]:
    """Yield an archive's only file or its folder of files; any other path as it is."""
    if not path.exists():
        raise CorpusError(f"{path} does not exist. Check the path.")
    if path.is_dir():
        yield path
        return
    if not path.is_file():
        raise CorpusError(f"{path} is a pipe or a device. Save it to a file, and give that.")
    with path.open("rb") as file:
        start = file.read(4)
    is_zip = start == b"PK\x03\x04" and _WORKBOOK_PARTS.isdisjoint(
        check_zip(path, limits.UNPACKED_BYTES)
    )
    if not is_zip and not start.startswith(b"\x1f\x8b"):
        yield path
        return
    with tempfile.TemporaryDirectory(prefix="twotruths-") as temporary:
        folder = Path(temporary) / path.stem
        folder.mkdir()
        with _refusing_damage(path):
            if is_zip:
                with zipfile.ZipFile(path) as archive:
                    archive.extractall(folder)  # Drops `..` and drives, and makes no links.
            else:
                _gunzip(path, folder / path.stem)
        inside = entries(folder)
        try:
            yield inside[0] if len(inside) == 1 and inside[0].is_file() else folder
        except CorpusError as error:
            # The user has never seen the temporary folder.
            raise CorpusError(str(error).replace(str(folder), str(path))) from error


def _gunzip(path: Path, target: Path) -> None:
    with gzip.open(path) as source, target.open("wb") as file:
        while chunk := source.read(1 << 20):
            file.write(chunk)
            limits.check(path, file.tell(), limits.UNPACKED_BYTES, "bytes when unpacked")
