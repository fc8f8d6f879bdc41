"""The kinds of picture. To add one, give it an entry in KINDS or in REPORT_KINDS."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from semtools.plots import composition, reports, terminal, terminal_reports
from semtools.plots.bars import draw_bars
from semtools.plots.canvas import Frame
from semtools.plots.dendrograms import draw_dendrogram
from semtools.plots.heat_maps import draw_heat_map
from semtools.plots.maps import draw_map
from semtools.plots.rolling import draw_rolling


@dataclass(frozen=True)
class Kind:
    # Makes a scene, which `draw` gives to matplotlib and `write` to a terminal.
    compose: Callable[..., Any]
    draw: Callable[[Any, Frame], Any]
    write: Callable[[Any, terminal.Screen], list[str]]
    # A table of up to `whole` rows is shown whole; of a longer one, `part` rows.
    whole: int = 0
    part: int = 0
    # The most rows that can be asked for.
    most: float = math.inf


KINDS = {
    "map": Kind(composition.compose_map, draw_map, terminal.map_lines, 1000, 200),
    "dendrogram": Kind(
        composition.compose_dendrogram, draw_dendrogram, terminal.dendrogram_lines, 500, 80, 1500
    ),
    "heatmap": Kind(
        composition.compose_heat_map, draw_heat_map, terminal.heat_map_lines, 120, 50, 250
    ),
}
# A report's columns say which of these it gets.
REPORT_KINDS = {
    "bars": Kind(reports.compose_bars, draw_bars, terminal_reports.bar_lines),
    "rolling": Kind(reports.compose_rolling, draw_rolling, terminal_reports.rolling_lines),
}
