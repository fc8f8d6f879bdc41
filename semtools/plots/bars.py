"""Bar charts of ranked words, a panel for each label."""

from typing import Any

import numpy as np

from semtools.errors import SemError
from semtools.plots.canvas import GREY, TOO_SMALL, Frame, widest, wrapped
from semtools.plots.page import FONT_SIZE
from semtools.plots.palette import PLAIN
from semtools.plots.scenes import Bars

# In inches, at the usual letter size.
_LINE, _BAR, _SHORTEST_BAR, _GAP, _PADDING = 0.18, 1.5, 0.45, 0.2, 0.05
# A panel's title and the space under its last bar.
_LINES_AROUND = 2.2


def draw_bars(scene: Bars, frame: Frame) -> Any:
    """Across, the unit is an inch; down, a line. Each bar has its number, so there are no ticks."""
    from matplotlib.collections import PolyCollection

    axes, panels = frame.axes(1, 1), scene.panels
    across = {"va": "center_baseline", "color": PLAIN.ink}
    small = {"va": "center_baseline", "color": GREY, "size": frame.points(FONT_SIZE - 1.5)}
    names = [[axes.text(0, 0, name, ha="right", **across) for name in p.names] for p in panels]
    numbers = [[axes.text(0, 0, number, **small) for number in p.numbers] for p in panels]
    titles = [axes.text(0, 0, p.title, color=p.style.ink, weight="bold") for p in panels]
    padding, gap = _PADDING * frame.scale, _GAP * frame.scale
    before, after = (max(map(widest, texts)) + padding for texts in (names, numbers))
    around = before + after + gap
    usual = max(around + _BAR * frame.scale * (3 if len(panels) == 1 else 1), widest(titles) + gap)
    least = max(around + _SHORTEST_BAR * frame.scale, widest(titles) + gap)
    lines = max(map(len, names)) + _LINES_AROUND
    columns = _columns(len(panels), lines, usual, least, frame)
    rows, cell = -(-len(panels) // columns), (frame.width + gap) / columns if frame.width else usual
    frame.require_lines(0, rows * lines)
    width = columns * cell - gap
    axes.figure.set_size_inches(width, frame.height or rows * lines * _LINE * frame.scale)
    axes.set(xlim=(0, width), ylim=(rows * lines - 2, -2), xticks=[], yticks=[])
    axes.spines[:].set_visible(False)
    axes.set_xlabel(wrapped(scene.caption, width / frame.scale), labelpad=0)
    for number, panel in enumerate(panels):
        left, top = number % columns * cell + before, number // columns * lines
        zero, ends = (left + (cell - around) * share for share in panel.shares())
        room = cell - before - gap
        titles[number].set_position((left - max(widest([titles[number]]) - room, 0), top - 0.85))
        boxes = []
        for line, end in enumerate(ends):
            y = top + line
            names[number][line].set_position((left - padding, y))
            numbers[number][line].set_position((max(end, zero) + padding, y))
            boxes.append([(zero, y - 0.38), (end, y - 0.38), (end, y + 0.38), (zero, y + 0.38)])
        axes.add_collection(
            PolyCollection(list(np.array(boxes)), fc=panel.style.colour, lw=0), autolim=False
        )
    return axes


def _columns(panels: int, lines: float, usual: float, least: float, frame: Frame) -> int:
    """As many as make the chart about as wide as high, in rows that are evenly filled."""
    height = lines * _LINE * frame.scale
    if not frame.width:
        columns = panels if panels <= 4 else np.ceil(np.sqrt(panels * height / usual))
    elif frame.width < least:
        raise SemError(TOO_SMALL)
    elif frame.height:
        columns = min(np.ceil(panels / max(frame.height // height, 1)), frame.width // least)
    else:
        columns = max(frame.width // ((usual + least) / 2), 1)
    return int(np.ceil(panels / np.ceil(panels / columns)))
