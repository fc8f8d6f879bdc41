"""Heat maps of a table's cells."""

from typing import Any

import numpy as np

from semtools.plots.canvas import Frame, add_legend, name_rows
from semtools.plots.page import FONT_SIZE
from semtools.plots.palette import PLAIN
from semtools.plots.scenes import HeatMap

_MOST_COLUMNS_WITH_NUMBERS = 16
_MOST_ROWS_WITH_NUMBERS = 60


def draw_heat_map(scene: HeatMap, frame: Frame) -> Any:
    height, width = scene.values.shape
    has_numbers = width <= _MOST_COLUMNS_WITH_NUMBERS and height <= _MOST_ROWS_WITH_NUMBERS
    across, down = (0.55, 0.55 if height <= 8 else 0.3) if has_numbers else (0.18, 0.18)
    frame.require_lines(width, height)
    axes = frame.axes(width * across, height * down)
    inches = axes.figure.get_size_inches()
    across, down = inches / [width, height]
    colours, norm = _colouring(scene)
    edges = np.arange(width + 1) - 0.5, np.arange(height + 1) - 0.5
    mesh = axes.pcolormesh(*edges, scene.values, cmap=colours, norm=norm, ec="white", lw=0.3)
    axes.set(ylim=(height - 0.5, -0.5), xticks=[])
    axes.spines[:].set_visible(False)
    name_rows(axes, scene.names, [style.ink for style in scene.key.styles], is_right=False)
    is_square = scene.names == scene.columns
    for place, name in enumerate(scene.columns):
        ink = (scene.key.styles[place] if is_square else PLAIN).ink
        axes.text(
            place, height - 0.5 + 0.06 / down, name, color=ink, rotation=90, ha="center", va="top"
        )
    if has_numbers and across >= 0.35 * frame.scale:
        _write_numbers(axes, scene, mesh, frame.points(FONT_SIZE - 1))
    length = min(float(np.clip(inches[1], 1.5, 3)), frame.height or np.inf)
    bar = axes.figure.add_axes(
        np.array([inches[0] + 0.2, inches[1] - length, 0.15, length]) / np.tile(inches, 2)
    )
    ticks = _logarithmic_ticks(norm.vmax) if scene.is_logarithmic else None
    scale = axes.figure.colorbar(mesh, bar, label=scene.unit, ticks=ticks)
    scale.formatter = _formatter()
    scale.minorticks_off()
    scale.outline.set_visible(False)
    if not scene.key.is_evident_from(scene.names):
        add_legend(axes, scene.key, frame, 0.4 + 0.7 * frame.scale)
    return axes


def _formatter() -> Any:
    from matplotlib.ticker import FuncFormatter

    return FuncFormatter(lambda value, _: f"{value:,.10g}")


def _colouring(scene: HeatMap) -> tuple[str, Any]:
    from matplotlib.colors import Normalize, SymLogNorm

    low, high = float(scene.values.min()), float(scene.values.max())
    if scene.is_logarithmic:
        return "Blues", SymLogNorm(1, 0.3, vmin=0, vmax=high)
    if low < 0 < high:
        return "RdBu_r", Normalize(-max(high, -low), max(high, -low))
    return "Blues", Normalize(min(low, 0), max(high, 0) or int(low == 0))


def _logarithmic_ticks(highest: float) -> list[int]:
    return [0, *(10**power for power in range(int(np.log10(highest)) + 1))]


def _write_numbers(axes: Any, scene: HeatMap, mesh: Any, size: float) -> None:
    lightness = mesh.to_rgba(scene.values)[..., :3] @ [0.3, 0.6, 0.1]
    for (row, column), value in np.ndenumerate(scene.values):
        is_whole = abs(value) < 1e6 and (value == round(value) or abs(value) >= 100)
        text = (
            f"{value:.0f}" if is_whole else f"{value:.2f}" if abs(value) < 100 else f"{value:.1e}"
        )
        ink = "white" if lightness[row, column] < 0.5 else PLAIN.ink
        axes.text(column, row, text, color=ink, size=size, ha="center", va="center")
