"""Who moves whom: pull toward partners, convergence in groups, and likeness along ties."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from sandbox.analysis.clusters import TINY, Floats, Ints
from sandbox.analysis.intervals import Estimate, Ratio, estimate, with_adjusted_p
from sandbox.analysis.panel import KEYS, each_group, look_up, take, without_retests
from sandbox.analysis.slopes import ESTIMATE, why_no_slope

PERMUTATIONS = 499
_NO_PARTNERS = "no two agents in a conversation have scores from before and after it"


def _in_company(panel: pd.DataFrame) -> pd.DataFrame:
    """Add `before`, the agent's previous score, and `group`; keep those who have it and a partner who has it too."""
    rows = without_retests(panel).dropna(subset="score")
    rows = rows.assign(before=rows.groupby("series")["score"].shift())
    rows = rows[rows["before"].notna() & (rows["conversation"] >= 0)]
    rows = rows.assign(group=rows.groupby([*KEYS, "conversation"]).ngroup())
    return rows[rows.groupby("group")["score"].transform("size") > 1]


def _mean_of_others(values: Floats, group: Ints) -> Floats:
    """Return the mean over each row's group, without the row. Every group has two rows or more."""
    return (np.bincount(group, values)[group] - values) / (np.bincount(group)[group] - 1)


def _reseatings(rows: pd.DataFrame, stratum: Ints, group: Ints, random: np.random.Generator) -> Iterator[Ints]:
    """Yield, for each row, a row of another group of its round. A group moves as one, so what it shares is kept."""
    by_group, sizes = np.argsort(group, kind="stable"), np.bincount(group)
    starts, seat = sizes.cumsum() - sizes, rows.groupby(group).cumcount().to_numpy()
    strata, talks = stratum[by_group[starts]], pd.factorize(rows["conversation"])[0][by_group[starts]]
    counts = np.bincount(strata)
    following = np.arange(1, len(sizes) + 1)
    following[counts.cumsum() - 1] -= counts
    while True:
        order, host = np.argsort(strata + random.random(talks.max() + 1)[talks]), np.empty_like(sizes)
        host[order] = order[following]
        turn = random.integers(sizes.max() * 60, size=talks.max() + 1)[talks]
        yield by_group[starts[host[group]] + (seat + turn[group]) % sizes[host[group]]]


def partner_pull(panel: pd.DataFrame, permutations: int = PERMUTATIONS, seed: int = 0) -> pd.DataFrame:
    """Return by how much an agent's score follows its partners' previous one, given its own and its card's.

    `baseline` is the mean of the same with other groups of that round in the partners' seats. `p` tests for no pull by
    flipping the sign of whole conversations: partners share noise that strangers lack, so reseating understates chance.
    """
    company = {tuple(keys.values()): rows for keys, rows in each_group(_in_company(panel), pooled=True)}
    found = []
    for keys, rows in each_group(without_retests(panel), pooled=True):
        paired, reason = company.get(tuple(keys.values())), why_no_slope(rows)
        if reason or paired is None:
            found.append(keys | {"reason": reason or _NO_PARTNERS})
        else:
            found.append(keys | _pull(paired, permutations, np.random.default_rng(seed)))
    columns = [*KEYS, "pull", "baseline", "p", "n", "reason"]
    return with_adjusted_p(pd.DataFrame(found, columns=columns).astype({"n": "Int64"}))


def _pull(rows: pd.DataFrame, permutations: int, random: np.random.Generator) -> dict[str, Any]:
    stratum = rows.groupby(["replicate", "round", "trait"]).ngroup().to_numpy()
    seats_taken = rows.groupby(["replicate", "round", "agent"]).ngroups
    group, before = pd.factorize(rows["group"])[0], rows["before"].to_numpy()

    talk = pd.factorize(rows["conversation"])[0]

    def centred(values: Floats) -> Floats:
        return values - (np.bincount(stratum, values) / np.bincount(stratum))[stratum]

    own = np.column_stack([centred(before), centred(rows["assigned"].fillna(rows["before"]).to_numpy())])
    inverse = np.linalg.pinv(own)
    change = (score := centred(rows["score"].to_numpy())) - own @ (inverse @ score)

    def by_conversation(partners: Floats) -> Floats:
        """Return each conversation's part in the coefficient."""
        partners = centred(partners)
        partners = partners - own @ (inverse @ partners)
        return np.bincount(talk, partners * change) / (spread if (spread := partners @ partners) > TINY else np.nan)

    partners = _mean_of_others(own[:, 0], group)
    group_counts = rows.groupby(stratum)["group"].nunique().to_numpy()
    has_strangers = group_counts[stratum] > 1
    reseatings = islice(_reseatings(rows, stratum, group, random), permutations)
    draws = np.array([by_conversation(partners[seats] * has_strangers).sum() for seats in reseatings])
    parts = by_conversation(partners * has_strangers)
    if np.isnan(parts).any() or np.isnan(draws).any():
        return {"reason": "there are too few non-partners, or too little variation, for a baseline"}
    groups = group_counts[group_counts > 1].mean()
    widening = np.sqrt(groups / (groups - 1))  # Centring ties the groups of a round together.
    signs = widening * random.choice([-1, 1], (permutations, len(parts)))
    p = (1 + np.sum(np.abs(signs @ parts) >= abs(parts.sum()) - TINY)) / (1 + permutations)
    return {"pull": parts.sum(), "baseline": draws.mean(), "p": p, "n": seats_taken, "reason": ""}


