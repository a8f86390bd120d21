"""Decode a text file, or say why that would be a guess."""

import codecs
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from twotruths.corpus import limits
from twotruths.corpus.model import CorpusError

WINDOWS = "cp1252"
_CHUNK_BYTES = 1 << 20
# The UTF-32 marks come first, because one starts with a UTF-16 mark.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF8, "utf-8-sig"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
# Any bytes decode as Windows-1252, so these are the signs that they are something else.
_NOT_WINDOWS = re.compile(
    rb"[\xc2\xc3][\x80-\xbf] | \xe2\x80[\x80-\xbf] | \xf0\x9f"  # Partly UTF-8.
    rb"| [\x81\x8d\x8f\x90\x9d]"  # No such character.
    rb"| [\xc0-\xff]{4} | (?:[\x80-\xff]{2}[\x40-\x7e]?){4}(?<![\x85\x96\x97\xa0]{2})"  # Scripts.
    rb"| [a-z][\x8a\x8c\x8e\x9f\xc0-\xd6\xd8-\xde]"  # A capital within a word: Mac Roman.
    rb"| [a-z][\x83\x86-\x89\x98\xa5\xb3\xb9\xbe\xbf][a-z]",  # A symbol within a word.
    re.VERBOSE,
)
_REMEDY = (
    "Save the file as UTF-8 (in Excel, CSV UTF-8), or name its encoding with --encoding, "
    "such as cp1252, mac-roman, cp1250, cp1251, shift-jis or gbk."
)


def detect_encoding(path: Path, named: str | None = None) -> str:
    with path.open("rb") as file:
        start = file.read(4096)
    for mark, encoding in _MARKS:
        if start.startswith(mark):
            return encoding
    if named:
        try:
            "a".encode(named)
        except (LookupError, UnicodeError) as error:
            raise CorpusError(f"{named!r} is not an encoding. {_REMEDY}") from error
        return named
    even, odd = start[::2].count(0), start[1::2].count(0)
    if max(even, odd) > len(start) / 20 and min(even, odd) < max(even, odd) / 4:
        return "utf-16-be" if even > odd else "utf-16-le"
    if _first_bad_line(path, "utf-8") is None:
        return "utf-8"
    line = 1
    for chunk in _chunks(path):
        if match := _NOT_WINDOWS.search(chunk):
            line += chunk.count(b"\n", 0, match.start())
            raise CorpusError(
                f"{path}, line {line}: this is neither all UTF-8 nor Windows-1252 text. {_REMEDY}"
            )
        line += chunk.count(b"\n")
    return WINDOWS


def _chunks(path: Path) -> Iterator[bytes]:
    with path.open("rb") as file:
        yield from iter(partial(file.read, _CHUNK_BYTES), b"")


def _first_bad_line(path: Path, encoding: str) -> int | None:
    decoder, line = codecs.getincrementaldecoder(encoding)(), 1
    try:
        for chunk in _chunks(path):
            line += decoder.decode(chunk).count("\n")
        decoder.decode(b"", final=True)
    except UnicodeDecodeError as error:
        return line + error.object[: error.start].count(b"\n")
    except UnicodeError:
        return line
    return None


def read_lines(path: Path, encoding: str) -> Iterator[str]:
    """Yield each line, with CRLF and CR read as LF."""
    try:
        with path.open(encoding=encoding) as file:
            next_line = partial(file.readline, limits.LINE_CHARACTERS + 1)
            for number, line in enumerate(iter(next_line, ""), start=1):
                if len(line) > limits.LINE_CHARACTERS:
                    where = f"{path}, line {number},"
                    limits.check(where, len(line), limits.LINE_CHARACTERS, "characters")
                yield line
    except UnicodeError as error:
        raise CorpusError(
            f"{path}, line {_first_bad_line(path, encoding)}: this is not {encoding} text. "
            + _REMEDY
        ) from error


def read_text(path: Path, limit_bytes: int, encoding: str | None = None) -> str:
    limits.check(path, path.stat().st_size, limit_bytes, "bytes")
    encoding = detect_encoding(path, encoding)
    try:
        return path.read_text(encoding)
    except UnicodeError:
        return "".join(read_lines(path, encoding))  # Raises the message that names the line.


def remarks_on(encoding: str, named: str | None) -> list[str]:
    if encoding != WINDOWS or named:
        return []
    return ["Not UTF-8, so read as Windows-1252. If accents look wrong, give --encoding."]
