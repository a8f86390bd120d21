"""What a release says of itself, in sentences that its card and its metadata share."""

import re
from dataclasses import dataclass
from datetime import date
from pathlib import PureWindowsPath
from typing import Any

from twotruths.corpus.model import Corpus, CorpusInfo
from twotruths.corpus.release.layout import KeystrokeMode
from twotruths.corpus.release.terms import Licence

# The settings that may be published. One not named here might hold an address or a token.
_GAME_SETTINGS = {
    "rounds": "Rounds",
    "topics": "Topics",
    "writing_seconds": "Seconds to write a story",
    "judging_seconds": "Seconds to judge",
    "min_words": "Fewest words asked for",
    "max_words": "Most words asked for",
    "enforce_words": "Word limits enforced",
    "lie_position": "When the lie was written",
    "block_paste": "Pasting blocked",
    "keystrokes_disclosed": "Told beforehand of keystroke logging",
}
_CROWD_SETTINGS = {
    "unit": "Item judged",
    "judgements_per_item": "Judgements sought for an item",
    "items_per_judge": "Items for a judge",
    "judging_seconds": "Seconds to judge",
}
_PAY_SETTINGS = {"show_up_cents": "Fee for taking part", "point_cents": "Pay for a point"}
_MODES = {
    "game": "Two Truths and a Lie was played online, in groups. In each round players wrote two "
    "true stories and a lie on one topic, then tried to pick the lie among another player's three.",
    "solo": "Two Truths and a Lie was played online, alone and at any time. In each round "
    "players wrote two true stories and a lie on one topic, then tried to pick the lie among an "
    "earlier player's three.",
    "crowd": "Judges rated the stories of an existing corpus online, each in their own time.",
}
_KEYSTROKES = {
    "none": "There is no keystroke log.",
    "masked": "The keystroke log is included with letters and digits as q and symbols as *. It "
    "keeps every time, and typing rhythm can identify a person: it is pseudonymous, not anonymous.",
    "whole": "The keystroke log is included whole, with the text that authors deleted. Typing "
    "rhythm can identify a person: it is pseudonymous, not anonymous.",
}


@dataclass(frozen=True)
class Description:
    title: str
    summary: str
    collection: str
    privacy: str
    limitations: list[str]
    split_promise: str
    licence: Licence
    creators: list[str]
    url: str | None
    published: date


def public_info(info: CorpusInfo, licence: Licence) -> CorpusInfo:
    """Return what may be said of the corpus. A path would name the researcher's account."""
    source = info.source
    if source and re.match(r"[/~\\]|[A-Za-z]:[/\\]|\.\.?[/\\]", source):
        source = PureWindowsPath(source).name
    keys = ["title", "mode", "currency", *_settings(info.study or {})]
    study = info.study and {key: info.study[key] for key in keys if info.study.get(key) is not None}
    return CorpusInfo(
        name=info.name,
        synthetic=info.synthetic,
        source=source,
        terms=info.terms or (None if licence.id == "unknown" else licence.text),
        citation=info.citation,
        notes=info.notes,
        study=study,
    )


def summary(corpus: Corpus) -> str:
    stories = corpus.stories
    lies, truths = int(stories["is_lie"].sum()), int((~stories["is_lie"]).sum())
    counts = {
        "lies": lies,
        "truths": truths,
        "without a label": len(stories) - lies - truths,
        "authors": stories["author_id"].nunique(),
        "triplets": stories["triplet_id"].nunique(),
        "judgements": len(corpus.judgements),
    }
    listed = "; ".join(f"{name}: {n:,}" for name, n in counts.items() if n)
    kind = "synthetic corpus, made in part by bots," if corpus.info.synthetic else "corpus"
    return f"A {kind} of {len(stories):,} stories for research on deception ({listed})."


def collection(info: CorpusInfo) -> str:
    if info.study is None:
        return f"Imported from {info.source or 'a source that was not recorded'}."
    told = _MODES.get(str(info.study.get("mode")), "Collected online with twotruths.")
    return f"{told} Bots wrote or judged some or all of it." if info.synthetic else told


def _settings(study: dict[str, Any]) -> dict[str, str]:
    return (_CROWD_SETTINGS if study.get("mode") == "crowd" else _GAME_SETTINGS) | _PAY_SETTINGS


def protocol(study: dict[str, Any]) -> list[tuple[str, str]]:
    """Return the study's settings as rows of a table."""

    def shown(key: str, value: Any) -> str:
        if key in _PAY_SETTINGS:
            return f"{value / 100:.2f} {study.get('currency', '')}"
        if isinstance(value, bool):
            return "yes" if value else "no"
        if isinstance(value, list | tuple):
            return "; ".join(map(str, value))
        return f"{value:g}" if isinstance(value, float) else str(value)

    settings = _settings(study).items()
    return [(label, shown(key, study[key])) for key, label in settings if key in study]


def privacy(keystrokes: KeystrokeMode, kept_columns: list[str]) -> str:
    asked = f" The publisher chose to include: {', '.join(kept_columns)}." if kept_columns else ""
    return (
        "Participants, stories, triplets and games have fresh random ids, and no key to the old "
        "ones was kept. Recruiters' ids, payment details, personal codes, free-text survey answers "
        f"and the source's other columns were left out.{asked} {_KEYSTROKES[keystrokes]} "
        "Stories are as their authors wrote them, and may tell of real people and events. "
        "Do not try to identify anyone."
    )


def limitations(corpus: Corpus, order_warning: str | None) -> list[str]:
    info, labels = corpus.info, corpus.stories["is_lie"].dropna()
    found = list(info.notes)
    if info.synthetic:
        found.insert(0, "These data are synthetic, and are no evidence about people.")
    if info.study is not None and info.study.get("mode") != "crowd":
        found.append("A label says what the author was asked to write. Nobody checked the truths.")
    if labels.nunique() == 2:
        majority = max(labels.mean(), 1 - labels.mean())
        found.append(f"Always giving the commoner label is right {majority:.1%} of the time.")
    if order_warning:
        found.append(order_warning)
    found.append("Nothing here supports judging whether a particular person is lying.")
    return found
