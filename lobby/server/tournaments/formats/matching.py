"""The cheapest way to pair as many players as can be paired."""

from collections.abc import Callable, Sequence
from importlib.util import find_spec

NEIGHBOURS = 24
"""Matching every pair of 500 players takes most of a second, and is seldom needed."""

Cost = Callable[[int, int], int | None]
"""Of pairing two players. None forbids it."""
_Edges = list[tuple[int, int, int]]


def cheapest_pairs(players: Sequence[int], cost: Cost) -> list[tuple[int, int]]:
    """Good opponents should be near each other in `players`. The pairs keep that order."""
    pairs = _among_neighbours(players, cost, NEIGHBOURS)
    if len(pairs) < len(players) // 2 and len(players) > NEIGHBOURS + 1:
        return _among_neighbours(players, cost, len(players))
    return pairs


def _among_neighbours(players: Sequence[int], cost: Cost, reach: int) -> list[tuple[int, int]]:
    edges = [
        (i, j, price)
        for i, a in enumerate(players)
        for j, b in enumerate(players[i + 1 : i + 1 + reach], i + 1)
        if (price := cost(a, b)) is not None
    ]
    ceiling = 1 + max((price for *_, price in edges), default=0)
    match = _by_rustworkx if find_spec("rustworkx") else _by_networkx
    found = match(len(players), [(i, j, ceiling - price) for i, j, price in edges])
    return [(players[i], players[j]) for i, j in sorted(map(sorted, found))]


def _by_rustworkx(size: int, edges: _Edges) -> set[tuple[int, int]]:
    import rustworkx

    graph: rustworkx.PyGraph[int, int] = rustworkx.PyGraph()
    graph.add_nodes_from(range(size))
    graph.add_edges_from(edges)
    return rustworkx.max_weight_matching(graph, max_cardinality=True, weight_fn=int)


def _by_networkx(size: int, edges: _Edges) -> set[tuple[int, int]]:
    """Much slower. It is for Windows on Arm, where rustworkx has no wheel."""
    import networkx

    graph = networkx.Graph()
    graph.add_weighted_edges_from(edges)
    return set(networkx.max_weight_matching(graph, maxcardinality=True))
