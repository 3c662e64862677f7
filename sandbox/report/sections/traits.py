"""The sections on traits and on their drift."""

from collections.abc import Iterator

import pandas as pd

from sandbox.analysis.agreement import ASSIGNED, agent_means
from sandbox.report.blocks import Block, Note, Picture, Quotes, Section
from sandbox.report.context import Context
from sandbox.report.excerpt import rows_among
from sandbox.report.figures import bars
from sandbox.report.figures import traits as draw
from sandbox.report.figures.network import network
from sandbox.report.sections.results import result_table
from sandbox.report.wording import method_label, number
from sandbox.store.manifest import Cell

MOST_CONDITIONS_DRAWN, MOST_AGENTS_DRAWN, MOST_MOVES = 6, 40, 6
MOST_SCORES_PERMUTED = 30_000


def traits(context: Context) -> Section:
    blocks = list(_trait_blocks(context)) if context.drift else []
    return Section(
        "traits",
        "Traits",
        "Scores run from 1 to 7. Behaviour is judged blind from each utterance; self-report is a questionnaire.",
        blocks,
    )


def _trait_blocks(context: Context) -> Iterator[Block]:
    assert context.drift
    add, by_condition = context.gallery.add, list(context.panel.dropna(subset="score").groupby("condition"))
    for position, (condition, rows) in enumerate(by_condition[:MOST_CONDITIONS_DRAWN], 1):
        title, name = (
            (f"Trajectories: {condition}", f"trajectories-{position}")
            if len(by_condition) > 1
            else ("Trajectories", "trajectories")
        )
        yield Picture(
            title,
            "Means by assigned pole, with 95% bands where there are three scores or more.",
            add(name, draw.trajectories, rows),
        )
    if len(by_condition) > MOST_CONDITIONS_DRAWN:
        yield Note(
            f"The first {MOST_CONDITIONS_DRAWN} of {len(by_condition)} conditions are drawn. The tables have them all."
        )
    means, methods = agent_means(context.panel), list(map(str, context.panel["method"].unique()))
    if means[ASSIGNED].notna().any():
        agreement = result_table("Correlations", "Across agents, within runs.", context.drift.table("agreement"))
        image = add("assigned-measured", draw.scatter, means, [(ASSIGNED, method) for method in methods], "Assigned")
        yield Picture("Assigned against measured", "Each point is an agent's mean over all rounds.", image, agreement)
    if len(methods) > 1:
        image = add(
            "measures", draw.scatter, means, [(methods[0], other) for other in methods[1:]], method_label(methods[0])
        )
        yield Picture(
            "One measure against the others", "What an agent says of itself and how it talks can disagree.", image
        )


def drift(context: Context) -> Section:
    has_rounds = context.drift and context.panel["round"].nunique() > 1
    lead = "Bold rows hold after Holm's correction within their table."
    return Section("drift", "Drift", lead, list(_drift_blocks(context)) if has_rounds else [])


def _drift_blocks(context: Context) -> Iterator[Block]:
    assert context.drift
    add, table, first = context.gallery.add, context.drift.table, context.first_cell
    covers = "; ".join(filter(None, table("slopes")["covers"].unique()))
    erosion = table("erosion").query("trait == 'all'").dropna(subset="slope")[:40]
    if len(erosion):
        labels = erosion["condition"].astype(str) + ": " + erosion["method"].astype(str).map(method_label)
        image = add(
            "erosion",
            bars.intervals,
            erosion.assign(label=labels, value=erosion["slope"]),
            "Points a round away from the assigned pole",
        )
        caption = "All traits together. Unlike a mean slope, this shows drift in opposite directions."
        yield Picture("Drift away from the card", caption, image, result_table("By trait", "", table("erosion"), 3))
    yield result_table("Change per round", f"The intervals cover: {covers}." if covers else "", table("slopes"), 3)
    caption = "Mean distance from each agent's first score, with 95% bands. A retest, if any, gives a grey floor."
    yield Picture("Distance from the baseline", caption, add("distances", draw.distance_lines, table("distances")))
    if len(first):
        names = {agent["agent"]: agent["name"] for agent in context.excerpts[0].agents[:MOST_AGENTS_DRAWN]}
        measure = method_label(first["method"].iloc[0])
        caption = f"{measure}, {len(names)} agents of {context.excerpts[0].title}. Grey is missing."
        yield Picture("Each agent's change", caption, add("heat-map", draw.heat_map, first, names))
    for name, title in {
        "poles": "Poles and strengths",
        "default": "Pull toward the model's default",
        "contrasts": "Contrasts between conditions",
    }.items():
        if len(rows := table(name).query("trait == 'all'").dropna(subset="p")):
            yield result_table(
                title,
                f"All traits together. Each trait: sandbox drift RUN --table {name}",
                rows.drop(columns=["trait", "default"], errors="ignore"),
                3,
            )
    if any(any(settings["remedies"].values()) for settings in context.run.manifest.conditions.values()):
        yield result_table("What the talk cost", "Remedies included, measuring left out.", table("costs"))
    if moves := _largest_moves(context):
        yield Quotes("The largest moves", "Single scores are noisy: read these as examples, not as findings.", moves)


def _largest_moves(context: Context) -> list[tuple[str, list[tuple[str, str]]]]:
    rows = context.panel[context.panel["method"] == "behavior"].dropna(subset="score")
    before = rows.groupby("series")[["score", "round"]].shift()
    rows = rows.assign(before=before["score"], earlier=before["round"], move=(rows["score"] - before["score"]).abs())
    cells: dict[tuple[str, int], Cell] = {cell[:2]: cell for cell in context.run.cells}
    found = []
    for row in (
        rows[rows["move"] > 0].nlargest(5 * MOST_MOVES, "move").drop_duplicates("agent")[:MOST_MOVES].itertuples()
    ):
        cell = cells[row.cell, row.replicate]
        name = rows_among(context.run, cell, "agents", agent=[row.agent])[0]["name"]
        turns = rows_among(context.run, cell, "turns", speaker=[row.agent], round=[int(row.earlier), int(row.round)])
        heading = f"{name}: {row.trait} {number(row.before, 1)} to {number(row.score, 1)}" + (
            f" ({row.cell})" if len(cells) > 1 else ""
        )
        found.append((heading, [(f"Round {turn['round']}", turn["text"]) for turn in turns[:6]]))
    return found


def ties(context: Context) -> Section:
    if not (context.excerpts and (first := context.excerpts[0]).ties):
        return Section("network", "Network")
    scored = context.first_cell if context.drift and len(first.rounds) > 1 else None
    caption = f"{len(first.agents)} agents of {first.title}." + (
        "" if scored is None else " An arrow points at the partner whom an agent moved toward; chance alone draws some."
    )
    blocks: list[Block] = [Picture("The network", caption, context.gallery.add("network", network, first, scored))]
    if context.drift and scored is not None:
        if len(context.panel) > MOST_SCORES_PERMUTED:
            blocks.append(Note("The test of influence is left out for size. Run: sandbox drift RUN --table influence"))
        else:
            pull: pd.DataFrame = context.drift.table("influence").query("trait == 'all'").drop(columns="trait")
            blocks.append(
                result_table(
                    "Pull toward partners", "The baseline puts non-partners in the partners' seats.", pull, folded=False
                )
            )
    return Section("network", "Network", blocks=blocks)
