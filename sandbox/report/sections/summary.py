"""What a run shows and cannot show, and what is missing from it."""

import pandas as pd

from sandbox.analysis.intervals import ALPHA, NEW_RUNS
from sandbox.analysis.panel import ALL_TRAITS, RETEST
from sandbox.report.blocks import Block, Note, Section, Verdict, table
from sandbox.report.context import Context
from sandbox.report.wording import counted, interval, listed, method_label, number, percent


def summary(context: Context) -> Section:
    run, shows = context.run, []
    limits = [
        "These are a language model's people. Nothing here is evidence about humans until it is checked against them."
    ]
    if unfinished := run.unfinished():
        limits.insert(
            0, f"{len(unfinished)} of {counted(len(run.cells), 'run')} did not finish, so all that follows is partial."
        )
    if context.drift:
        shows += _recovery(context) + _drift(context)
        limits += _drift_limits(context)
    answers = context.missing.query("what == 'answers' and reason == ''")
    shows += [
        f"{counted(count, 'survey answer')} could be read, of {total:,} put or skipped."
        for *_, count, total in answers.to_numpy()
    ]
    if len(answers) and not context.humans:
        limits.append("Simulated answers are biased, and vary less than people's. `sandbox compare` shows by how much.")
    return Section("summary", "In brief", blocks=[Verdict(shows or ["Nothing was measured."], limits)])


def _recovery(context: Context) -> list[str]:
    assert context.drift
    table = context.drift.table("agreement")
    means = (
        table[(table["one"] == "assigned") & ~table["other"].str.contains(RETEST)].groupby("other")["r"].mean().dropna()
    )
    parts = [f"{number(r)} by {method_label(str(method)).lower()}" for method, r in means.items()]
    return [f"Measured traits follow the assigned ones with a mean r of {listed(parts)}."] if parts else []


def _drift(context: Context) -> list[str]:
    assert context.drift
    slopes, erosion = context.drift.table("slopes").dropna(subset="p"), context.drift.table("erosion")
    if slopes.empty:
        return [f"Drift cannot be estimated: {context.drift.table('slopes')['reason'].iloc[0]}."]
    moved = slopes[slopes["p_adjusted"] < ALPHA]
    sentences = [f"{len(moved) or 'None'} of {counted(len(slopes), 'slope')} differ from zero after Holm's correction."]
    several = slopes["condition"].nunique() > 1
    for row in erosion[(erosion["trait"] == ALL_TRAITS) & erosion["p"].notna()].sort_values("p").head(4).itertuples():
        verdict = (
            "no clear drift"
            if row.p_adjusted >= ALPHA
            else "drift away from the cards"
            if row.slope > 0
            else "a move toward the assigned poles"
        )
        where = f"{method_label(row.method)}{f' in {row.condition}' if several else ''}"
        sentences.append(
            f"{where} shows {verdict}: {number(row.slope, sign='+')} points a round away from the assigned pole "
            f"(95% interval {interval(row.low, row.high)})."
        )
    return sentences


def _drift_limits(context: Context) -> list[str]:
    assert context.drift
    panel, slopes = context.drift.panel, context.drift.table("slopes")
    limits = []
    if (slopes["covers"][slopes["p"].notna()] != NEW_RUNS).any():
        limits.append("Some intervals hold for this run only. Add replicates to speak of the study in general.")
    if not any(RETEST in name for name in panel["method"].cat.categories):
        limits.append("There is no retest, so the questionnaire's own noise is unknown. Add `retest: true`.")
    if not panel["control"].isin(["silent", "silent+no_persona"]).any():
        limits.append("There is no silent control, so change cannot be put down to the talk. See the key `silent`.")
    if "self_report" in panel["method"].cat.categories:
        limits.append("Self-report's baseline has no memories, so its slope includes the first effect of having any.")
    return [*limits, "An interval that holds zero does not show that nothing drifted."]


def quality(context: Context) -> Section:
    counts = context.missing
    absent = counts[counts["reason"] != ""]
    totals = counts.drop_duplicates("what").set_index("what")["total"]
    reasons = (
        (absent["reason"].astype(str) + ": " + absent["count"].map("{:,}".format).astype(str))
        .groupby(absent["what"])
        .agg(", ".join)
    )
    lost = absent.groupby("what")["count"].sum().reindex(totals.index, fill_value=0)
    frame = (
        pd.DataFrame({"All": totals, "Missing": lost, "Share": (lost / totals).map(percent), "Reasons": reasons})
        .rename_axis("What")
        .reset_index()
    )
    blocks: list[Block] = (
        [table("Missing values", "What a model did not give is left empty, with its reason.", frame)]
        if len(frame)
        else []
    )
    if spoken := context.run.total("SELECT COUNT(*) FROM turns WHERE role = 'agent' AND status = 'ok'"):
        reciting, assisting = (
            context.run.total(f"SELECT TOTAL({column}) FROM turns") for column in ("recites_card", "assistant_voice")
        )
        blocks.append(
            Note(
                f"Of {counted(int(spoken), 'utterance')}, {reciting:,.0f} recite their card and "
                f"{assisting:,.0f} sound like an assistant. They are flagged in the transcripts, and kept."
            )
        )
    return Section("quality", "Quality of the data", blocks=blocks)
