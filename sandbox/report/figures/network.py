"""The network, and who moved toward whom on it."""

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from sandbox.analysis.influence import moves_toward
from sandbox.report.excerpt import Excerpt
from sandbox.report.figures.canvas import FLOOR, GREY, HIGH, INK, LOW, drawable, panels, say

_MOST_LABELS, _MOST_ARROWS = 40, 12


def network(excerpt: Excerpt, panel: pd.DataFrame | None) -> Figure:
    """Ties, and beside them the strongest moves of an agent toward a partner."""
    figure, grid = panels(1, 1 if panel is None else 2, 3.0, left=0.1, legend_rows=0)
    _draw(grid[0, 0], excerpt, GREY, "Ties")
    if panel is not None:
        _draw(axes := grid[0, 1], excerpt, FLOOR, "Who moved toward whom")
        moves = moves_toward(panel).query("move > 0").nlargest(_MOST_ARROWS, "move")
        for agent, partner, move in moves.itertuples(index=False):
            arrow = {
                "arrowstyle": "-|>",
                "color": HIGH,
                "linewidth": 0.4 + 1.8 * move / moves["move"].max(),
                "shrinkA": 5,
                "shrinkB": 5,
            }
            axes.annotate(
                "",
                excerpt.positions[partner],
                excerpt.positions[agent],
                arrowprops=arrow | {"connectionstyle": "arc3,rad=0.15"},
            )
        if moves.empty:
            say(axes, "Nobody did")
    return figure


def _draw(axes: Axes, excerpt: Excerpt, tie_colour: str, title: str) -> None:
    places = excerpt.positions
    axes.add_collection(
        LineCollection(
            [(places[tie["source"]], places[tie["target"]]) for tie in excerpt.ties], colors=tie_colour, linewidths=0.5
        )
    )
    axes.scatter(
        [x for x, _ in places.values()],
        [y for _, y in places.values()],
        s=45 if len(places) <= _MOST_LABELS else 14,
        color=LOW,
        edgecolors="white",
        zorder=3,
    )
    for agent, name in zip(excerpt.agents, drawable([one["name"] for one in excerpt.agents], "Agent", 14), strict=True):
        if len(places) <= _MOST_LABELS:
            axes.annotate(name, places[agent["agent"]], (0, -11), textcoords="offset points", ha="center", color=INK)
    axes.set(xlim=(-0.1, 1.1), ylim=(-0.1, 1.06), title=title)
    axes.set_axis_off()
