"""Commands that describe and compare corpora."""

import typer

app = typer.Typer()
