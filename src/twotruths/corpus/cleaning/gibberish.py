"""Recognise text that was typed to fill a box rather than to say something."""

import re
from functools import lru_cache

from twotruths.corpus.cleaning.repeats import tokens

_KEY_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
# Runs of four neighbouring keys, less those in words such as "property" and "werte".
_KEY_RUNS = {
    keys[start : start + 4]
    for row in _KEY_ROWS
    for keys in (row, row[::-1])
    for start in range(len(keys) - 3)
} - {"erty", "wert"}
_UNPRONOUNCEABLE = re.compile(
    "|".join(
        [
            r"^[^aeiouy]{3,}$",
            r"[^aeiouy]{5}",
            r"(.)\1{3}",
            r"(..{1,3})\2{2}",
            r"q[^uai]|j[bcfghqvwxz]|[fgkqvwxz]j[^aeiouy]|[bdfgjkqvz]x|x[dgjkqvz]|v[bfpqw]|[fpw][qvz]",
            r".{30}",
            *sorted(_KEY_RUNS),
        ]
    )
)
_MIN_CHARACTERS = 8
_MIN_WORDS_TO_REPEAT = 6


def is_gibberish(text: str) -> bool:
    """Say whether `text` is mostly mashed keys, symbols, filler or a few words over and over."""
    visible = len("".join(text.split()))
    if visible < _MIN_CHARACTERS:
        return False
    words = tokens(text)
    letters = sum(len(word) for word in words if not word.isdecimal())
    if letters < visible / 4 or words[:2] == ["lorem", "ipsum"]:
        return True
    # Long honest texts repeat words too, so the allowance grows more slowly than the text.
    if len(words) >= _MIN_WORDS_TO_REPEAT and len(set(words)) <= len(words) ** 0.55:
        return True
    return sum(map(_mashed_letters, words)) >= letters / 2


@lru_cache(maxsize=65_536)
def _mashed_letters(word: str) -> int:
    # The patterns know only the unaccented Latin alphabet; other words get the benefit of doubt.
    judged = word.isascii() and word.isalpha()
    return len(word) if judged and _UNPRONOUNCEABLE.search(word) else 0
