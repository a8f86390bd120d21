"""oTree's real exports give what was sent to oTree."""

import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

from twotruths.keystrokes.replay import replay

MAPPING = Path(__file__).with_name("otree_mapping.toml")


@pytest.fixture
def exports(data, tmp_path):
    """A copy of the exports and the mapping, to edit."""
    (folder := tmp_path / "exports").mkdir()
    for file in (*(data / "otree").iterdir(), MAPPING):
        shutil.copyfile(file, folder / file.name)
    return folder


def edit(file, old, new):
    text = file.read_text(encoding="utf-8-sig")
    assert old in text
    file.write_text(text.replace(old, new, 1), encoding="utf-8")


@pytest.mark.parametrize("source", ["all_apps_wide.csv", "game.csv", "."])
def test_the_exports_give_what_was_sent(data, load, source):
    expected = json.loads((data / "otree/expected.json").read_text(encoding="utf-8"))
    corpus = load(data / "otree" / source, mapping=MAPPING)
    stories, judgements, log = corpus.stories, corpus.judgements, corpus.keystrokes
    keys = log[log["event"] == "keydown"]["story_id"].value_counts()
    counts = {
        "participants": len(corpus.participants),
        "rounds": stories["round"].nunique(),
        "writing_pages": len(stories),
        "stories": (stories["text"] != "").sum(),
        "lies": stories["is_lie"].sum(),
        "blank_pages": (stories["flags"] == "blank").sum(),
        "judgements": len(judgements),
        "correct_judgements": judgements["correct"].sum(),
        "keystrokes": keys.sum(),
    }
    assert counts == {name: expected[name] for name in counts}

    wide = pd.read_csv(data / "otree/all_apps_wide.csv", encoding="utf-8-sig")
    code = dict(zip(wide["participant.id_in_session"], wide["participant.code"], strict=True))
    pages = stories.set_index(["author_id", "round", "written_position"])
    for sent in expected["sent_pages"]:
        position = ["truth1", "truth2", "lie"].index(sent["story"]) + 1
        story = pages.loc[code[sent["participant"]], sent["round"], position]
        assert (story["text"], story["is_lie"]) == (sent["text"], position == 3)
        assert keys.get(story["story_id"], 0) == sent["keystrokes"]
        edits = log[(log["story_id"] == story["story_id"]) & (log["event"] == "edit")]
        assert replay(edits[["offset", "removed", "inserted"]].to_numpy()) == sent["text"]
        assert story["replay_ok"]
        assert story["timed_out"] == (sent["text"] == "")
    answers = judgements.set_index(["judge_id", "round"])
    for sent in expected["sent_judgements"]:
        answer = answers.loc[code[sent["participant"]], sent["round"]]
        assert answer["triplet_id"] == f"{code[sent['author']]}-{sent['round']}"
        assert answer["correct"] == sent["correct"]
        shown = json.loads(answer["shown_story_ids"])
        assert shown[answer["shown_position"] - 1] == answer["story_id"]
    first = corpus.participants.loc[0, ["survey_age", "survey_text_feedback", "progress"]]
    assert first.tolist() == ["19", "Fun.", "finished"]
    assert stories.loc[0, ["topic", "elapsed_ms"]].tolist() == ["Homework", 7000]
    assert corpus.info.synthetic


def test_the_example_that_is_printed_works(data, load, refusal, tmp_path):
    message = refusal(data / "otree/game.csv")
    assert "'player.truth1'" in message
    (tmp_path / "game.toml").write_text(message.partition("\n\n")[2])
    assert len(load(data / "otree/game.csv", mapping=tmp_path / "game.toml").judgements) == 12


def test_labels_and_worker_ids_stay_behind(exports, load):
    edit(exports / "game.csv", "7c88tv6d,,0", "7c88tv6d,PROLIFIC123,0")
    corpus = load(exports / "game.csv", mapping=MAPPING)
    assert "PROLIFIC123" not in corpus.stories.to_csv() + corpus.participants.to_csv()


