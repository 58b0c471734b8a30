"""The network figure. It is laid out in inches, so the page grows and the type never shrinks."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.colors import to_rgba
from matplotlib.figure import Figure as Canvas
from matplotlib.patches import FancyArrowPatch, PathPatch, Polygon
from matplotlib.path import Path
from matplotlib.text import Text as Label

from ...core.arrays import Array
from ...core.figures import Network
from ...core.report import Text
from ..display import level_texts
from .layout import Layout, arrange
from .looks import COLOURS, GREY, HATCHES
from .paper import TALLEST, Paper

_PADDING = 0.12  # Inches, of a name's pill
_BADGE_DISTANCE = 0.55  # From a group's number to its members, in edges


def draw_network(figure: Network, canvas: Canvas, paper: Paper) -> Text | None:
    """Draw the groups as numbered shapes, then the edges, then the names."""
    figure, layout, cropped = _fitted(figure, paper)
    canvas.set_layout_engine("none")
    canvas.set_size_inches(layout.width, layout.height)
    axes = canvas.add_axes((0, 0, 1, 1), xlim=(0, layout.width), ylim=(layout.height, 0))
    axes.set_axis_off()
    places = layout.places[: len(figure.names)]
    badges = layout.places[len(figure.names) :]

    pill = {"boxstyle": "round,pad=0.25", "facecolor": "white", "edgecolor": GREY, "linewidth": 0.5}

    def draw_names(**more: Any) -> list[Label]:
        return [
            axes.text(x, y, name, ha="center", va="center", size=paper.size, bbox=pill, **more)
            for (x, y), name in zip(places, _names(figure, paper), strict=True)
        ]

    draw_names(zorder=5)
    _draw_groups(axes, figure, places, badges, paper)
    if figure.directed:
        _draw_arrows(axes, figure, draw_names(alpha=0))
    else:
        _draw_lines(axes, figure, places)
    if figure.label_edges:
        patch = {"facecolor": "white", "edgecolor": "none", "pad": 1}
        middles = places[figure.edges].mean(axis=1)
        for (x, y), text in zip(middles, level_texts(figure.weights), strict=True):
            axes.text(x, y, text, ha="center", va="center", size=7, color=COLOURS[1], bbox=patch)
    return cropped


def _names(figure: Network, paper: Paper) -> list[str]:
    return paper.shortened(figure.names, 28)


def _pill_widths(names: list[str], paper: Paper) -> Array:
    return np.array([paper.room_for([name]) + _PADDING for name in names])


def _laid_out(figure: Network, paper: Paper, *, is_tight: bool = False) -> Layout:
    """Place the nodes; and after them each group's number, as a node that its members hold."""
    names = [*_names(figure, paper), *figure.group_names]
    widths = _pill_widths(names, paper)
    edge_length = 0.42 + 0.45 * widths[: len(figure.names)].mean()
    if is_tight:
        edge_length *= 0.75
    if figure.label_edges or figure.directed:
        edge_length += 0.35
    lengths = dict.fromkeys(map(tuple, np.sort(figure.edges).tolist()), edge_length)
    for badge, group in enumerate(figure.groups, len(figure.names)):
        for member in group:
            clear = (widths[member] + widths[badge]) / 2 + _PADDING
            lengths[member, badge] = clear if len(group) == 2 else _BADGE_DISTANCE * edge_length
        if len(group) == 2:  # Its number lies on its one line.
            lengths[min(group), max(group)] = sum(lengths[member, badge] for member in group)
    edges = np.array(list(lengths))
    return arrange(edges, np.array(list(lengths.values())), widths, paper.width)


def _fitted(figure: Network, paper: Paper) -> tuple[Network, Layout, Text | None]:
    """To fit a page, shorten the edges; and then drop the last groups or arrows."""
    layout = _laid_out(figure, paper)
    if paper.width is None or layout.height <= TALLEST:
        return figure, layout, None
    n_all = len(figure.edges) if figure.directed else len(figure.groups)
    n_kept = n_all
    layout = _laid_out(figure, paper, is_tight=True)
    while layout.height > TALLEST and n_kept > 1:
        n_kept = max(1, int(n_kept * np.clip(TALLEST / layout.height, 0.5, 0.9)))
        figure = _leading(figure, n_kept)
        layout = _laid_out(figure, paper, is_tight=True)
    things = Text("arrows", "条连线") if figure.directed else Text("piles", "个组合")
    cropped = Text(
        f"Only the first {n_kept} {things.en} fit a page at this width.",
        f"此宽度仅容纳前 {n_kept} {things.zh}。",
    )
    return figure, layout, cropped if n_kept < n_all else None


