"""A methods paragraph for a paper, from what the run recorded."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from sandbox.report.blocks import Methods, Section
from sandbox.report.context import Context
from sandbox.report.wording import counted, listed, percent

REFERENCES = {
    "ter Hoeven et al., 2025": "ter Hoeven, E., et al. (2025). Mesa 3: Agent-based modeling with Python in 2025. "
    "Journal of Open Source Software, 10(107), 7668.",
    "Yang et al., 2025": "Yang, T., et al. (2025). PsyPlay: Personality-infused role-playing conversational agents. "
    "arXiv:2502.03821.",
    "Goldberg, 1992": "Goldberg, L. R. (1992). The development of markers for the Big-Five factor structure. "
    "Psychological Assessment, 4(1), 26–42.",
    "Holm, 1979": "Holm, S. (1979). A simple sequentially rejective multiple test procedure. "
    "Scandinavian Journal of Statistics, 6(2), 65–70.",
}
_NOT_SAMPLING = ("seed", "revision", "system_fingerprint", "device", "adapter")


def methods(context: Context) -> Section:
    parts = (_design, _models, _people, _talk, _instruments, _missing)
    paragraph = " ".join(sentence for part in parts for sentence in part(context))
    return Section(
        "methods",
        "Methods",
        "Written from the run's own records.",
        [Methods(paragraph, [text for key, text in REFERENCES.items() if key in paragraph])],
    )


def _design(context: Context) -> Iterator[str]:
    manifest = context.run.manifest
    releases = listed(dict.fromkeys(versions["persona-sandbox"] for versions in manifest.versions))
    yield f"All participants were simulated, with Persona Sandbox {releases} on Mesa (ter Hoeven et al., 2025)."
    yield f"The seed was {context.settings['seed']}."
    if len(context.run.cells) > 1:
        conditions = f"{counted(len(manifest.conditions), 'condition')} ({listed(manifest.conditions)})"
        yield f"The design had {conditions}, with {counted(manifest.replicates, 'replicate')} of each."
    if differing := [
        key
        for key, value in context.settings.items()
        if any(other[key] != value for other in manifest.conditions.values())
    ]:
        yield f"Conditions differed in {listed(differing, 20)}; the settings given here are the first condition's."
    for phases in list(manifest.forked_from.values())[:1]:
        yield f"The run branched from another after round {phases[-1][0]}, up to which that run's settings held."


def _models(context: Context) -> Iterator[str]:
    sql = """SELECT DISTINCT model, json_remove(sent, '$.seed') FROM calls
        WHERE purpose IN ('speak', 'survey', 'self_report') AND sent != '{}' ORDER BY purpose = 'speak' DESC, 2"""
    by_model: dict[str, list[dict[str, Any]]] = {}
    for cell in context.run.cells:
        for model, sent in context.run.query(cell, sql):
            by_model.setdefault(model, []).append(json.loads(sent))
    for model, records in by_model.items():
        revisions = listed(sorted({str(one["revision"]) for one in records if one.get("revision")})) or "not reported"
        sampling = ", ".join(f"{key} {value}" for key, value in records[0].items() if key not in _NOT_SAMPLING)
        yield f"Participants were played by {model} (revision {revisions}{'; ' if sampling else ''}{sampling})."


def _people(context: Context) -> Iterator[str]:
    population = context.settings["population"]
    size = int(context.run.total("SELECT COUNT(*) FROM agents", context.run.cells[:1]))
    source = (
        f"read from {Path(population['file']).name}"
        if population["file"]
        else "written as role cards"
        if population["cards"]
        else "generated with correlated Big Five traits"
    )
    steps = [words for key, words in (("quotas", "sampled to quotas"), ("rake", "raked to margins")) if population[key]]
    yield f"A run had {counted(size, 'persona')}, {listed([source, *steps])}."
    if context.run.total(
        "SELECT COUNT(COALESCE(openness, conscientiousness, extraversion, agreeableness, neuroticism)) FROM agents"
    ):
        yield "Traits were worded in three levels (Yang et al., 2025) with marker adjectives (Goldberg, 1992)."


def _talk(context: Context) -> Iterator[str]:
    if not (rules := context.settings["conversation"]):
        return
    network = {key: value for key, value in context.settings["network"].items() if value not in (None, {})}
    kind = Path(network.pop("file")).name if "file" in network else network.pop("kind", "the default")
    ties = int(context.run.total("SELECT COUNT(*) FROM edges WHERE first_round = 0", context.run.cells[:1]))
    details = ", ".join(
        [str(kind), *(f"{key} = {value}" for key, value in network.items()), f"{counted(ties, 'tie')} in the first run"]
    )
    yield (
        f"They talked for {counted(rules['rounds'], 'round')} on a network ({details}), "
        f"in connected groups of up to {rules['group_size']} "
        f"with {counted(rules['turns_each'], 'turn')} a member (turn-taking: {rules['turn_taking']}), "
        f"each recalling up to {context.settings['memory']['tokens']} tokens of what it had said and heard."
    )


def _instruments(context: Context) -> Iterator[str]:
    settings, measured = context.settings, set(context.missing["what"])
    if "behavior scores" in measured:
        calibrated = ", calibrated on the authors' ratings," if settings["calibration"] else ""
        judge = (settings["judge"] or settings["model"])["id"]
        yield f"A judge ({judge}){calibrated} scored each utterance on the Big Five, blind to the speaker's card."
    if "self_report scores" in measured:
        inventory = Path(settings["inventory"]).name if settings["inventory"] else "the package's 20 balanced items"
        when = "at baseline and after each round" + ", twice" * settings["retest"]
        yield f"A questionnaire ({inventory}) was put to a snapshot of each agent {when}."
    for label, tools in context.run.manifest.later_measures.items():
        names = listed(tool if name == "judge" else Path(tool).name for name, tool in tools.items())
        yield f"The finished run was measured again ({label}) with {names}."
    if "answers" in measured:
        used = {
            row[0]
            for cell in context.run.cells
            for row in context.run.query(cell, "SELECT DISTINCT elicit FROM answers WHERE elicit IS NOT NULL")
        }
        yield f"Survey questions were asked one at a time (elicitation: {listed(sorted(used))})."
        if context.run.total("SELECT COUNT(*) FROM calls WHERE purpose = 'survey_blank'"):
            yield "The card's effect on the log-odds of each answer was scaled by a factor set on anchor questions."
    if context.drift and (covers := listed(filter(None, context.drift.table("slopes")["covers"].unique()))):
        yield f"Drift is the within-agent slope per round, with 95% intervals for {covers}."
        yield "The p values are corrected for multiple tests (Holm, 1979)."


def _missing(context: Context) -> Iterator[str]:
    lost = (
        context.missing[~context.missing["reason"].isin(["", "skipped", "passed"])]
        .groupby("what")
        .agg({"count": "sum", "total": "first"})
    )
    shares = [f"{percent(count / total)} of {what.replace('_', '-')}" for what, count, total in lost.itertuples()]
    yield f"Missing values ({listed(shares)}) were not imputed." if shares else "No reply was missing."
