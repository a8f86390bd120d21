"""Write the keystroke log of a release: under the new ids, in their order, masked if asked."""

import tempfile
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, suppress
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from twotruths.corpus import schema
from twotruths.corpus.model import Corpus
from twotruths.keystrokes.columns import by_value, story_starts, whole_stories
from twotruths.keystrokes.masking import mask_key, mask_text
from twotruths.keystrokes.replay import ReplayError, apply_edit

_BUCKETS = 32
_ROW_GROUP = 65_536
_MASKS = {"key": mask_key, "removed": mask_text, "inserted": mask_text}


def write_log(corpus: Corpus, story_ids: dict[str, str], file: Path, *, masked: bool) -> int:
    """Write the events of the stories in `story_ids`, and return how many there are."""
    # The old order of stories would tell who is who, and the log can outgrow memory. So it is
    # dealt into buckets on disk, and each bucket is sorted alone.
    ranked = sorted(story_ids, key=story_ids.__getitem__)
    rank_of = {old: rank for rank, old in enumerate(ranked)}
    new_ids = pa.array([story_ids[old] for old in ranked], pa.string())
    rows = 0
    file.parent.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=file.parent) as scratch:
        paths = [Path(scratch) / str(bucket) for bucket in range(_BUCKETS)]
        with ExitStack() as stack:
            options = pa.ipc.IpcWriteOptions(compression="lz4")
            buckets = [
                stack.enter_context(pa.ipc.new_stream(path, schema.KEYSTROKES, options=options))
                for path in paths
            ]
            for log in whole_stories(corpus.keystroke_batches()):
                ranks = by_value(log.column("story_id"), lambda old: rank_of.get(old, -1), np.int64)
                log, ranks = log.filter(ranks >= 0), ranks[ranks >= 0]
                columns = {name: log.column(name) for name in schema.KEYSTROKES.names}
                columns["story_id"] = new_ids.take(ranks)
                for name, mask in _MASKS.items() if masked else ():
                    encoded = pc.dictionary_encode(columns[name].combine_chunks())
                    hidden = pa.array(map(mask, encoded.dictionary.to_pylist()), pa.string())
                    columns[name] = hidden.take(encoded.indices)
                log, places = pa.table(columns, schema.KEYSTROKES), ranks * _BUCKETS // len(ranked)
                for place in np.unique(places):
                    buckets[place].write_table(log.filter(places == place))
                rows += log.num_rows
        with pq.ParquetWriter(
            file, schema.KEYSTROKES, compression="zstd", write_page_index=True
        ) as writer:
            for path in paths:
                with pa.OSFile(str(path)) as source:
                    log = pa.ipc.open_stream(source).read_all()
                if log.num_rows:
                    writer.write_table(log.sort_by("story_id"), _ROW_GROUP)  # The sort is stable.
    return rows


def typed_texts(corpus: Corpus) -> Iterator[tuple[str, str]]:
    """Yield each kept story's id with everything that was entered in its box, deleted or not."""
    kept = set(corpus.stories["story_id"])
    for log in whole_stories(corpus.keystroke_batches()):
        edits = log.select(["story_id", "offset", "inserted", "removed"]).filter(
            pc.is_valid(log.column("inserted"))
        )
        starts = story_starts(edits).tolist()
        inserted = edits.column("inserted").to_pylist()
        removed = edits.column("removed").to_pylist()
        offsets = edits.column("offset").to_pylist()
        for start, end in zip(starts, [*starts[1:], edits.num_rows], strict=False):
            story_id = edits.column("story_id")[start].as_py()
            if story_id in kept:
                # A deletion parts what came before it from what was typed in its place.
                pieces = zip(removed[start:end], inserted[start:end], strict=True)
                yield story_id, "".join("\n" + new if old else new for old, new in pieces)
                steps = zip(
                    offsets[start:end], removed[start:end], inserted[start:end], strict=True
                )
                yield from ((story_id, draft) for draft in _drafts(steps))


def _drafts(edits: Iterable[tuple[int | None, str | None, str]]) -> Iterator[str]:
    """Yield the text as it stood before each run of deletions, with earlier slips mended."""
    text, has_grown = "", False
    with suppress(ReplayError):
        for offset, removed, inserted in edits:
            if offset is None:  # Late edits come last, and are no part of the text.
                break
            # An input method replaces its unfinished word with a longer one, which loses nothing.
            if has_grown and not inserted.startswith(removed or ""):
                yield text
            text, has_grown = apply_edit(text, offset, removed or "", inserted), bool(inserted)