@pytest.mark.parametrize("filled_in", ["", "0"])
def test_a_guess_that_timed_out_picks_no_story(exports, load, filled_in):
    edit(exports / "game.csv", "truth2 lie truth1,2,1,", f"truth2 lie truth1,{filled_in},0,")
    edit(
        exports / "PageTimes.csv",
        "7c88tv6d,6,game,Judge,1798186037,1,0",
        "7c88tv6d,6,game,Judge,1798186037,1,1",
    )
    answer = load(exports / "game.csv", mapping=MAPPING).judgements.loc[0]
    assert answer[["story_id", "correct", "timed_out"]].tolist() == [pd.NA, pd.NA, True]


def test_keys_that_do_not_give_the_text_bring_no_edits(exports, load):
    edit(exports / "game.csv", "night bus", "night train")
    corpus = load(exports / "game.csv", mapping=MAPPING)
    assert corpus.stories.loc[0, ["replay_ok", "flags"]].tolist() == [False, "no_replay"]
    assert set(next(corpus.story_logs())[1]["event"].to_pylist()) == {"keydown"}


def test_time_goes_on_after_a_reload(exports, load):
    edit(exports / "game_custom_export.csv", "64c2f2,I,751", "before,I,5000")
    log = load(exports, mapping=MAPPING).keystrokes
    assert log[log["event"] == "keydown"]["at_ms"].tolist()[:2] == [5000, 5907]


def test_a_lie_that_moves_and_a_judge_within_the_group(load, tmp_path):
    (mapping := tmp_path / "game.toml").write_text(
        'stories = ["a", "b", "c"]\nlie_position = "which"\n[judging]\nauthor = "partner"\n'
        'author_is = "id_in_group"\nguess = "pick"\nshown_order = "a b c"\n'
    )
    rows = [
        "1,p1,s,0,1,1,1,A1,B1,C1,2,2,2",
        "2,p2,s,0,1,1,2,A2,B2,C2,3,1,2",
        "3,p3,s,0,1,2,1,A3,B3,C3,1,2,2",
        "4,p4,s,1,1,2,2,A4,B4,C4,2,1,2",
    ]
    header = (
        "participant.id_in_session,participant.code,session.code,participant._is_bot,"
        "subsession.round_number,group.id_in_subsession,player.id_in_group,player.a,player.b,"
        "player.c,player.which,player.partner,player.pick"
    )
    corpus = load("\n".join([header, *rows]), mapping=mapping)
    assert corpus.stories[corpus.stories["is_lie"]]["text"].tolist() == ["B1", "C2", "A3", "B4"]
    assert corpus.judgements["story_id"].tolist() == ["p2-1-2", "p1-1-2", "p4-1-2", "p3-1-2"]
    assert corpus.judgements["correct"].tolist() == [False, True, True, False]
    assert corpus.info.synthetic


@pytest.mark.parametrize(
    ("file", "old", "new", "part"),
    [
        (MAPPING.name, 'lie = "lie"', 'lie = "fib"', "lie must be one of stories"),
        (MAPPING.name, "topic =", "topik =", "topik is not a key"),
        (MAPPING.name, '"otree-game"', "otree-game", "not valid TOML"),
        (MAPPING.name, '"truth2", "lie"', '"second", "lie"', "no column 'game.1.player.second'"),
        (MAPPING.name, 'app = "game"', "", "Set app"),
        (MAPPING.name, '"Truth2"', '"Second"', "no page 'Second'"),
        (MAPPING.name, '"survey.csv"', '"exit.csv"', "exit.csv is missing"),
        (MAPPING.name, "[judging]", "[judging]\nfirst_position = 0", "row 2: 'game.1.player.corr"),
        ("all_apps_wide.csv", "report.,3,", "report.,9,", "row 2: 'game.1.player.author' is '9'"),
        ("all_apps_wide.csv", "truth2 lie truth1", "lie lie truth1", "row 2: the order shown"),
        ("PageTimes.csv", "1798186012", "1798186012000", "the time is not in seconds"),
    ],
)
def test_a_mapping_that_does_not_fit_is_refused(exports, refusal, file, old, new, part):
    edit(exports / file, old, new)
    assert part in refusal(exports, mapping=exports / MAPPING.name)
