"""Dendrograms, lying on their side so that the names read across."""

from typing import Any

from semtools.plots.canvas import GREY, add_legend, name_rows, new_axes
from semtools.plots.scenes import Dendrogram

_INCHES_A_LINE = 0.18


def draw_dendrogram(scene: Dendrogram) -> Any:
    from matplotlib.collections import LineCollection

    size, order = len(scene.names), scene.order()
    lines, heights, styles = scene.nodes()
    axes = new_axes(5.5, max(size * _INCHES_A_LINE, min(size * 0.4, 3)))
    branches, colours = [], []
    for node, children in enumerate(scene.tree[:, :2].astype(int), size):
        for child in children:
            corner = (heights[node], lines[child])
            branches.append([(heights[child], lines[child]), corner, (heights[node], lines[node])])
            colours.append(style.colour if (style := styles[child]) else GREY)
    axes.add_collection(LineCollection(branches, colors=colours, lw=1.2, capstyle="projecting"))
    for style in scene.key.legend:
        mine = [lines[leaf] for leaf in order if styles[leaf] == style]
        axes.scatter([0] * len(mine), mine, 20, style.colour, marker=style.marker, lw=0, zorder=3)
    top = heights.max() or 1
    axes.set(xlim=(top * 1.02, -top * 0.01), ylim=(size - 0.3, -0.7))
    axes.set_xlabel(f"distance ({scene.linkage} linkage)")
    axes.spines[["left", "top", "right"]].set_visible(False)
    inks = [scene.key.styles[leaf].ink for leaf in order]
    name_rows(axes, [scene.names[leaf] for leaf in order], inks, is_right=True)
    widest = max(text.get_window_extent().width for text in axes.texts) / axes.figure.dpi
    add_legend(axes, scene.key, widest + 0.3)
    return axes
