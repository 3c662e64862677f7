"""Shares as bars, and estimates as points with intervals."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from sandbox.report.figures.canvas import GREY, INK, LOW, SERIES, drawable, legend, panels

_MOST_LINES, _LINE_INCHES = 8, 0.125


def _wrapped(labels: Iterable[object], noun: str, width: int) -> tuple[list[str], float]:
    """Return the labels in lines, and the inches that the tallest takes."""
    texts = drawable(list(map(str, labels)), noun, width, _MOST_LINES)
    return texts, _LINE_INCHES * max(text.count("\n") + 1 for text in texts) + 0.045


def shares(table: pd.DataFrame, humans: pd.DataFrame | None = None) -> Figure:
    """A group of bars for each row, with a bar for each column. A column of `humans` marks the bars of its name."""
    count, (options, inches) = table.shape[1], _wrapped(table.index, "Option", 34)
    height = max(0.6, len(table) * max(inches, 0.12 + 0.09 * count))
    figure, grid = panels(1, 1, height, left=1.9, right=0.3, legend_rows=1 + count // 4)
    axes, places, thickness = grid[0, 0], np.arange(len(table)), 0.76 / count
    offsets = {name: places + (at - (count - 1) / 2) * thickness for at, name in enumerate(table)}
    handles = [
        axes.barh(offsets[name], table[name].fillna(0), thickness * 0.92, color=SERIES[at])
        for at, name in enumerate(table)
    ]
    labels = drawable(list(map(str, table.columns)), "Series", 36)
    if humans is not None and (marked := [name for name in table if name in humans]):
        across, down = (
            np.concatenate([humans[name] for name in marked]),
            np.concatenate([offsets[name] for name in marked]),
        )
        handles += axes.plot(across, down, "D", color="white", markeredgecolor=INK, markersize=4.5)
        labels.append("People")
    axes.set_yticks(places, options)
    axes.set(ylim=(len(table) - 0.5, -0.5), xlim=(0, None))
    axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.grid(axis="x")
    legend(figure, handles, labels, 4)
    return figure


def intervals(table: pd.DataFrame, across: str, against: float | None = 0) -> Figure:
    """A row for each of `label, value, low, high`, with a line at `against`."""
    labels, inches = _wrapped(table["label"], "Row", 48)
    figure, grid = panels(1, 1, max(0.5, inches * len(table)), left=2.6, right=0.3, legend_rows=0)
    axes, places = grid[0, 0], np.arange(len(table))
    if against is not None:
        axes.axvline(against, color=GREY, linewidth=0.6)
    axes.hlines(places, table["low"], table["high"], color=LOW)
    axes.plot(table["value"], places, "o", color=LOW, markersize=4)
    axes.set_yticks(places, labels)
    axes.set(ylim=(len(table) - 0.5, -0.5), xlabel=across)
    return figure
