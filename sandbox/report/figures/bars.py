"""Shares as bars, and estimates as points with intervals."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from sandbox.report.figures.canvas import GREY, INK, LOW, SERIES, drawable, legend, panels


def shares(table: pd.DataFrame, humans: pd.Series | None = None) -> Figure:
    """A group of bars for each row, with a bar for each column. People's shares are laid over them as marks."""
    count = table.shape[1]
    figure, grid = panels(
        1, 1, max(0.6, len(table) * (0.12 + 0.09 * count)), left=1.9, right=0.3, legend_rows=1 + count // 5
    )
    axes, places, thickness = grid[0, 0], np.arange(len(table)), 0.76 / count
    handles = [
        axes.barh(
            places + (at - (count - 1) / 2) * thickness, table.iloc[:, at].fillna(0), thickness * 0.92, color=SERIES[at]
        )
        for at in range(count)
    ]
    labels = drawable(list(map(str, table.columns)), "Series")
    if humans is not None:
        handles += axes.plot(humans, places, "D", color="white", markeredgecolor=INK, markersize=4.5)
        labels.append("People")
    axes.set_yticks(places, drawable(list(map(str, table.index)), "Option", 34))
    axes.set(ylim=(len(table) - 0.5, -0.5), xlim=(0, None))
    axes.xaxis.set_major_formatter(PercentFormatter(1, decimals=0))
    axes.grid(axis="x")
    legend(figure, handles, labels, 4)
    return figure


def intervals(table: pd.DataFrame, across: str) -> Figure:
    """A row for each of `label, value, low, high`, against zero."""
    figure, grid = panels(1, 1, max(0.5, 0.17 * len(table)), left=2.6, right=0.3, legend_rows=0)
    axes, places = grid[0, 0], np.arange(len(table))
    axes.axvline(0, color=GREY, linewidth=0.6)
    axes.hlines(places, table["low"], table["high"], color=LOW)
    axes.plot(table["value"], places, "o", color=LOW, markersize=4)
    axes.set_yticks(places, drawable(table["label"].tolist(), "Row", 48))
    axes.set(ylim=(len(table) - 0.5, -0.5), xlabel=across)
    return figure
