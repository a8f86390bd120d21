"""Commands that score, train and apply detectors."""

import typer

app = typer.Typer()
