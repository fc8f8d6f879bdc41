"""Rolling attribution: who wrote which part of a text."""

from typing import Any

import numpy as np

from semtools.plots.canvas import Frame, add_legend, widest, wrapped
from semtools.plots.page import FONT_SIZE
from semtools.plots.palette import PLAIN
from semtools.plots.scenes import Rolling, Track

# A track's probabilities run from 0 to 1. Its band of verdicts and its name stand above them.
_BAND, _NAME, _TRACK = (1.07, 1.23), 1.3, 1.7


def draw_rolling(scene: Rolling, frame: Frame) -> Any:
    from matplotlib.ticker import MaxNLocator, StrMethodFormatter

    count = len(scene.tracks)
    frame.require_lines(0, 8 * count)
    axes = frame.axes(8, (2.8 if count == 1 else 1.9) * count)
    floors = -_TRACK * np.arange(count)
    end = max(track.edges[-1] for track in scene.tracks)
    axes.set(xlim=(0, end), ylim=(floors[-1] - 0.04, _NAME + 0.12))
    for track, floor in zip(scene.tracks, floors, strict=True):
        _draw_track(axes, scene, track, floor, frame)
    axes.set_yticks((floors[:, None] + [0, 0.5, 1]).ravel(), ["0", "0.5", "1"] * count)
    inches = axes.figure.get_figwidth() / frame.scale
    axes.xaxis.set_major_locator(MaxNLocator(max(int(inches * 1.1), 2), steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    axes.set(xlabel=wrapped(scene.caption, inches), ylabel="probability")
    axes.tick_params(labelsize=frame.points(FONT_SIZE - 1))
    axes.tick_params("y", length=0)
    axes.grid(axis="y", color="#e5e7eb", lw=0.6)
    axes.set_axisbelow(True)
    axes.spines[["left", "top", "right"]].set_visible(False)
    add_legend(axes, scene.key, frame)
    return axes


def _draw_track(axes: Any, scene: Rolling, track: Track, floor: float, frame: Frame) -> None:
    axes.text(0, floor + _NAME, track.name, color=PLAIN.ink, weight="bold")
    for style, curve in track.curves.items():
        x = np.r_[track.edges[0], track.middles, track.edges[-1]]
        y = floor + np.pad(curve, 1, "edge")
        axes.fill_between(x, floor, y, color=style.colour, alpha=0.15, lw=0)
        axes.plot(x, y, color=style.colour, lw=frame.points(1.3))
    runs, (low, high) = track.runs(), floor + np.array(_BAND)
    stretches = [(start, stop - start) for _, start, stop in runs]
    axes.broken_barh(stretches, (low, high - low), fc=[style.colour for style, _, _ in runs], lw=0)
    inches_a_word = axes.figure.get_figwidth() / axes.get_xlim()[1]
    for style, start, stop in runs:
        room = (stop - start) * inches_a_word - 0.06 * frame.scale
        if room > 0:
            name, middle = scene.key.legend[style], ((start + stop) / 2, (low + high) / 2)
            ink = "white" if np.dot(style.channels, [0.3, 0.6, 0.1]) < 150 else "black"
            text = axes.text(*middle, name, color=ink, ha="center", va="center_baseline")
            if widest([text]) > room:
                text.remove()
