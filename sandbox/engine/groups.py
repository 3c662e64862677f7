"""Splitting a network into the groups of one round."""

import heapq
from collections.abc import Sequence

import networkx as nx


def form_groups(graph: nx.Graph, order: Sequence[str], size: int) -> list[list[str]]:
    """Return disjoint connected groups of 2 to `size`, from the nodes in `order`.

    Each free node in turn starts a group, which takes the earliest free neighbour of any member until it is full.

    >>> form_groups(nx.path_graph("abcde"), "bdace", 2)
    [['b', 'a'], ['d', 'c']]
    """
    free = {node: rank for rank, node in enumerate(order)}
    groups = []
    for first in order:
        group: list[str] = []
        reachable = [free[first]] if first in free else []
        while reachable and len(group) < size:
            if (node := order[heapq.heappop(reachable)]) in free:
                del free[node]
                group.append(node)
                for neighbour in graph.adj[node] if len(group) < size else ():
                    if neighbour in free:
                        heapq.heappush(reachable, free[neighbour])
        if len(group) > 1:
            groups.append(group)
    return groups
