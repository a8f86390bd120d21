"""Commands that play a study with bots."""

import typer

app = typer.Typer()
