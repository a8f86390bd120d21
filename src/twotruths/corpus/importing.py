"""Turn a public corpus or any table into a corpus folder."""

import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from twotruths.corpus.cleaning import write_cleaned
from twotruths.corpus.cleaning.decisions import DECISIONS_FILE, read_decisions
from twotruths.corpus.folder import check_destination, load_corpus
from twotruths.corpus.model import Corpus, CorpusError
from twotruths.corpus.readers.archive import unpacked
from twotruths.corpus.readers.detect import read_source
from twotruths.corpus.readers.options import Options, silent

_Values = str | int | Sequence[str | int]


def import_corpus(
    src: str | os.PathLike[str],
    out: str | os.PathLike[str],
    *,
    text: str | None = None,
    label: str | None = None,
    lie: _Values = (),
    truth: _Values = (),
    author: str | None = None,
    topic: str | None = None,
    triplet: str | None = None,
    story_id: str | None = None,
    keep: str | Sequence[str] = (),
    unlabelled: bool = False,
    mapping: str | os.PathLike[str] | None = None,
    sheet: str | None = None,
    encoding: str | None = None,
    clean: bool = False,
    tell: Callable[[str], None] = silent,
) -> Corpus:
    """Read `src` and write it, whole or not at all, to the corpus folder `out`.

    The keywords are the flags of `twotruths import`. `tell` hears what was found or guessed.
    """
    options = Options(
        text=text,
        label=label,
        lie=_strings(lie),
        truth=_strings(truth),
        author=author,
        topic=topic,
        triplet=triplet,
        story_id=story_id,
        keep=_strings(keep),
        unlabelled=unlabelled,
        mapping=None if mapping is None else Path(mapping),
        sheet=sheet,
        encoding=encoding,
        tell=tell,
    )
    check_destination(out)
    with unpacked(Path(src)) as path:
        corpus = _with_participants(read_source(path, options))
        _check_decisions_fit(corpus, Path(out))
        # A corpus folder that was already cleaned stays so.
        record = (corpus.info.model_extra or {}).get("cleaning") or {}
        return write_cleaned(corpus, out, apply_rules=clean or bool(record.get("rules_applied")))


def _check_decisions_fit(corpus: Corpus, out: Path) -> None:
    """Refuse decisions about other stories: where ids are row numbers, one new row shifts them."""
    decisions = read_decisions(out)
    decided = [*decisions.exclude, *decisions.keep]
    if not decided:
        return
    try:
        before, now = _texts(load_corpus(out)), _texts(corpus)
    except CorpusError:  # No earlier corpus, or a damaged one that this import is to replace.
        return
    for story_id in decided:
        if story_id in before and story_id in now and before[story_id] != now[story_id]:
            raise CorpusError(
                f"{out / DECISIONS_FILE} decides on story {story_id!r}, but that id now has "
                "another text. Import into a new folder, or remove the id from that file and "
                "decide again afterwards. An id column keeps ids steady when rows move."
            )


def _texts(corpus: Corpus) -> dict[str, str]:
    tables = (corpus.stories, corpus.excluded)
    return dict(row for each in tables for row in each[["story_id", "text"]].fillna("").to_numpy())


def _strings(values: _Values) -> list[str]:
    return [str(values)] if isinstance(values, str | int) else list(map(str, values))


def _with_participants(corpus: Corpus) -> Corpus:
    """Give every author and judge a row, so that the tables join."""
    listed = corpus.participants.set_index("participant_id")
    people = [*corpus.stories["author_id"].dropna(), *corpus.judgements["judge_id"].dropna()]
    everyone = list(dict.fromkeys([*listed.index, *people]))
    if len(everyone) == len(listed) or not listed.index.is_unique:
        return corpus
    return replace(corpus, participants=listed.reindex(everyone).reset_index())
