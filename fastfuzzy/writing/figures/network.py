"""The network figure. It is laid out in inches, so the page grows and the type never shrinks."""

import numpy as np
from matplotlib.collections import LineCollection, PolyCollection
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure as Canvas
from rich.cells import cell_len
from scipy import sparse
from scipy.sparse import csgraph

from ...core.arrays import Array
from ...core.figures import Network
from .charts import INCHES_PER_CELL, level_texts, shortened
from .looks import COLOURS, GREY

_LABEL_HEIGHT = 0.2
_GAP = 0.3


def draw_network(figure: Network, canvas: Canvas, lang: str) -> None:
    """Draw the groups as soft shapes, then the edges, then the names."""
    names = shortened(figure.names, 28)
    widths = np.array([INCHES_PER_CELL * cell_len(name) + 0.12 for name in names])
    length = 0.42 + 0.45 * widths.mean() + 0.35 * figure.label_edges
    places, size = _arrange(figure.edges, widths, length)
    canvas.set_layout_engine("none")
    canvas.set_size_inches(*size)
    axes = canvas.add_axes((0, 0, 1, 1), xlim=(0, size[0]), ylim=(size[1], 0))
    axes.set_axis_off()

    if figure.groups:
        shades = to_rgba_array([COLOURS[k % len(COLOURS)] for k in range(len(figure.groups))], 0.2)
        shapes = [_outline(places[list(group)]) for group in figure.groups]
        axes.add_collection(PolyCollection(shapes, facecolors=shades, linewidths=0))
    doubtful = np.zeros(len(figure.edges), bool) if figure.doubtful is None else figure.doubtful
    strengths = np.sqrt(figure.weights / max(figure.weights.max(initial=0), 1e-300))
    thickness = np.full(len(strengths), 1.2) if figure.label_edges else 0.4 + 2.2 * strengths
    for chosen, style in (~doubtful, "solid"), (doubtful, "dashed"):
        segments = list(places[figure.edges[chosen]])
        axes.add_collection(
            LineCollection(segments, colors=GREY, lw=thickness[chosen], linestyle=style)
        )
    if figure.label_edges:
        patch = {"facecolor": "white", "edgecolor": "none", "pad": 1}
        middles = places[figure.edges].mean(axis=1)
        for (x, y), text in zip(middles, level_texts(figure.weights), strict=True):
            axes.text(x, y, text, ha="center", va="center", size=7, color=COLOURS[1], bbox=patch)
    pill = {"boxstyle": "round,pad=0.25", "facecolor": "white", "edgecolor": GREY, "linewidth": 0.5}
    for (x, y), name in zip(places, names, strict=True):
        axes.text(x, y, name, ha="center", va="center", size=8, bbox=pill)


def _outline(points: Array) -> Array:
    """Give the hull of the points, with a rounded margin."""
    angles = np.linspace(0, 2 * np.pi, 48, endpoint=False)
    directions = np.stack([np.cos(angles), np.sin(angles)], axis=1)
    return np.asarray(points[(directions @ points.T).argmax(axis=1)] + 0.17 * directions)


def _arrange(edges: Array, widths: Array, length: float) -> tuple[Array, tuple[float, float]]:
    """Lay out each connected part alone, and set the parts in rows, the tallest first."""
    graph = sparse.csr_array((np.ones(len(edges)), tuple(edges.T)), shape=(len(widths),) * 2)
    n_parts, part_of = csgraph.connected_components(graph, directed=False)
    places, parts = np.zeros((len(widths), 2)), []
    for nodes in (np.flatnonzero(part_of == part) for part in range(n_parts)):
        hops = csgraph.shortest_path(graph[nodes][:, nodes], directed=False, unweighted=True)
        points = _separate(_least_stress(hops) * length, widths[nodes])
        halves = np.stack([widths[nodes], np.full(len(nodes), _LABEL_HEIGHT)], axis=1) / 2
        places[nodes] = points - (points - halves).min(axis=0)
        parts.append((nodes, (places[nodes] + halves).max(axis=0) + _GAP))
    sizes = np.array([size for _, size in parts])
    page = max(sizes[:, 0].max(), 1.25 * np.sqrt(sizes.prod(axis=1).sum()))
    x = y = row_height = right = 0.0
    for nodes, (width, height) in sorted(parts, key=lambda part: -part[1][1]):
        if x + width > page + 1e-9:
            x, y, row_height = 0.0, y + row_height, 0.0
        places[nodes] += x + _GAP, y + _GAP
        x, row_height = x + width, max(row_height, height)
        right = max(right, x)
    return places, (right + _GAP, y + row_height + _GAP)


def _least_stress(hops: Array) -> Array:
    """Place nodes so that distances match hops: classical scaling, then stress majorisation."""
    n, squares = len(hops), hops**2
    centred = squares - squares.mean(axis=0) - squares.mean(axis=1)[:, None] + squares.mean()
    values, vectors = np.linalg.eigh(-centred / 2)
    start = (vectors * np.sqrt(np.abs(values)))[:, [-1, -min(2, n)]]
    points = start + np.random.default_rng(0).normal(0, 0.05, (n, 2))
    weights = np.divide(1, squares, out=np.zeros((n, n)), where=hops > 0)
    solver = np.linalg.inv(np.diag(weights.sum(axis=1)) - weights + 1 / n)
    for _ in range(20 + min(130, 40_000 // n)):
        distances = np.hypot(*(axis[:, None] - axis for axis in points.T))
        pulls = weights * hops / np.maximum(distances, 1e-9)
        points = solver @ (pulls.sum(axis=1)[:, None] * points - pulls @ points)
    points -= points.mean(axis=0)
    return np.asarray(points @ np.linalg.svd(points, full_matrices=n < 2)[2].T)


def _separate(points: Array, widths: Array) -> Array:
    """Push overlapping labels apart, and spread the whole a little for as long as any remain."""
    i, j = np.triu_indices(len(points), 1)
    needed = np.stack([(widths[i] + widths[j]) / 2 + 0.1, np.full(len(i), _LABEL_HEIGHT + 0.1)], 1)
    for _ in range(40):
        near = np.flatnonzero((np.abs(points[i] - points[j]) < needed + 0.4).all(axis=1))
        a, b, room = i[near], j[near], needed[near]
        for step in range(15):
            offsets = points[a] - points[b]
            overlap = np.maximum(1 - np.abs(offsets / room).max(axis=1, initial=0), 0)
            if overlap.max(initial=0) < 0.05:
                if step == 0:
                    return points
                break
            push = offsets / np.hypot(*offsets.T)[:, None].clip(1e-9) * (0.15 * overlap[:, None])
            np.add.at(points, a, push)
            np.add.at(points, b, -push)
        else:
            points *= 1.03
    return points
