"""Commands that set up and serve a study."""

import typer

app = typer.Typer()
