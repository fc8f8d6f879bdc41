"""The same pictures, in characters."""

from dataclasses import dataclass
from functools import partial
from itertools import groupby, pairwise

import numpy as np

from semtools.arrays import Array
from semtools.plots.palette import PLAIN, Key, Style, printable
from semtools.plots.placement import place
from semtools.plots.scenes import Dendrogram, HeatMap, Map
from semtools.runtime.progress import counted, note

_MOST_NAMED = 1000
_SUPPORT_WIDTH = 4
_SHADES = " ░▒▓█"
# By whether a line leaves the cell to the left (1), to the right (2), up (4) and down (8).
_JOINTS = " ───│╯╰┴│╮╭┬│┤├┼"


def width_of(text: str) -> int:
    from rich.cells import cell_len

    return cell_len(text)


@dataclass(frozen=True)
class Screen:
    width: int
    height: int
    has_colour: bool

    def paint(self, text: str, style: Style | None) -> str:
        if not self.has_colour or style in (None, PLAIN):
            return text
        assert style
        # In the 256-colour cube, lifted enough to show on a dark ground as on a light one.
        red, green, blue = (max(1, round((channel - 15) / 45)) for channel in style.channels)
        return f"\x1b[38;5;{16 + 36 * red + 6 * green + blue}m{text}\x1b[0m"

    def legend(self, key: Key) -> list[str]:
        lines, used = [], self.width
        for style, name in key.legend.items():
            entry = f"{style.sign} {name}"
            if used + 3 + width_of(entry) > self.width:
                lines.append("")
                used = 0
            lines[-1] += ("   " if used else " ") + self.paint(entry, style)
            used += 3 + width_of(entry)
        return lines


