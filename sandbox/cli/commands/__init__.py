"""One module for each family of commands. Each has a Typer `app`, and imports heavy packages inside its commands."""
