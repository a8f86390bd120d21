"""The page's diff and word count, against Python's on seeded random text."""

import sys
from random import Random

import pytest

from twotruths.keystrokes.replay import apply_edit, edit_between
from twotruths.words import count_words

# Repeats make edits ambiguous; the two faces share a high surrogate, and 🈀 and 😀 a low one.
PIECES = [
    *"aaab  \n",
    "😀",
    "😁",
    "🈀",
    "e\u0301",
    "👩‍👧",
    "語",
    "\u00a0",
    "\u200b",
    "\x1c",
    "\x85",
]


@pytest.fixture(scope="module")
def run(browser, solo):
    """Call `function(module, argument)` in the browser."""
    page = browser.new_page()
    page.goto(f"{solo.url}/healthz")

    def call(module, function, argument=None):
        script = f"async (x) => ({function})(await import('/static/player/{module}.js'), x)"
        return page.evaluate(script, argument)

    return call


def text(rng, most=8):
    return "".join(rng.choices(PIECES, k=rng.randint(0, most)))


def units(string):
    return len(string.encode("utf-16-le")) // 2


def diffs(run, cases):
    found = run("edits", "(m, cases) => cases.map((each) => m.editBetween(...each))", cases)
    return [edit and (edit["offset"], edit["removed"], edit["inserted"]) for edit in found]


def test_without_hints_the_diff_is_pythons(run):
    rng = Random(1)
    cases = [[text(rng), text(rng)] for _ in range(1_000)]
    assert diffs(run, cases) == [None if a == b else edit_between(a, b) for a, b in cases]


def test_with_the_selection_the_diff_is_the_edit_that_was_made(run):
    rng, cases, made = Random(2), [], []
    for _ in range(1_000):
        head, removed, inserted, tail = text(rng), text(rng, 2), text(rng, 2), text(rng)
        # Backspace removes text that was not selected.
        start = units(head + removed if not inserted and rng.random() < 0.5 else head)
        hints = {"selected": [start, units(head + removed)], "caret": units(head + inserted)}
        cases.append([head + removed + tail, head + inserted + tail, hints])
        made.append((len(head), removed, inserted) if removed or inserted else None)
    assert diffs(run, cases) == made


def test_whatever_the_hints_the_diff_replays(run):
    rng, cases = Random(3), []
    for _ in range(1_000):
        head, tail = text(rng, 4), text(rng, 4)
        hints = {"selected": sorted(rng.choices(range(20), k=2)), "caret": rng.randrange(20)}
        cases.append([head + text(rng, 2) + tail, head + text(rng, 2) + tail, hints])
    for (before, after, _), edit in zip(cases, diffs(run, cases), strict=True):
        assert (apply_edit(before, *edit) if edit else before) == after


def test_the_word_count_is_pythons(run):
    rng = Random(4)
    texts = [text(rng, 20) for _ in range(1_000)]
    assert run("words", "(m, texts) => texts.map(m.countWords)", texts) == [
        count_words(each) for each in texts
    ]


def test_the_same_characters_separate_words_in_both_languages(run):
    separators = run(
        "words",
        """(m, count) => [...Array(count).keys()]
            .filter((point) => m.countWords(`a${String.fromCodePoint(point)}b`) === 2)""",
        sys.maxunicode + 1,
    )
    assert separators == [
        point for point in range(sys.maxunicode + 1) if count_words(f"a{chr(point)}b") == 2
    ]


def test_cutting_a_text_to_length_never_leaves_half_an_emoji(run):
    assert run("edits", "(m) => m.storable('ab😀c', 3)") == "ab\ufffd"
