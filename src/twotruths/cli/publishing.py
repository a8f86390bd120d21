"""Commands that clean and release a corpus."""

import typer

app = typer.Typer()
