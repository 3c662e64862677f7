"""Network files: edge lists, adjacency matrices, GraphML and GML."""

import re
from pathlib import Path
from xml.etree.ElementTree import ParseError

import networkx as nx

from sandbox.errors import InputError
from sandbox.files.grid import Grid, Row, find_table, fold
from sandbox.files.numerals import MISSING, plain_code, readings
from sandbox.files.tables import MAX_BYTES, read_rows
from sandbox.files.text import read_text

_HEADERS = [("source", "target"), ("from", "to"), ("ego", "alter"), ("sender", "receiver"), ("node1", "node2")]
_HEADERS += [("node_1", "node_2"), ("id1", "id2"), ("i", "j"), ("u", "v"), ("src", "dst")]
_NAME_COLUMNS = "Put a header row such as source,target,weight above the ties"


def read_graph(path: Path) -> nx.Graph:
    """Return an undirected graph with text ids. Repeated ties become one, with their weights summed; loops go."""
    suffix = path.suffix.lower()
    found = _read_marked_up(path) if suffix in (".graphml", ".xml", ".gml") else _read_listed(path)
    graph = nx.Graph()
    graph.add_nodes_from((str(node), facts) for node, facts in found.nodes(data=True))
    for source, target, weight in found.edges(data="weight"):
        if source != target and weight != 0:
            earlier = graph.get_edge_data(str(source), str(target), {}).get("weight") or 0
            graph.add_edge(
                str(source), str(target), weight=earlier + weight if isinstance(weight, int | float) else None
            )
    if not graph:
        raise InputError("the network has no nodes", "Add its ties", str(path))
    return graph


def _read_marked_up(path: Path) -> nx.Graph:
    text = read_text(path, MAX_BYTES)
    try:
        if path.suffix.lower() != ".gml":
            return nx.parse_graphml(text.lstrip())
        graph = nx.parse_gml(
            re.sub(r"\bgraph\s*\[", "graph [ multigraph 1", re.sub(r"\bmultigraph\s+\d", "", text), count=1), label="id"
        )
    except (nx.NetworkXError, ParseError, ValueError, KeyError, RecursionError) as error:
        raise InputError(f"cannot read this network ({error})", "Export it again", str(path)) from None
    labels = {node: str(facts.pop("label")) for node, facts in graph.nodes(data=True) if "label" in facts}
    return nx.relabel_nodes(graph, labels) if len(set(labels.values())) == len(graph) else graph


def _read_listed(path: Path) -> nx.MultiGraph:
    rows = read_rows(path)
    for position, row in enumerate(rows[:30]):
        names = [fold(cell) for cell in row.cells]
        if ends := next((pair for pair in _HEADERS[: 2 if position else None] if set(pair) <= set(names)), None):
            columns = [names.index(name) for name in (*ends, "weight") if name in names]
            grid = find_table(rows[position:], str(path), ends) if len(names) > 2 else Grid(names, rows[position + 1 :])
            return _from_rows([Row(line, [[*cells, ""][at] for at in columns]) for line, cells in grid.rows], path)
    if len(rows) > 2 and rows[0].cells[1:] == [row.cells[0] for row in rows[1:]]:
        return _from_matrix(rows, path)
    if len(rows) > 2:
        _refuse_unclear(rows, path)
    return _from_rows(rows, path)


def _refuse_unclear(rows: list[Row], path: Path) -> None:
    """Refuse a first row that may be an unknown header, and a first column that may be times."""
    first, *below = rows
    ends = {cell for row in below for cell in row.cells[:2]}
    shapes = {_shape(end) for end in ends}
    stems = {re.sub(r"_?(\d|(?<=_)[ab])$", "", fold(cell)) for cell in first.cells[:2]}
    is_odd = shapes.isdisjoint(map(_shape, first.cells[:2])) and (shapes <= {"0", ""} or len(stems) == 1)
    is_named = not {"source", "target", "weight"}.isdisjoint(map(fold, first.cells[:2]))
    if (is_odd or is_named) and len(first.cells) > 1:
        raise InputError("this row looks like a header of unknown columns", _NAME_COLUMNS, f"{path}:{first.line}")
    firsts, seconds, thirds = ({row.cells[at] for row in rows if len(row.cells) > 2} for at in range(3))
    if len(seconds & thirds) > 2 * len(seconds & firsts) + 10:
        raise InputError("the first column looks like times, not people", _NAME_COLUMNS, str(path))


def _shape(cell: str) -> str:
    return re.sub(r"[\d.]+", "0", cell)


def _from_matrix(rows: list[Row], path: Path) -> nx.MultiGraph:
    names = rows[0].cells[1:]
    cells = {
        (row.cells[0], name): (row.line, cell)
        for row in rows[1:]
        for name, cell in zip(names, row.cells[1:], strict=False)
    }
    ties = {
        frozenset(pair): Row(line, [*pair, cell])
        for pair, (line, cell) in cells.items()
        if cell and plain_code(cell) != "0"
    }
    return _from_rows([*(Row(rows[0].line, [name]) for name in names), *ties.values()], path)


def _from_rows(rows: list[Row], path: Path) -> nx.MultiGraph:
    """Each row is a node alone, or two ends and perhaps a weight."""
    graph = nx.MultiGraph()
    for line, cells in rows:
        ends = [plain_code(cell) for cell in cells[:2] if cell]
        graph.add_nodes_from(ends)
        text = re.sub(r"^\{(?:'weight':\s*(.*))?\}$", r"\1", " ".join(cells[2:]).strip())  # As networkx writes it.
        values = readings(text)
        if not values and text.lower() not in MISSING:
            raise InputError(f"the weight {text!r} is not a number", _NAME_COLUMNS, f"{path}:{line}")
        if len(ends) == 2:
            graph.add_edge(*ends, weight=min(values.values(), key=abs, default=None))
    return graph
