"""The variance of a statistic within one run, where neither an agent's turns nor a group's members are independent."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

TINY = 1e-12
FEWEST_TEAMS = 3.5
"""The effective number of separate teams from which they are the clusters."""


class Influence(NamedTuple):
    """Each row's part in a statistic's error, and its share of the information. A conversation of -1 is none."""

    agent: Ints
    conversation: Ints
    error: Floats
    share: Floats
    inflation: Floats


class Spread(NamedTuple):
    variance: float
    df: float
    n: int
    unit: str
    clusters: str


def clustered_variance(parts: Sequence[Influence]) -> Spread | None:
    """Return the variance of a sum of statistics, or None if one of them rests on a single agent.

    Teams that never mix are the clusters. Otherwise agents are, and the covariance of different agents in one
    conversation is added (Cameron, Gelbach and Miller, 2011) unless it is negative. The corrections for few or unequal
    clusters, and the degrees of freedom, are those of Bell and McCaffrey (2002).
    """
    part = np.repeat(np.arange(len(parts)), [len(rows.error) for rows in parts])
    rows = Influence(*map(np.concatenate, zip(*parts, strict=True)))
    agent, alone = _numbered(rows.agent), rows.conversation < 0
    talk = _numbered(np.where(alone, -1 - np.arange(len(agent)), rows.conversation))
    if (agent_df := _degrees_of_freedom(agent, rows.share, part)) == 0:
        return None
    by_agent = _sum_of_squares(agent, _corrected(rows.error, rows.share, agent, part))
    agents = int(agent.max()) + 1
    team = _teams(agent, talk)
    if team.max() + 1 == agents:
        return Spread(by_agent, agent_df, agents, "agent", "agent")
    if (team_df := _degrees_of_freedom(team, rows.share, part)) + 1 >= FEWEST_TEAMS:
        by_team = _sum_of_squares(team, _corrected(rows.error, rows.share, team, part))
        return Spread(by_team, team_df, int(team.max()) + 1, "group", "groups that never mix")
    error = _corrected(rows.error * rows.inflation, rows.share, talk, part)
    shared = max(0.0, _sum_of_squares(talk, error) - _sum_of_squares(_numbered(talk * agents + agent), error))
    df = min(agent_df, max(1.0, _degrees_of_freedom(talk, rows.share, part)))
    return Spread(by_agent + shared, df, agents, "agent", "agent and conversation")


def _numbered(labels: Ints) -> Ints:
    return pd.factorize(labels)[0]


def _sum_of_squares(cluster: Ints, error: Floats) -> float:
    return float(np.square(np.bincount(cluster, error)).sum())


def _corrected(error: Floats, share: Floats, cluster: Ints, part: Ints) -> Floats:
    """Undo the shrinking of a cluster's residuals by its own pull on the estimate (CR2)."""
    within = cluster * (part.max() + 1) + part
    return error / np.sqrt(np.clip(1 - np.bincount(within, share)[within], 1e-9, None))


def _degrees_of_freedom(cluster: Ints, share: Floats, part: Ints) -> float:
    """Return clusters minus one when they are equal, and less when a few carry most of the information."""
    found = []
    for number in range(part.max() + 1):
        shares = np.bincount(cluster[part == number], share[part == number])
        if shares.max() > 1 - 1e-9:
            return 0.0
        odds = shares**2 / (1 - shares)
        found.append(float(1 / ((shares**2).sum() + odds.sum() ** 2 - (odds**2).sum())))
    return min(found)


def _teams(agent: Ints, talk: Ints) -> Ints:
    """Number the sets of agents that are linked by any chain of conversations."""
    size = agent.max() + talk.max() + 2
    links = coo_array((np.ones(len(agent)), (agent, agent.max() + 1 + talk)), shape=(size, size))
    return _numbered(connected_components(links, directed=False)[1][agent])
