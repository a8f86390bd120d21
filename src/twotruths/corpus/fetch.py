"""Download a public corpus, check it, keep it in a cache, and import it."""

import logging
import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

import pooch
import requests
from rich.console import Console
from rich.progress import BarColumn, DownloadColumn, Progress, TransferSpeedColumn

from twotruths.corpus import limits
from twotruths.corpus.folder import check_destination
from twotruths.corpus.importing import import_corpus
from twotruths.corpus.model import Corpus, CorpusError
from twotruths.corpus.readers import deri, open_domain, ott
from twotruths.corpus.readers.archive import unpacked
from twotruths.corpus.readers.detect import read_source
from twotruths.corpus.readers.options import Options, silent

_GITHUB = "https://raw.githubusercontent.com"
_TIMEOUT_S = 30


@dataclass(frozen=True)
class _Download:
    base_url: str
    # Each file's SHA-256. Ott's archive has none: the reviews inside it are checked instead.
    files: dict[str, str | None]


_DOWNLOADS = {
    "deri": _Download(
        f"{_GITHUB}/sebastianderi/sebastianderi/5d512bed958c7335f0988076555784fe73cb9284/aexam",
        {deri.FILE: "2d58b91da31d4636f9cfd23a138d893d42efea0ba09adca5987a565b0f07c9be"},
    ),
    "diplomacy": _Download(
        f"{_GITHUB}/DenisPeskov/2020_acl_diplomacy/b230a4d1c04c02cab4c0a41679806812be82cae0/data",
        {
            "train.jsonl": "833d8ef26561bbd1921e9f5e730b2ebea0a59cec24f7082bfdcacb8b6cf30792",
            "validation.jsonl": "6b2ca19991c7596693ea61b34b1be2d6ada3fcf6710472edd4afed841556e571",
            "test.jsonl": "2061ee7f040d6d8016760cb146d7821fef57cfbb4ced868f233e63854257c050",
        },
    ),
    "liar": _Download(
        f"{_GITHUB}/nishitpatel01/Fake_News_Detection"
        "/880a2782ab627c10e4f9cf98c3d753d48439a9d1/liar_dataset",
        {
            "train.tsv": "23ef8cb7ff57b25c941100d0744039cebc595d65a67ea190f72b330a658d8c36",
            "valid.tsv": "8dd3d7ed1a11e78ed7df090c9eddb0f91147f895850c78d49dd7b4e88fd09a16",
            "test.tsv": "ee41e2c741e0019216952625145af8c4aa8c8d3057ec68284b134267bb845e6f",
        },
    ),
    "open_domain": _Download(
        f"{_GITHUB}/patnir/DeceptionDetectionPython"
        "/f86f6210008bc2f4c542e8c46bcddcdccca87db6/OpenDeception",
        {open_domain.FILE: "e78424ccc62d1093a4e25193da4d1f3061c0f1de62caf22d9ea227432bcc7041"},
    ),
    "ott": _Download("https://myleott.com", {"op_spam_v1.4.zip": None}),
}
_OTT_REVIEWS_SHA256 = "ec096b46416c8f28ad9acb9fd74115fdf62d580596265328355b51eb2ba19177"


def fetch_corpus(
    name: str,
    out: str | os.PathLike[str],
    *,
    cache: str | os.PathLike[str] | None = None,
    mirror: str | None = None,
    clean: bool = False,
    tell: Callable[[str], None] = silent,
) -> Corpus:
    """Download the public corpus `name`, unless the cache has it, and import it to `out`.

    A `mirror` is a URL that serves each file at `NAME/FILE`.
    """
    key = name.lower().replace("-", "_")
    if key not in _DOWNLOADS:
        raise CorpusError(
            f"There is no corpus {name!r} to fetch. Choose from {', '.join(_DOWNLOADS)}; "
            "for any other, download it yourself and use `twotruths import`."
        )
    if mirror and not mirror.startswith(("http://", "https://")):
        raise CorpusError(f"The mirror {mirror!r} is not a URL. Start it with https://.")
    check_destination(out)
    download = _DOWNLOADS[key]
    folder = Path(cache or pooch.os_cache("twotruths")).expanduser() / key
    base_url = f"{mirror.rstrip('/')}/{key}" if mirror else download.base_url
    for file, sha256 in download.files.items():
        if _is_intact(folder / file, sha256):
            tell(f"Using {folder / file}; its checksum is right.")
            continue
        url = f"{base_url}/{file}"
        tell(f"Downloading {file} from {urlsplit(url).hostname} to {folder}")
        (folder / file).unlink(missing_ok=True)
        _download(url, folder / file)
        if not _is_intact(folder / file, sha256):
            (folder / file).unlink()
            raise CorpusError(
                f"{url} does not have the expected checksum, so it was discarded. It has changed, "
                "or a proxy or sign-in page answered in its place. Try another network or "
                "--mirror; or get a copy that you trust and use `twotruths import`."
            )
    source = folder / next(iter(download.files)) if len(download.files) == 1 else folder
    return import_corpus(source, out, clean=clean, tell=tell)


def _is_intact(file: Path, sha256: str | None) -> bool:
    if not file.is_file():
        return False
    if sha256:
        return bool(pooch.file_hash(file) == sha256)
    try:
        with unpacked(file) as reviews:
            return ott.digest(read_source(reviews, Options())) == _OTT_REVIEWS_SHA256
    except CorpusError:
        return False


def _download(url: str, file: Path) -> None:
    """Download to a temporary file, and give it its name only when it is whole."""

    def stream(_url: str, temporary: str, _pooch: object) -> None:
        columns = ("{task.description}", BarColumn(), DownloadColumn(), TransferSpeedColumn())
        with (
            requests.get(url, stream=True, timeout=_TIMEOUT_S) as response,
            open(temporary, "wb") as target,
        ):
            response.raise_for_status()
            stated = response.headers.get("Content-Length", "")
            is_exact = stated.isdecimal() and "Content-Encoding" not in response.headers
            total = int(stated) if is_exact else None
            limits.check(url, total or 0, limits.DOWNLOAD_BYTES, "bytes")
            with Progress(*columns, console=Console(stderr=True)) as progress:
                task = progress.add_task(file.name, total=total)
                for chunk in response.iter_content(1 << 16):
                    progress.advance(task, target.write(chunk))
                    limits.check(url, target.tell(), limits.DOWNLOAD_BYTES, "bytes")
                progress.update(task, total=target.tell())

    pooch.get_logger().setLevel(logging.WARNING)
    try:
        pooch.retrieve(url, None, file.name, file.parent, downloader=stream)
    except requests.RequestException as error:
        answer = error.response
        cause = type(error).__name__ if answer is None else f"{answer.status_code} {answer.reason}"
        raise CorpusError(
            f"{url} could not be downloaded ({cause}). Check the connection and try again, give "
            f"--mirror, or download the file in a browser and put it in {file.parent}."
        ) from error
