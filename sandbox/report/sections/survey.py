"""The section on survey answers."""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np
import pandas as pd
from matplotlib.ticker import MaxNLocator

from sandbox.analysis.comparison import Comparison
from sandbox.analysis.effects import treatment_effects
from sandbox.analysis.outcomes import indicators, outcomes, survey_items, weighted_answers, weighted_mean
from sandbox.analysis.waves import wave_changes
from sandbox.report.blocks import Block, Note, Picture, Quotes, Section, table
from sandbox.report.context import Context
from sandbox.report.figures import bars
from sandbox.report.figures.canvas import SERIES
from sandbox.report.sections.results import result_table
from sandbox.report.wording import percent
from sandbox.scenario.items import Item

MOST_QUESTIONS, MOST_BARS, MOST_QUOTES = 30, 20, 6


def survey(context: Context) -> Section:
    has_answers = context.run.total("SELECT COUNT(value) FROM answers")
    lead = "Weighted shares among the simulated respondents who answered."
    return Section("survey", "Survey", lead, list(_blocks(context)) if has_answers else [])


def _blocks(context: Context) -> Iterator[Block]:
    run = context.run
    comparison = Comparison(run, context.humans) if context.humans else None
    humans = {pairing.item.id: pairing.human for pairing in comparison.pairings()} if comparison else {}
    items, answers = survey_items(run), weighted_answers(run).dropna(subset="value")
    several = [name for name in ("condition", "wave") if answers[name].nunique() > 1]
    answers["series"] = answers[several[0]].str.cat(answers[several[1:]], sep=", ") if several else "Simulated"
    questions = list(answers.groupby("question", sort=False))
    for position, (question, rows) in enumerate(questions[:MOST_QUESTIONS], 1):
        item = items[rows["condition"].iloc[0]][question]
        if item.is_open:
            yield Quotes(
                question,
                item.label,
                [(f"Respondent {row.agent}", [(row.series, row.value)]) for row in rows[:MOST_QUOTES].itertuples()],
            )
        elif not item.is_conjoint:
            alike = [
                name
                for name, own in items.items()
                if question in own and (own[question].kind, {*own[question].options}) == (item.kind, {*item.options})
            ]
            yield _distribution(context, position, item, rows[rows["condition"].isin(alike)], humans.get(question))
    if len(questions) > MOST_QUESTIONS:
        yield Note(f"The first {MOST_QUESTIONS} of {len(questions)} questions are drawn.")
    if len(effects := treatment_effects(run)):
        shown = effects.drop(columns="reference_mean")
        yield result_table("Effects", "Each level or condition against its reference.", shown, folded=False)
    if "wave" in several and len(changes := wave_changes(run)):
        yield result_table(
            "Change between waves", "Among those who answered in both.", changes.drop(columns="note"), folded=False
        )
        yield from (Note(f"Read with care: {note}.") for note in changes["note"].unique() if note)
    if comparison:
        yield from _against_people(comparison)


def _against_people(comparison: Comparison) -> Iterator[Block]:
    yield from map(Note, comparison.verdicts())
    distances = comparison.table()
    keys = ["condition", "wave", "question"]
    of_people = [*distances.loc[:, "matched":"brier_calibrated"]]
    caption = "The share of answers that would have to change."
    yield result_table("Distance from people", caption, distances.drop(columns=of_people), folded=False)
    caption = "The model beside the other humans and a regression on the same facts. A lower Brier score is better."
    yield result_table("Predicting each person", caption, distances[[*keys, *of_people]], places=3)
    caption = "Valid if the humans are a random sample of the respondents."
    yield result_table("Prediction-powered estimates", caption, comparison.table("estimates"))
    if distances["brier_calibrated"].notna().any():
        caption = "Shares corrected by the human sample, beside the humans' own."
        yield result_table("Calibrated shares", caption, comparison.table("calibrated"))


def _distribution(
    context: Context, position: int, item: Item, rows: pd.DataFrame, human: pd.DataFrame | None
) -> Picture:
    is_binned = item.is_numeric and not 0 < len(item.options) <= MOST_BARS
    edges = _edges(pd.concat([rows, human])["value"].astype(float)) if is_binned else None

    def shares_of(answers: pd.DataFrame) -> pd.Series:
        if edges is None and not item.has_shares:
            return weighted_mean(outcomes(item, answers["value"]), answers["weight"]) / item.question.total
        if edges is None:
            labelled = {str(point): f"{point} {label}" for point, label in item.question.labels.items()}
            return weighted_mean(indicators(item, answers["value"]), answers["weight"]).rename(labelled)
        counts = np.histogram(answers["value"].astype(float), edges, weights=answers["weight"])[0]
        return pd.Series(
            counts / answers["weight"].sum(), [f"{low:g} to under {high:g}" for low, high in pairwise(edges)]
        )

    shares = pd.DataFrame({name: shares_of(part) for name, part in rows.groupby("series", sort=False)})
    people = None if human is None or human.empty else shares_of(human)
    drawn = shares.iloc[:MOST_BARS, : len(SERIES)]
    image = context.gallery.add(
        f"question-{position}", bars.shares, drawn, None if people is None else people[:MOST_BARS]
    )
    numbers = pd.concat([shares, None if people is None else people.rename("People")], axis=1).map(percent)
    notes = [
        f" {item.caption}" * bool(item.caption),
        " The table has what is not drawn." * (drawn.shape != shares.shape),
    ]
    return Picture(
        item.id,
        item.label + "".join(notes),
        image,
        table("The numbers", "", numbers.reset_index(names="Answer", allow_duplicates=True)),
    )


def _edges(values: pd.Series) -> np.ndarray:
    locator = MaxNLocator(8, integer=bool((values % 1 == 0).all()))
    return np.asarray(locator.tick_values(values.min(), values.max() + max(np.ptp(values) / 100, 0.01)))
