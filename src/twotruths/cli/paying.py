"""Commands that pay participants and honour their rights."""

import typer

app = typer.Typer()
