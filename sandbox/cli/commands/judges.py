"""Scoring texts, and checking judges against people."""

from pathlib import Path
from typing import Annotated

import typer

from sandbox.cli.options import (
    BaseUrlOption,
    FormatOption,
    JudgeOption,
    ModelOption,
    OutOption,
    OutputOption,
    RunArgument,
)
from sandbox.cli.printing import check_output, say, show

app = typer.Typer()

CalibrationOption = Annotated[Path | None, typer.Option(metavar="FILE", help="A file from `sandbox calibrate`.")]
RatingsArgument = Annotated[Path, typer.Argument(metavar="RATINGS", help="A table of `text` and people's ratings.")]
TextOption = Annotated[str | None, typer.Option("--text", metavar="COLUMN", help="The column of texts. Default: text.")]
LowOption = Annotated[float, typer.Option("--min", help="The lowest possible rating.")]
HighOption = Annotated[float, typer.Option("--max", help="The highest possible rating.")]


@app.command()
def score(
    texts: Annotated[Path, typer.Argument(help="A table with a `text` column.")],
    judge: JudgeOption = None,
    model: ModelOption = None,
    base_url: BaseUrlOption = None,
    calibration: CalibrationOption = None,
    text: TextOption = None,
    out: OutOption = None,
    format: FormatOption = None,
    output: OutputOption = None,
) -> None:
    """Add the five traits, on 1 to 7, to each row. A column that has such a name already gets `_given`."""
    from sandbox.analysis.reliability import with_scores
    from sandbox.files.tables import read_table
    from sandbox.study.scoring import score_texts
    from sandbox.study.session import judge_spec

    check_output(output, format)
    table = read_table(texts, [column := text or "text"]).reset_index(drop=True)
    scores = score_texts(table[column].tolist(), judge_spec(judge, model, base_url), calibration=calibration, out=out)
    show(with_scores(table, scores), output, format)


@app.command()
def agreement(
    ratings: RatingsArgument,
    judge: JudgeOption = None,
    model: ModelOption = None,
    base_url: BaseUrlOption = None,
    calibration: CalibrationOption = None,
    text: TextOption = None,
    low: LowOption = 1,
    high: HighOption = 7,
    complete: Annotated[bool, typer.Option("--complete", help="Use only texts with every rating.")] = False,
    out: OutOption = None,
    format: FormatOption = None,
    output: OutputOption = None,
) -> None:
    """Report a judge's agreement with people's ratings, per trait and with intervals."""
    from sandbox.analysis.agreement import rating_agreement
    from sandbox.study.scoring import read_ratings, score_texts
    from sandbox.study.session import judge_spec

    check_output(output, format)
    rated = read_ratings(ratings, text, low, high, complete)
    scores = score_texts(rated["text"].tolist(), judge_spec(judge, model, base_url), calibration=calibration, out=out)
    show(rating_agreement(scores, rated), output, format)


@app.command()
def calibrate(
    ratings: RatingsArgument,
    output: Annotated[Path, typer.Option("-o", "--output", metavar="FILE", help="The YAML file to write.")],
    judge: JudgeOption = None,
    model: ModelOption = None,
    base_url: BaseUrlOption = None,
    text: TextOption = None,
    low: LowOption = 1,
    high: HighOption = 7,
    out: OutOption = None,
) -> None:
    """Fit a judge's scores to your own raters'. Check the result with `agreement` on other texts."""
    from sandbox.files.output import write_yaml
    from sandbox.measure.calibration import fit_calibration
    from sandbox.study.scoring import read_ratings, score_texts
    from sandbox.study.session import judge_spec

    rated, spec = read_ratings(ratings, text, low, high), judge_spec(judge, model, base_url)
    calibration = fit_calibration(spec.id, score_texts(rated["text"].tolist(), spec, out=out), rated)
    write_yaml(calibration.model_dump(), output)
    say(f"Calibrated {', '.join(calibration.traits)}. Use it as --calibration {output}, or as the key `calibration`.")


@app.command()
def rejudge(
    folder: RunArgument,
    judge: JudgeOption = None,
    inventory: Annotated[Path | None, typer.Option(metavar="FILE", help="A table of `id, text, trait, key`.")] = None,
    calibration: CalibrationOption = None,
    label: Annotated[str | None, typer.Option(help="Names the new scores, as behavior:LABEL.")] = None,
    model: Annotated[str | None, typer.Option(metavar="ID", help="The same as --judge.")] = None,
    base_url: BaseUrlOption = None,
    format: FormatOption = None,
) -> None:
    """Score a finished run with another judge or inventory, keep both sets of scores, and show their agreement."""
    from sandbox.analysis.drift import Drift
    from sandbox.store.run import Run
    from sandbox.study.rejudge import rejudge
    from sandbox.study.session import judge_spec

    check_output(None, format)
    spec = judge_spec(judge, model, base_url) if judge or model else None
    label = rejudge(Run(folder), spec, inventory, calibration=calibration, label=label, base_url=base_url)
    table = Drift(folder).table("agreement")
    show(table[table["one"].str.endswith(f":{label}") | table["other"].str.endswith(f":{label}")], None, format)
    say(f"Added the scores {label!r}. To see them in the report: sandbox report {folder}")
