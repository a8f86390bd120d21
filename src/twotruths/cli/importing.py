"""Commands that bring a corpus in."""

from pathlib import Path

import typer

app = typer.Typer()


@app.command("import")
def import_(src: Path, out: Path) -> None:
    """Turn a public corpus or any table into a corpus folder."""
    from twotruths.corpus.importing import import_corpus

    typer.echo(f"Imported {len(import_corpus(src, out).stories):,} stories to {out}")
