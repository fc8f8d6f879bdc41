"""Maps of labelled points, and of texts' paths among them."""

from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np

from semtools.arrays import Array
from semtools.plots.canvas import Frame, add_legend, wrapped
from semtools.plots.page import DPI, FONT_SIZE
from semtools.plots.palette import Style
from semtools.plots.placement import Offers, place
from semtools.plots.projection import TSNE_CAPTION
from semtools.plots.scenes import Map
from semtools.runtime.progress import counted, note

_MOST_NAMED = 1500
# In pixels.
_MARK, _PADDING, _RING = 5.5, np.array([5, 1.5]), 14
_RINGS = 40
# So that the marks look equally large, but for the star, which is to stand out.
_MARKER_AREAS = {"s": 0.75, "D": 0.75, "o": 1, "*": 4}
_SIDES = np.array([[1, 0], [-1, 0], [0, 1], [0, -1], [1, 1], [-1, 1], [1, -1], [-1, -1]])
_SLIDES = np.array([[1, 0.4], [1, -0.4], [-1, 0.4], [-1, -0.4], [0.5, 1], [-0.5, 1], [0.5, -1]])


def draw_map(scene: Map, frame: Frame) -> Any:
    named = min(len(scene.names), _MOST_NAMED) * scene.is_named
    axes = _framed(scene, named, frame)
    for style, visits in scene.paths:
        _draw_path(axes, style, scene.points[visits], frame.scale)
    styles = np.array([hash(style) for style in scene.key.styles])
    area = (30 if len(styles) <= 2000 else 6) * frame.scale**2
    for style in dict.fromkeys(scene.key.styles):
        x, y = scene.points[styles == hash(style)].T
        size = area * _MARKER_AREAS.get(style.marker, 1.2)
        axes.scatter(
            x, y, size, style.colour, marker=style.marker, ec="white", lw=area / 75, zorder=3
        )
    unnamed = _name_points(axes, scene, named, frame.scale) if named else len(scene.names)
    if named and unnamed:
        way_out = "show fewer with --max-words or --vocab, or change --size or --font-size"
        note(f"no room to name {counted(unnamed, 'point')}; {way_out}")
    if scene.paths or not named or not scene.key.is_evident_from(scene.names):
        add_legend(axes, scene.key, frame)
    return axes


def _framed(scene: Map, named: int, frame: Frame) -> Any:
    """An inch is as far across as up, and the area grows with the letters to be placed."""
    lengths = [len(name) + 2 for name in scene.names[:named]]
    area = max(24 if named and named < 30 else 44, sum(lengths) * 0.06)
    low, high = scene.points.min(axis=0), scene.points.max(axis=0)
    spans = np.maximum(high - low, (high - low).max() / 1000) if (high > low).any() else np.ones(2)
    shape = float(np.clip(spans[0] / spans[1], 0.8, 2))
    inner, margins = np.sqrt([area * shape, area / shape]), np.array([1.2, 0.7])
    size = inner + margins
    size[0] = max(size[0], max(lengths, default=0) * 0.15)
    if frame.width:
        size = np.array([frame.width, frame.height or frame.width / shape]) / frame.scale
        inner = np.maximum(size - margins, 0.75 * size)
    reach = size * (spans / inner).max() / 2
    axes, middle = frame.axes(*size), (low + high) / 2
    axes.set(xlim=middle[0] + [-reach[0], reach[0]], ylim=middle[1] + [-reach[1], reach[1]])
    axes.set(xlabel=wrapped(scene.axes[0], size[0]), ylabel=wrapped(scene.axes[1], size[1]))
    if not scene.axes[1]:
        axes.set(yticks=[])
    if scene.axes[0] == TSNE_CAPTION:
        axes.set(xticks=[])
    axes.tick_params(labelsize=frame.points(FONT_SIZE - 1))
    return axes


def _draw_path(axes: Any, style: Style, points: Array, scale: float) -> None:
    from matplotlib.patches import FancyArrowPatch

    for start, stop in pairwise(points):
        if (start != stop).any():
            arrow = FancyArrowPatch(
                start,
                stop,
                arrowstyle="-|>",
                # Bent, so that a step there and a step back are two lines.
                connectionstyle="arc3,rad=0.08",
                mutation_scale=11 * scale,
                shrinkA=3 * scale,
                shrinkB=3 * scale,
                color=style.colour,
                alpha=0.55,
                lw=scale,
            )
            axes.add_artist(arrow)
    axes.scatter(
        *points[0], 150 * scale**2, facecolor="none", ec=style.colour, lw=1.8 * scale, zorder=3
    )


def _name_points(axes: Any, scene: Map, count: int, scale: float) -> int:
    """Names the first `count` points where there is room, and returns how many have no name."""
    from matplotlib.collections import LineCollection
    from matplotlib.transforms import Affine2D

    inks = [style.ink for style in scene.key.styles[:count]]
    backing = {"boxstyle": "round,pad=0.08", "fc": "white", "lw": 0, "alpha": 0.7}
    texts = [
        axes.text(0, 0, name, color=ink, ha="center", va="center", zorder=4)
        for name, ink in zip(scene.names, inks, strict=False)
    ]
    # Labels are placed in the pixels of the usual letter size, which the constants assume.
    to_pixels = axes.transData + Affine2D().scale(1 / scale)
    sizes = np.array([text.get_window_extent().size for text in texts]) / scale + _PADDING
    anchors = to_pixels.transform(scene.points[:count])
    radii = np.full((count, 1), _MARK)
    radii[[visits[0] for _, visits in scene.paths if visits[0] < count]] = DPI / 11
    marks = np.hstack([anchors - radii, anchors + radii])
    rounds: list[Offers] = [_beside]
    rounds += [partial(_around, _RING * ring * (1 + ring / 30)) for ring in range(1, _RINGS)]
    corners, rings = place(anchors, sizes, axes.bbox.padded(-3).extents / scale, marks, rounds, 9)
    to_data = to_pixels.inverted().transform
    for text, centre, ring in zip(texts, to_data(corners + sizes / 2), rings, strict=True):
        if ring < 0:
            text.remove()
            continue
        text.set_position(centre)
        if scene.paths or rings.max() > 1:
            text.set_bbox(backing)
    far = np.flatnonzero(rings > 0)
    tips = np.clip(anchors[far], corners[far] + 1, corners[far] + sizes[far] - 1)
    leaders = np.stack([scene.points[far], to_data(tips)], axis=1)
    colours = [inks[label] for label in far]
    axes.add_collection(LineCollection(list(leaders), colors=colours, lw=0.5, alpha=0.5), False)
    return len(scene.names) - int(np.count_nonzero(rings >= 0))


def _beside(size: Array) -> Array:
    return np.vstack([_SIDES[:4], _SLIDES, _SIDES[4:]]) * (size / 2 + _MARK + 0.1) - size / 2


def _around(radius: float, size: Array) -> Array:
    """Boxes whose edge is this far away, level ones first."""
    angles = np.arange(32) * np.pi / 16
    angles = angles[np.argsort(np.abs(np.sin(angles)).round(6), kind="stable")]
    ways = np.stack([np.cos(angles), np.sin(angles)], axis=1)
    return ways * (radius + _MARK) + np.clip(ways * 1.5, -1, 1) * size / 2 - size / 2
