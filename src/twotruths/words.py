"""What counts as a word, for the game, the cleaning rules and the report alike."""

import re

# Spelled out because Python's and JavaScript's ideas of white space differ, and the count that
# a player sees must be the count that the server acts on.
_WORD = re.compile(r"[^ \t-\r\x85\xa0\u1680\u2000-\u200b\u2028\u2029\u202f\u205f\u3000\ufeff]+")


def count_words(text: str) -> int:
    """Return the number of runs of characters between white space."""
    return len(_WORD.findall(text))
