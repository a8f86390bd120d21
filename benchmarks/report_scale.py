"""Time `twotruths report` at the paper's size and at ten times that, and give the ratio.

    python benchmarks/report_scale.py CORPUS

CORPUS lends its texts and labels. They are recycled into triplets, each with three random
judgements and about 400 synthetic key events a story.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa

from twotruths.corpus import schema
from twotruths.corpus.folder import load_corpus, write_corpus
from twotruths.corpus.model import Corpus, CorpusInfo, to_arrow

TRIPLETS = (1_667, 16_667)
CHARACTERS = 134  # Each is a key down, an edit and a key up.


def synthetic_corpus(source: pd.DataFrame, triplets: int) -> Corpus:
    rng = np.random.default_rng(0)
    index = np.arange(3 * triplets)
    is_lie = index % 3 == 2
    texts = {
        label: rng.choice(rows["text"].str[:CHARACTERS].to_numpy(), len(index))
        for label, rows in source.groupby("is_lie")
    }
    stories = pd.DataFrame(
        {
            "story_id": index.astype(str),
            "author_id": (index // 30).astype(str),
            "triplet_id": (index // 3).astype(str),
            "written_position": index % 3 + 1,
            "text": np.where(is_lie, texts[True], texts[False]),
            "is_lie": is_lie,
            "replay_ok": True,
        }
    )
    picked = index // 3 * 3 + rng.integers(3, size=len(index))
    judgements = stories.loc[picked, ["triplet_id", "story_id"]].assign(
        judge_id=rng.integers(triplets // 10, size=len(index)).astype(str),
        said_lie=True,
        correct=is_lie[picked],
    )

    def keystrokes() -> Iterator[pa.RecordBatch]:
        for start in range(0, len(stories), 200):
            some = stories[start : start + 200]
            keys = some[["story_id"]].assign(key=some["text"].map(list)).explode("key")
            log = keys.iloc[np.arange(len(keys)).repeat(3)].reset_index(drop=True)
            log["seq"] = log.groupby("story_id").cumcount()
            gaps = pd.Series(rng.lognormal(4, 0.8, len(log)))
            log["at_ms"] = gaps.groupby(log["story_id"]).cumsum()
            log["event"] = ["keydown", "edit", "keyup"] * len(keys)
            edit = log["event"] == "edit"
            log.loc[edit, ["input_type", "removed"]] = ["insertText", ""]
            log["offset"] = (log["seq"] // 3).where(edit)
            log["inserted"], log["key"] = log["key"].where(edit), log["key"].mask(edit)
            yield from to_arrow(log, schema.KEYSTROKES).to_batches()

    info = CorpusInfo(name="scale", synthetic=True)
    return Corpus(info, stories, judgements, keystroke_batches=keystrokes)


def report_cost(corpus: Path) -> tuple[float, float]:
    """Return the command's CPU seconds and its peak memory in MB."""
    command = [
        sys.executable,
        "-m",
        "twotruths",
        "report",
        str(corpus),
        "--out",
        f"{corpus}-report",
    ]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit("The report failed.")
    per_mb = 2**20 if sys.platform == "darwin" else 2**10
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / per_mb


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    source = load_corpus(parser.parse_args().corpus).stories
    seconds = []
    with tempfile.TemporaryDirectory() as folder:
        for triplets in TRIPLETS:
            path = Path(folder, str(triplets))
            counts = write_corpus(synthetic_corpus(source, triplets), path).info.counts
            cpu_s, peak_mb = report_cost(path)
            seconds.append(cpu_s)
            print(
                f"{counts['stories']:,} stories, {counts['keystrokes']:,} key events: "
                f"{cpu_s:.1f} CPU s, {peak_mb:.0f} MB",
                flush=True,
            )
    print(f"Ten times the corpus took {seconds[1] / seconds[0]:.1f} times as long.")


if __name__ == "__main__":
    main()