def map_lines(scene: Map, screen: Screen) -> list[str]:
    """A name stands at its point, or as near as there is room."""
    legend, width = screen.legend(scene.key), screen.width - 4
    height = max(screen.height - len(legend) - 5, 8)
    if scene.is_named:
        height = min(height, 8 + len(scene.names))
    spans = np.ptp(scene.points, axis=0)
    is_flat = spans <= 1e-6 * spans.max()
    shares = np.where(is_flat, 0.5, (scene.points - scene.points.min(axis=0)) / (spans + is_flat))
    cells = np.round([0, height - 1] + shares * [width - 1, 1 - height])
    grid: list[list[tuple[str, Style | None]]] = [[(" ", None)] * width for _ in range(height)]
    for style, visits in scene.paths:
        for start, stop in pairwise(cells[visits]):
            steps = int((np.abs(stop - start) / [2, 1]).max()) + 1
            for x, y in np.linspace(start, stop, steps).round().astype(int):
                grid[y][x] = ("·", style)
    labels = _labels(scene, width) if scene.is_named else []
    sizes = np.array([[width_of(label) + 2, 1] for label in labels]).reshape(-1, 2)
    rounds = [partial(_nudges, distance) for distance in range(height // 2)]
    frame = np.array([-1, 0, width + 1, height])
    anchors = cells[: len(labels)].copy()
    anchors[:, 0] = np.clip(anchors[:, 0] - sizes[:, 0] // 2, -1, width + 1 - sizes[:, 0])
    corners, rings = place(anchors, sizes, frame, np.empty((0, 4)), rounds)
    unnamed = [*np.flatnonzero(rings < 0), *range(len(labels), len(cells))]
    for point in unnamed:
        style = scene.key.styles[point]
        grid[int(cells[point, 1])][int(cells[point, 0])] = (style.sign or "•", style)
    for label in np.flatnonzero(rings >= 0):
        (x, y), length = corners[label].astype(int), sizes[label, 0]
        style, gap = scene.key.styles[label], (" ", None)
        run = [gap, (labels[label], style), *[("", style)] * (length - 3), gap]
        grid[y][max(x, 0) : x + length] = run[int(x < 0) : width - x]
    if unnamed and scene.is_named:
        note(f"no room to name {counted(len(unnamed), 'point')}; write a picture with -o map.png")
    body = [f"│ {painted(row, screen)} │" for row in grid]
    return [f"╭{'─' * (width + 2)}╮", *body, f"╰{'─' * (width + 2)}╯", *legend]


def _labels(scene: Map, width: int) -> list[str]:
    """Before each name, its class's sign, or the step at which each path first reaches it."""
    marks = [style.sign * (not scene.paths) for style in scene.key.styles[:_MOST_NAMED]]
    for style, visits in scene.paths:
        for point, step in zip(*np.unique(visits, return_index=True), strict=True):
            if point < len(marks):
                marks[point] += f"{style.sign * (len(scene.paths) > 1)}{step + 1}"
    names = (printable(name, width // 3) or "•" for name in scene.names)
    return [f"{mark} {name}" if mark else name for mark, name in zip(marks, names, strict=False)]


def _nudges(distance: int, size: Array) -> Array:
    """Offsets about this many lines away, nearest first. A line is as tall as two letters."""
    x, y = np.mgrid[-2 * distance - 1 : 2 * distance + 2, -distance : distance + 1].reshape(2, -1)
    lengths = np.hypot(x / 2, y)
    order = np.argsort(lengths, kind="stable")
    return np.stack([x, y], axis=1)[order[np.floor(lengths[order]) == distance]]


def painted(cells: list[tuple[str, Style | None]], screen: Screen) -> str:
    runs = groupby(cells, lambda cell: cell[1])
    return "".join(screen.paint("".join(text for text, _ in run), style) for style, run in runs)


def _depths(scene: Dendrogram, heights: Array, width: int) -> Array:
    """Each node's distance from the leaves, in letters.

    Heights are squeezed until each branch has room for its support, if that can fit at all.
    """
    size, room = len(scene.names), max(min(width, 70), 10)
    squeezed = [(room * share, _SUPPORT_WIDTH) for share in (1, 0.75, 0.5, 0.25) if scene.support]
    for longest, least in [*squeezed, (room, 1)]:
        depths = np.round(heights / (heights.max() or 1) * longest).astype(int)
        for node, children in enumerate(scene.tree[:, :2].astype(int), size):
            gaps = np.where(children < size, 1, least)
            depths[node] = max(depths[node], (depths[children] + gaps).max())
        if depths[-1] <= width:
            break
    return depths


def dendrogram_lines(scene: Dendrogram, screen: Screen) -> list[str]:
    size, (lines, heights, _) = len(scene.names), scene.nodes()
    depths = _depths(scene, heights, screen.width - max(map(width_of, scene.names)) - 6)
    merges, lines = scene.tree[:, :2].astype(int), lines.astype(int)
    joints, columns = np.zeros((size, depths[-1] + 1), int), depths[-1] - depths
    for node, children in enumerate(merges, size):
        first, last = sorted(lines[children])
        joints[first:last, columns[node]] |= 8
        joints[first + 1 : last + 1, columns[node]] |= 4
        for child in children:
            joints[lines[child], columns[node] : columns[child]] |= 2
            joints[lines[child], columns[node] + 1 : columns[child] + 1] |= 1
    grid = [[_JOINTS[joint] for joint in row] for row in joints]
    for node, share in scene.support.items():
        digits, row = f"{100 * share:.0f}", grid[lines[node]]
        place = slice(max(columns[node] - len(digits), 0), columns[node])
        if row[place] == ["─"] * len(digits):
            row[place] = digits
    rows = zip(grid, scene.order(), strict=True)
    drawn = [f"{''.join(row)} {_signed(scene, leaf, screen)}" for row, leaf in rows]
    legend = [] if scene.key.is_evident_from(scene.names) else screen.legend(scene.key)
    return drawn + legend + (scene.caption if scene.support else [])


def _signed(scene: Dendrogram | HeatMap, row: int, screen: Screen) -> str:
    style = scene.key.styles[row]
    return screen.paint(f"{style.sign} " * bool(style.sign) + scene.names[row], style)


def heat_map_lines(scene: HeatMap, screen: Screen) -> list[str]:
    values = np.log1p(scene.values) if scene.is_logarithmic else scene.values.astype(np.float64)
    levels = np.minimum((values - values.min()) / (np.ptp(values) or 1) * 5, 4).astype(int)
    fits = 2 * len(scene.columns) + max(map(width_of, scene.names)) + 3 <= screen.width
    cell = 2 if fits else 1
    rows = [
        "".join(_SHADES[level] * cell for level in row) + " " + _signed(scene, number, screen)
        for number, row in enumerate(levels)
    ]
    heads = ["│".ljust(cell) * place + f"╭ {name}" for place, name in enumerate(scene.columns)]
    low, high = scene.values.min(), scene.values.max()
    scale = (
        f"{scene.unit}: {low:,.6g} [{_SHADES}] {high:,.6g}" + ", logarithmic" * scene.is_logarithmic
    )
    return heads * (scene.names != scene.columns) + [*rows, scale, *screen.legend(scene.key)]
