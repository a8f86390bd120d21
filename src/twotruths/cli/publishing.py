"""Commands that clean a corpus and publish it."""

from pathlib import Path
from typing import Annotated

import typer

app = typer.Typer()

_Corpus = Annotated[Path, typer.Argument(metavar="CORPUS", help="A corpus folder.")]


@app.command()
def clean(corpus: _Corpus) -> None:
    """Apply the corpus's decisions.toml; whatever it no longer excludes comes back."""
    from twotruths.corpus.cleaning import clean_corpus, describe_cleaning

    typer.echo(describe_cleaning(clean_corpus(corpus)))