def _leading(figure: Network, n_kept: int) -> Network:
    groups = figure.groups[:n_kept]
    if figure.directed:
        is_kept = np.arange(len(figure.edges)) < n_kept
        nodes = np.unique(figure.edges[is_kept])
    else:
        nodes = np.unique(np.concatenate(groups))
        is_kept = np.asarray(np.isin(figure.edges, nodes).all(axis=1))
    return replace(
        figure,
        names=[figure.names[node] for node in nodes.tolist()],
        edges=nodes.searchsorted(figure.edges[is_kept]),
        weights=figure.weights[is_kept],
        groups=[tuple(nodes.searchsorted(group).tolist()) for group in groups],
        group_names=figure.group_names[:n_kept],
        doubtful=None if figure.doubtful is None else figure.doubtful[is_kept],
    )


def _draw_groups(axes: Axes, figure: Network, places: Array, badges: Array, paper: Paper) -> None:
    badge = {"boxstyle": "round,pad=0.22,rounding_size=0.6", "facecolor": "black", "linewidth": 0}
    widths = _pill_widths(_names(figure, paper), paper)
    for k, pattern in enumerate(_patterns(figure)):
        colour = COLOURS[k % len(COLOURS)]
        outline = _outline(np.vstack([places[list(figure.groups[k])], badges[k]]))
        hatch = HATCHES[pattern % len(HATCHES)][:3]
        fill = to_rgba(colour, 0.16)
        holes = _holes(outline, places, widths, figure.groups[k])
        shape = Path.make_compound_path(*map(_ring, [outline, *holes]))
        rim = Polygon(outline, fill=False, edgecolor=colour, linewidth=0.9)
        inside = PathPatch(shape, fc=fill, ec=to_rgba(colour, 0.3), lw=0, hatch=hatch)
        axes.add_patch(inside)
        axes.add_patch(rim)
        if holes:
            hole_rims = PathPatch(shape, fill=False, edgecolor=colour, linewidth=0.9)
            for patch in inside, axes.add_patch(hole_rims):
                patch.set_clip_path(rim)
        x, y = badges[k]
        name = figure.group_names[k]
        axes.text(x, y, name, ha="center", va="center", size=paper.size, color="white", bbox=badge)


def _ring(points: Array) -> Path:
    return Path(np.vstack([points, points[0]]), closed=True)


def _holes(outline: Array, places: Array, widths: Array, members: Sequence[int]) -> list[Array]:
    """Outline each name that lies within a group but is none of its own, wound the other way."""
    is_inside = _ring(outline).contains_points(places)
    is_inside[list(members)] = False
    holes = []
    for place, width in zip(places[is_inside], widths[is_inside], strict=True):
        reach = np.array([max(width / 2 - _PADDING, 0), 0])
        holes.append(_outline(np.array([place - reach, place + reach]))[::-1])
    return holes


def _patterns(figure: Network) -> list[int]:
    """Give each group the plainest pattern that no group with a member of its own has yet."""
    at_node: list[set[int]] = [set() for _ in figure.names]
    patterns = []
    for group in figure.groups:
        taken = {pattern for member in group for pattern in at_node[member]}
        patterns.append(next(pattern for pattern in count() if pattern not in taken))
        for member in group:
            at_node[member].add(patterns[-1])
    return patterns


def _outline(points: Array) -> Array:
    """Give the hull of the points, with a rounded margin."""
    angles = np.linspace(0, 2 * np.pi, 48, endpoint=False)
    directions = np.stack([np.cos(angles), np.sin(angles)], axis=1)
    return points[(directions @ points.T).argmax(axis=1)] + 0.17 * directions


def _thickness(figure: Network) -> Array:
    if figure.label_edges:
        return np.full(len(figure.weights), 1.2)
    shares = figure.weights / max(figure.weights.max(initial=0), 1e-300)
    return 0.3 + 2 * (shares if figure.directed else np.sqrt(shares))


def _draw_lines(axes: Axes, figure: Network, places: Array) -> None:
    doubtful = np.zeros(len(figure.edges), bool) if figure.doubtful is None else figure.doubtful
    thickness = _thickness(figure)
    for chosen, style in (~doubtful, "solid"), (doubtful, "dashed"):
        segments = list(places[figure.edges[chosen]])
        lines = LineCollection(segments, colors=GREY, lw=thickness[chosen], linestyle=style)
        axes.add_collection(lines)


def _draw_arrows(axes: Axes, figure: Network, labels: list[Label]) -> None:
    """Draw from the rim of one name to the rim of the other; one line for arrows both ways."""
    arrows = dict(zip(map(tuple, figure.edges.tolist()), _thickness(figure), strict=True))
    for (i, j), thickness in arrows.items():
        is_mutual = (j, i) in arrows
        if is_mutual and (arrows[j, i], j) > (thickness, i):
            continue
        arrow = FancyArrowPatch(
            posA=labels[i].get_position(),
            posB=labels[j].get_position(),
            patchA=labels[i].get_bbox_patch(),
            patchB=labels[j].get_bbox_patch(),
            arrowstyle="<|-|>" if is_mutual else "-|>",
            mutation_scale=7,
            linewidth=thickness,
            color=GREY,
            zorder=4,  # After blank copies of the names, whose rims are known once drawn
        )
        axes.add_patch(arrow)
