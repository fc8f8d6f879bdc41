"""Bar charts and rolling attribution, in characters."""

from itertools import zip_longest

import numpy as np

from semtools.arrays import Array
from semtools.plots.palette import printable
from semtools.plots.scenes import Bars, Panel, Rolling, Track
from semtools.plots.terminal import Screen, painted, width_of

_SHORTEST_BAR, _LONGEST_BAR, _GAP = 12, 50, 3
_LEVELS = " ▁▂▃▄▅▆▇█"
_MOST_RUNS_LISTED = 20


def _padded(text: str, width: int) -> str:
    return " " * (width - width_of(text)) + text


def bar_lines(scene: Bars, screen: Screen) -> list[str]:
    """Panels stand side by side where they fit."""
    before = max(width_of(name) for panel in scene.panels for name in panel.names)
    after = max(len(number) for panel in scene.panels for number in panel.numbers)
    around = before + after + 2 + _GAP
    across = min(max((screen.width + _GAP) // (around + _SHORTEST_BAR), 1), len(scene.panels))
    room = int(np.clip((screen.width + _GAP) // across - around, 4, _LONGEST_BAR))

    def lines_of(panel: Panel) -> list[str]:
        title = printable(panel.title, around + room - _GAP)
        lines = [screen.paint(title, panel.style) + " " * (around + room - width_of(title))]
        zero, ends = (np.round(room * share).astype(int) for share in panel.shares())
        for name, number, end in zip(panel.names, panel.numbers, ends, strict=True):
            bar = " " * min(zero, end) + screen.paint("▇" * abs(end - zero) or "▏", panel.style)
            rest = room - min(zero, end) - max(abs(end - zero), 1) + after + _GAP
            lines.append(f"{_padded(name, before)} {bar} {number:{rest}}")
        return lines if any(panel.title for panel in scene.panels) else lines[1:]

    lines = []
    for start in range(0, len(scene.panels), across):
        beside = map(lines_of, scene.panels[start : start + across])
        rows = zip_longest(*beside, fillvalue=" " * (around + room))
        lines += [*("".join(row).rstrip() for row in rows), ""]
    return [*lines, scene.caption]


def rolling_lines(scene: Rolling, screen: Screen) -> list[str]:
    """For each text: the verdicts, each class's probability, a ruler, and the stretches."""
    names = {
        style: f"{style.sign} {printable(name, screen.width // 4)}"
        for style, name in scene.key.legend.items()
    }
    before = max(map(width_of, names.values()))
    lines = []
    for track in scene.tracks:
        room, end = max(screen.width - before - 3, 10), track.edges[-1]
        shown = np.searchsorted(track.edges[1:-1], (np.arange(room) + 0.5) * end / room)
        band = painted([(track.winners[at].sign, track.winners[at]) for at in shown], screen)
        lines += [track.name, f"{' ' * before} │{band}│"]
        for style, curve in track.curves.items():
            name = names[style] + " " * (before - width_of(names[style]))
            levels = screen.paint(_levels(curve[shown]), style)
            lines.append(f"{screen.paint(name, style)} │{levels}│")
        lines += [f"{' ' * before} 0{end:>{room + 1},.0f}", *_stretches(track, scene), ""]
    return [*lines, scene.caption]


def _levels(probabilities: Array) -> str:
    return "".join(_LEVELS[round(8 * level)] for level in np.nan_to_num(probabilities))


def _stretches(track: Track, scene: Rolling) -> list[str]:
    runs, width = track.runs(), len(f"{track.edges[-1]:,.0f}")
    lines = [
        f"{start:>{width},.0f} to {stop:>{width},.0f}  {style.sign} {scene.key.legend[style]}"
        for style, start, stop in runs[:_MOST_RUNS_LISTED]
    ]
    more = len(runs) - len(lines)
    return [*lines, f"and {more:,} more stretches"] if more else lines
