"""Trying a model before a study."""

from typing import Annotated

import typer

from sandbox.cli.options import BaseUrlOption, FormatOption, MaxCostOption, ModelOption, OutOption, OutputOption
from sandbox.cli.printing import check_output, say, show

app = typer.Typer()


@app.command()
def probe(
    model: ModelOption = None,
    base_url: BaseUrlOption = None,
    context: Annotated[
        int, typer.Option(min=200, max=1_000_000, metavar="TOKENS", help="The longest prompt to try.")
    ] = 6_000,
    max_cost: MaxCostOption = None,
    out: OutOption = None,
    format: FormatOption = None,
    output: OutputOption = None,
) -> None:
    """Say in about 50 calls whether a model is fit for a study. Each result is ok, warn or fail, with advice."""
    from sandbox.study.fitness import probe_model
    from sandbox.study.session import model_spec

    check_output(output, format)
    table = probe_model(model_spec(model, base_url), context=context, out=out, max_cost=max_cost)
    show(table, output, format)
    passed, warned, failed = (table["result"].eq(result).sum() for result in ("ok", "warn", "fail"))
    say(f"{passed} checks passed, {warned} gave a warning and {failed} failed.")