def convergence(panel: pd.DataFrame) -> pd.DataFrame:
    """Return the mean distance from one's partners before and after a conversation. A negative change converges."""
    rows = _in_company(panel)
    group = pd.factorize(rows["group"])[0]
    for name, column in (("gap_before", "before"), ("gap_after", "score")):
        rows[name] = (rows[column] - _mean_of_others(rows[column].to_numpy(), group)).abs() if len(rows) else 0.0
    found = []
    for keys, part in each_group(rows, pooled=True):
        change = part["gap_after"] - part["gap_before"]
        result = estimate(Ratio.of(part, change)) if change.abs().max() > TINY else Estimate(reason="nothing changed")
        found.append(
            keys | {"before": part["gap_before"].mean(), "after": part["gap_after"].mean()} | result.row("change")
        )
    return with_adjusted_p(pd.DataFrame(found, columns=[*KEYS, "before", "after", "change", *ESTIMATE]))


def moves_toward(panel: pd.DataFrame) -> pd.DataFrame:
    """Return the mean `move` of each `agent` in the direction of each `partner`'s previous score. It is no test."""
    rows = _in_company(panel)[["group", "agent", "before", "score"]].astype({"agent": str})
    pairs = rows.merge(rows, on="group", suffixes=("", "_other")).rename(columns={"agent_other": "partner"})
    pairs["move"] = (pairs["score"] - pairs["before"]) * np.sign(pairs["before_other"] - pairs["before"])
    return pairs[pairs["agent"] != pairs["partner"]].groupby(["agent", "partner"])["move"].mean().reset_index()


def ties_in(edges: pd.DataFrame, round: int) -> pd.DataFrame:
    """Return the ties that held in a round."""
    return edges[(edges["first_round"] <= round) & (edges["last_round"].fillna(round) >= round)]


def assortativity(panel: pd.DataFrame, edges: pd.DataFrame) -> pd.DataFrame:
    """Return, for each run and round, the correlation of scores across ties (Newman, 2003)."""
    found = []
    ties_of = dict(list(edges.groupby(["condition", "replicate"])))
    keys = ["cell", "replicate", "method", "trait", "round"]
    for (*run, method, trait, round), rows in without_retests(panel).groupby(keys):
        ties = ties_in(ties_of.get(tuple(run), edges[:0]), round)
        ends = (
            take(rows["score"], look_up(ties[end].to_frame("agent"), rows, ["agent"])) for end in ("source", "target")
        )
        pairs = np.column_stack(list(ends))
        pairs = pairs[~np.isnan(pairs).any(axis=1)]
        defined = len(pairs) > 2 and pairs.std() > 1e-9
        value = np.corrcoef(pairs.ravel(), pairs[:, ::-1].ravel())[0, 1] if defined else np.nan
        found.append(
            (*run, method, trait, round, value, len(pairs), "" if defined else "too few ties, or no variation")
        )
    return pd.DataFrame(found, columns=["condition", *keys[1:], "assortativity", "ties", "reason"])


def degrees(panel: pd.DataFrame, edges: pd.DataFrame) -> pd.Series:
    """Return each row's number of ties at the baseline."""
    ends = ties_in(edges, 0).melt(["condition", "replicate"], ["source", "target"], value_name="agent")
    counts = ends.groupby(["condition", "replicate", "agent"]).size().reset_index(name="ties")
    positions = look_up(panel, counts.rename(columns={"condition": "cell"}), ["cell", "replicate", "agent"])
    return pd.Series(take(counts["ties"], positions), panel.index).fillna(0)
