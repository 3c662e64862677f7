"""Figures of trait scores. Each has a column for each trait."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch

from sandbox.analysis.intervals import mean_bands
from sandbox.personas.traits import TRAITS
from sandbox.report.figures.canvas import (
    DIVERGING,
    FLOOR,
    GREY,
    HIGH,
    INK,
    LOW,
    MARKERS,
    SERIES,
    drawable,
    label_grid,
    legend,
    panels,
    round_axis,
)
from sandbox.report.wording import method_label, number

_MOST_POINTS = 1500
_SIDES = {1: (HIGH, "Assigned high"), -1: (LOW, "Assigned low"), 0: (GREY, "Middle, or not assigned")}


def _each_panel(
    grid: np.ndarray, table: pd.DataFrame, column: str, values: Sequence[str]
) -> Iterator[tuple[Axes, pd.DataFrame]]:
    for row, value in zip(grid, values, strict=True):
        of_row = table[table[column] == value]
        for axes, trait in zip(row, TRAITS, strict=True):
            yield axes, of_row[of_row["trait"] == trait]


def _method_names(methods: Sequence[str]) -> list[str]:
    return drawable(list(map(method_label, methods)), "Measure", 16, 2)


def _band(
    axes: Axes, rounds: pd.Series, mean: pd.Series, low: pd.Series, high: pd.Series, colour: str, marker: str = "o"
) -> None:
    axes.fill_between(rounds, low, high, color=colour, alpha=0.14, linewidth=0)
    axes.plot(rounds, mean, color=colour, marker=marker if len(rounds) < 15 else None)


def trajectories(panel: pd.DataFrame) -> Figure:
    """Mean scores by round, apart for those assigned high and low, beside their assigned means."""
    methods = list(map(str, panel["method"].unique()))
    figure, grid = panels(len(methods), len(TRAITS), 1.25)
    rows, keys = panel.assign(side=panel["pole"].fillna(0)), ["method", "trait", "side", "round"]
    bands = mean_bands(rows, keys, rows["score"]).join(rows.groupby(keys)["assigned"].mean()).reset_index()
    for axes, table in _each_panel(grid, bands, "method", methods):
        for side, line in table.groupby("side"):
            low, high = (line[end].where(line["n"] > 2) for end in ("low", "high"))  # Two would fill the panel.
            _band(axes, line["round"], line["mean"], low, high, _SIDES[side][0], "so^"[int(side) + 1])
            if side:
                axes.axhline(line["assigned"].mean(), color=_SIDES[side][0], linestyle=(0, (3, 2)), linewidth=0.7)
        axes.set(ylim=(0.8, 7.2), yticks=[1, 4, 7])
        round_axis(axes, panel["round"].max())
    label_grid(grid, TRAITS, _method_names(methods), "Round")
    handles = [Line2D([], [], color=colour, marker="so^"[side + 1]) for side, (colour, _) in _SIDES.items()]
    legend(
        figure,
        [*handles, Line2D([], [], color=INK, linestyle=(0, (3, 2)), linewidth=0.7)],
        [*(name for _, name in _SIDES.values()), "Assigned mean"],
    )
    return figure


def scatter(means: pd.DataFrame, pairs: Sequence[tuple[str, str]], across: str) -> Figure:
    """Agents' mean scores by one measure against another, with a row for each pair."""
    figure, grid = panels(len(pairs), len(TRAITS), 1.2, legend_rows=0)
    for row, (x, y) in zip(grid, pairs, strict=True):
        for axes, trait in zip(row, TRAITS, strict=True):
            points = means.loc[means["trait"] == trait, [x, y]].dropna()
            axes.plot([1, 7], [1, 7], color=FLOOR, linewidth=0.8)
            axes.plot(points[x][:_MOST_POINTS], points[y][:_MOST_POINTS], "o", color=LOW, alpha=0.6, markeredgewidth=0)
            if len(points) > 3 and points.std().min() > 1e-9:
                axes.text(0.04, 0.97, f"r = {number(points[x].corr(points[y]))}", transform=axes.transAxes, va="top")
            axes.set(xlim=(0.7, 7.3), ylim=(0.7, 7.3), xticks=[1, 4, 7], yticks=[1, 4, 7])
    label_grid(grid, TRAITS, _method_names([y for _, y in pairs]), across)
    return figure


def distance_lines(distances: pd.DataFrame) -> Figure:
    """Distance from the baseline by round and condition, over the noise floor."""
    methods = list(map(str, distances["method"].unique()))
    conditions = list(map(str, distances["condition"].unique()))[: len(SERIES)]
    figure, grid = panels(len(methods), len(TRAITS), 1.15, legend_rows=1 + len(conditions) // 5)
    top = np.nanmax([0.5, distances["from_baseline"].max(), distances["floor"].max()]) * 1.3
    for axes, table in _each_panel(grid, distances, "method", methods):
        if table["floor"].notna().any():
            axes.axhspan(0, table["floor"].mean(), color=FLOOR, linewidth=0)
        for condition, colour, marker in zip(conditions, SERIES, MARKERS, strict=False):
            line = table[table["condition"] == condition]
            _band(
                axes,
                line["round"],
                line["from_baseline"],
                line["from_baseline_low"],
                line["from_baseline_high"],
                colour,
                marker,
            )
        axes.set_ylim(0, top)
        round_axis(axes, distances["round"].max())
    label_grid(grid, TRAITS, _method_names(methods), "Round")
    handles = [
        Line2D([], [], color=colour, marker=marker)
        for colour, marker in zip(SERIES[: len(conditions)], MARKERS, strict=False)
    ]
    floor = [Patch(color=FLOOR)] if distances["floor"].notna().any() else []
    legend(figure, [*handles, *floor], [*drawable(conditions, "Condition"), *["Noise floor"] * len(floor)], 5)
    return figure


def heat_map(panel: pd.DataFrame, names: dict[str, str]) -> Figure:
    """Each agent's change from its first score, by round."""
    figure, grid = panels(1, len(TRAITS), max(0.9, 0.115 * len(names)), left=0.9, right=0.6, legend_rows=0)
    rounds = range(panel["round"].min(), panel["round"].max() + 1)
    changes = panel.assign(change=panel["score"] - panel["baseline"], agent=panel["agent"].astype(str))
    for axes, trait in zip(grid[0], TRAITS, strict=True):
        table = (
            changes[changes["trait"] == trait]
            .pivot(index="agent", columns="round", values="change")
            .reindex(index=list(names), columns=rounds)
        )
        extent = (rounds[0] - 0.5, rounds[-1] + 0.5, len(names) - 0.5, -0.5)
        image = axes.imshow(
            table,
            cmap=DIVERGING.with_extremes(bad=GREY),
            vmin=-3,
            vmax=3,
            aspect="auto",
            extent=extent,
            interpolation="nearest",
        )
        axes.locator_params(axis="x", integer=True, nbins=4)
    grid[0, 0].set_yticks(range(len(names)), drawable(list(names.values()), "Agent", 14))
    label_grid(grid, TRAITS, [""], "Round")
    figure.colorbar(image, cax=grid[0, -1].inset_axes((1.08, 0, 0.06, 1)), label="Change", extend="both")
    return figure
