"""Dendrograms, lying on their side so that the names read across."""

from typing import Any

import numpy as np

from semtools.plots.canvas import GREY, Frame, add_legend, name_rows, widest, wrapped
from semtools.plots.page import FONT_SIZE
from semtools.plots.palette import UNLABELLED
from semtools.plots.scenes import Dendrogram

_INCHES_A_LINE = 0.18
_MAJORITY = 0.5
_INCHES_A_NUMBER = 0.21


def draw_dendrogram(scene: Dendrogram, frame: Frame) -> Any:
    from matplotlib.collections import LineCollection

    size, order = len(scene.names), scene.order()
    lines, heights, styles = scene.nodes()
    frame.require_lines(0, size)
    axes = frame.axes(5.5, max(size * _INCHES_A_LINE, min(size * 0.4, 3)))
    branches, colours, dashes = [], [], []
    for node, children in enumerate(scene.tree[:, :2].astype(int), size):
        for child in children:
            corner = (heights[node], lines[child])
            branches.append([(heights[child], lines[child]), corner, (heights[node], lines[node])])
            colours.append(style.colour if (style := styles[child]) else GREY)
            dashes.append((0, (0.5, 2.5)) if scene.support.get(child, 1) < _MAJORITY else "-")
    axes.add_collection(
        LineCollection(
            branches, colors=colours, linestyles=dashes, lw=frame.points(1.2), capstyle="projecting"
        )
    )
    for style in scene.key.legend:
        mine = [lines[leaf] for leaf in order if styles[leaf] == style]
        area = (70 if style == UNLABELLED else 20) * frame.scale**2
        axes.scatter([0] * len(mine), mine, area, style.colour, marker=style.marker, lw=0, zorder=3)
    top = heights.max() or 1
    axes.set(xlim=(top * 1.02, -top * 0.01), ylim=(size - 0.3, -0.7))
    inches = axes.figure.get_figwidth() / frame.scale
    axes.set_xlabel("\n".join(wrapped(line, inches) for line in scene.caption))
    axes.spines[["left", "top", "right"]].set_visible(False)
    _write_support(axes, scene, frame)
    inks = [scene.key.styles[leaf].ink for leaf in order]
    name_rows(axes, [scene.names[leaf] for leaf in order], inks, is_right=True)
    if not scene.key.is_evident_from(scene.names):
        add_legend(axes, scene.key, frame, widest(axes.texts[-size:]) + 0.3 * frame.scale)
    return axes


def _write_support(axes: Any, scene: Dendrogram, frame: Frame) -> None:
    """On the branch that leads to the group, or inside its fork if the branch is too short.

    Of two numbers that would overlap, the higher is written.
    """
    lines, heights, _ = scene.nodes()
    above = np.zeros(len(heights))
    above[scene.tree[:, :2].astype(int)] = scene.tree[:, 2:3]
    inches = (above - heights) / np.ptp(axes.get_xlim()) * axes.figure.get_figwidth()
    taken: list[Any] = []
    for node, share in sorted(scene.support.items(), key=lambda item: (-item[1], -item[0])):
        has_room = inches[node] >= _INCHES_A_NUMBER * frame.scale
        number = axes.annotate(
            f"{100 * share:.0f}",
            (heights[node], lines[node]),
            np.multiply((-1.5, 2) if has_room else (1.5, -2.3), frame.scale),
            textcoords="offset points",
            color=GREY,
            size=frame.points(FONT_SIZE - 2.5),
            ha="right" if has_room else "left",
        )
        number.set_in_layout(False)
        box = number.get_window_extent()
        if box.count_overlaps(taken):
            number.remove()
        else:
            taken.append(box)
