"""Scores on the network: likeness along ties, and how many ties each agent has."""

import numpy as np
import pandas as pd

from sandbox.analysis.panel import look_up, take, without_retests


def ties_in(edges: pd.DataFrame, round: int) -> pd.DataFrame:
    """Return the ties that held in a round."""
    return edges[(edges["first_round"] <= round) & (edges["last_round"].fillna(round) >= round)]


def correlation_across_ties(rows: pd.DataFrame, edges: pd.DataFrame) -> tuple[float, int]:
    """Return the correlation of one run's scores at one time across ties (Newman, 2003), and the number of ties."""
    ties = ties_in(edges, rows["played"].min())
    ends = (take(rows["score"], look_up(ties[end].to_frame("agent"), rows, ["agent"])) for end in ("source", "target"))
    pairs = np.column_stack(list(ends))
    pairs = pairs[~np.isnan(pairs).any(axis=1)]
    defined = len(pairs) > 2 and pairs.std() > 1e-9
    return np.corrcoef(pairs.ravel(), pairs[:, ::-1].ravel())[0, 1] if defined else np.nan, len(pairs)


def assortativity(panel: pd.DataFrame, edges: pd.DataFrame) -> pd.DataFrame:
    """Return the correlation of scores across ties for each run and round."""
    found = []
    ties_of = dict(list(edges.groupby(["condition", "replicate"])))
    keys = ["cell", "replicate", "method", "trait", "round"]
    for group, rows in without_retests(panel).groupby(keys):
        value, ties = correlation_across_ties(rows, ties_of.get(group[:2], edges[:0]))
        found.append((*group, value, ties, "too few ties, or no variation" if np.isnan(value) else ""))
    return pd.DataFrame(found, columns=["condition", *keys[1:], "assortativity", "ties", "reason"])


def degrees(panel: pd.DataFrame, edges: pd.DataFrame) -> pd.Series:
    """Return each row's number of ties at the baseline."""
    ends = ties_in(edges, 0).melt(["condition", "replicate"], ["source", "target"], value_name="agent")
    counts = ends.groupby(["condition", "replicate", "agent"]).size().reset_index(name="ties")
    positions = look_up(panel, counts.rename(columns={"condition": "cell"}), ["cell", "replicate", "agent"])
    return pd.Series(take(counts["ties"], positions), panel.index).fillna(0)
