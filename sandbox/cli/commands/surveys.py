"""Questionnaires, and their answers beside people's."""

from pathlib import Path
from typing import Annotated

import typer

from sandbox.cli.options import FormatOption, OutputOption, RunArgument
from sandbox.cli.printing import say, show
from sandbox.errors import InputError, suggest

app = typer.Typer()


@app.command()
def scale(
    answers: Annotated[Path, typer.Argument(help="A table with a column for each item, or a run folder.")],
    key: Annotated[Path, typer.Option(metavar="FILE", help="A table of `id, trait, key` (1 or -1).")],
    table: Annotated[str, typer.Option(metavar="NAME", help="summary, items or scores.")] = "summary",
    low: Annotated[float | None, typer.Option("--min", help="The lowest answer. Default: the lowest seen.")] = None,
    high: Annotated[float | None, typer.Option("--max", help="The highest answer. Default: the highest seen.")] = None,
    format: FormatOption = None,
    output: OutputOption = None,
) -> None:
    """Reverse keys, and give scores, alpha, omega and item-total correlations."""
    from sandbox.analysis.reliability import Scales, read_key
    from sandbox.files.tables import read_table
    from sandbox.store.run import Run
    from sandbox.study.export import respondents

    if table not in (names := ("summary", "items", "scores")):
        raise InputError(f"there is no table {table!r}", suggest(table, names))
    keys = read_key(key)
    if answers.is_dir():
        wide = respondents(Run(answers)).coded()
    else:
        wide = read_table(answers, keys["id"].unique().tolist(), value_labels=False)
    show(getattr(Scales(wide, keys, low, high), table)(), output, format)


@app.command()
def compare(
    folder: RunArgument,
    humans: Annotated[Path, typer.Argument(help="A row for each person, and a column for each question.")],
    table: Annotated[
        str, typer.Option(metavar="NAME", help="distances, groups, correlations or estimates.")
    ] = "distances",
    by: Annotated[str | None, typer.Option(metavar="COLUMN", help="A fact that splits people into groups.")] = None,
    on: Annotated[
        list[str] | None, typer.Option(metavar="COLUMN", help="For estimates: a regression's predictor.")
    ] = None,
    finite: Annotated[
        bool, typer.Option("--finite", help="For estimates: aim at these respondents, not a wider population.")
    ] = False,
    format: FormatOption = None,
    output: OutputOption = None,
) -> None:
    """Compare simulated with human answers, and give prediction-powered estimates."""
    from sandbox.analysis.comparison import Comparison
    from sandbox.store.run import Run

    show(Comparison(Run(folder), humans, by, on or (), finite).table(table), output, format)


@app.command()
def effects(
    folder: RunArgument,
    waves: Annotated[bool, typer.Option("--waves", help="Give the change between waves instead.")] = False,
    format: FormatOption = None,
    output: OutputOption = None,
) -> None:
    """Estimate the effects of split ballots, vignettes and conjoint attributes."""
    from sandbox.analysis.effects import treatment_effects, wave_changes
    from sandbox.store.run import Run

    if (table := (wave_changes if waves else treatment_effects)(Run(folder))).empty:
        needs = "answers in two waves" if waves else "answers to a question with variants, factors or attributes"
        raise InputError("there is nothing to estimate", f"It takes {needs}", str(folder))
    show(table, output, format)


@app.command()
def import_qsf(
    survey: Annotated[Path, typer.Argument(help="A Qualtrics .qsf file.")], output: OutputOption = None
) -> None:
    """Turn a Qualtrics survey into a scenario, and name what does not carry over."""
    from sandbox.files.output import write_yaml
    from sandbox.survey.qualtrics import import_survey

    scenario, losses = import_survey(survey)
    write_yaml(scenario, output)
    for loss in losses:
        say(f"Not carried over: {loss}")
