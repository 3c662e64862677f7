"""Bringing in talk that was made elsewhere."""

from pathlib import Path
from typing import Annotated

import typer

from sandbox.cli.printing import say

app = typer.Typer()


@app.command()
def import_chat(
    file: Annotated[Path, typer.Argument(help="OpenAI messages, ShareGPT, or a table of `speaker, text`.")],
    out: Annotated[Path, typer.Option(metavar="RUN", help="The run folder to make.")],
    constructs: Annotated[
        str | None, typer.Option(metavar="SETS_OR_FILE", help="Ready sets, such as hexaco,values, or a YAML file.")
    ] = None,
    language: Annotated[str | None, typer.Option(metavar="PACK", help="The talk's language. Default: en.")] = None,
    people: Annotated[Path | None, typer.Option(metavar="FILE", help="A table of `id` and assigned values.")] = None,
    measure: Annotated[
        list[str] | None, typer.Option(metavar="SPEAKER", help="A name or role to score. Default: all but the user.")
    ] = None,
    separate: Annotated[bool, typer.Option("--separate", help="A name in two conversations is two people.")] = False,
) -> None:
    """Turn transcripts into a run that can be judged, analysed and explored. Calls no model."""
    from sandbox.store.imported import read_origin
    from sandbox.study.imports.importing import import_chat

    run = import_chat(
        file, out, constructs=constructs, language=language, people=people, measure=measure or (), separate=separate
    )
    origin = read_origin(out)
    assert origin
    scoring = "" if run.total("SELECT COUNT(*) FROM traits") else f"sandbox rejudge {out} --judge ID, then "
    say("\n".join([*origin.notes, f"Next: {scoring}sandbox report {out}"]))
