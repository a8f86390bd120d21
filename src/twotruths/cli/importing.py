"""Commands that bring a corpus in."""

import typer

app = typer.Typer()
