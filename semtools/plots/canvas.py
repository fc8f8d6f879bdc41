"""matplotlib, set up so that users' words stay text and files repeat byte for byte."""

import io
import logging
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from semtools.plots.palette import Key, printable
from semtools.runtime.progress import note

FONT_SIZE = 9
DPI = 144
GREY = "#6b7280"
_LEGEND_ROWS = 30
_UNDATED: dict[str, Any] = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}
_SETTINGS: Any = {
    "text.parse_math": False,
    # Hinting would make a word wider in one format than in another.
    "text.hinting": "no_hinting",
    "font.size": FONT_SIZE,
    "svg.fonttype": "none",
    "svg.hashsalt": "semtools",
    "pdf.fonttype": 42,
    "axes.edgecolor": "#d1d5db",
    "axes.labelcolor": GREY,
    "xtick.color": "#d1d5db",
    "ytick.color": "#d1d5db",
    "xtick.labelcolor": GREY,
    "ytick.labelcolor": GREY,
}
# matplotlib has one set of settings, which two threads must not change and restore at once.
_settings_lock = threading.Lock()


@contextmanager
def drawing() -> Iterator[list[warnings.WarningMessage]]:
    """Our settings, whatever the user's matplotlibrc says, and no library chatter."""
    with _settings_lock, ExitStack() as undo:
        for logger in map(logging.getLogger, ("matplotlib", "fontTools")):
            undo.callback(logger.setLevel, logger.level)
            logger.setLevel(logging.CRITICAL)
        caught = undo.enter_context(warnings.catch_warnings(record=True, action="always"))
        import matplotlib

        undo.enter_context(matplotlib.rc_context())
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(_SETTINGS)
        yield caught


def render(draw: Callable[[], Any], title: str | None, form: str) -> bytes:
    """`draw` makes the axes."""
    with drawing() as caught:
        axes = draw()
        if title:
            axes.set_title(printable(title, 200), loc="left", size=13, weight="bold", pad=12)
        figure, file = axes.figure, io.BytesIO()
        bounds = figure.get_tightbbox().padded(0.15)
        figure.savefig(file, format=form, bbox_inches=bounds, metadata=_UNDATED[form])
    if form != "svg" and any("missing from" in str(warning.message) for warning in caught):
        note("the font lacks some of these letters; write SVG, where the viewer supplies them")
    return file.getvalue()


def new_axes(width: float, height: float) -> Any:
    """Axes of exactly this size in inches. The picture grows to hold what stands around them."""
    from matplotlib.backends.backend_agg import FigureCanvasAgg
    from matplotlib.figure import Figure

    figure = Figure((width, height), DPI)
    FigureCanvasAgg(figure)
    return figure.add_axes((0, 0, 1, 1))


def add_legend(axes: Any, key: Key, inches_away: float = 0.1) -> None:
    from matplotlib.lines import Line2D

    if not key.legend:
        return
    legend = axes.legend(
        [Line2D([], [], ls="", marker=s.marker, color=s.colour, mew=0, ms=7) for s in key.legend],
        ["class"] * len(key.legend),
        loc="upper left",
        bbox_to_anchor=(1 + inches_away / axes.figure.get_figwidth(), 1),
        borderaxespad=0,
        frameon=False,
        fontsize=FONT_SIZE + 1,
        handletextpad=0.2,
        ncols=-(-len(key.legend) // _LEGEND_ROWS),
    )
    # Afterwards, since matplotlib takes a leading underscore to mean "leave this entry out".
    for text, name in zip(legend.get_texts(), key.legend.values(), strict=True):
        text.set_text(name)


def name_rows(axes: Any, names: list[str], inks: list[str], is_right: bool) -> None:
    """Beside the axes, whose rows are at 0, 1, 2... As plain texts: ticks are slow to make."""
    x = is_right + (0.06 if is_right else -0.06) / axes.figure.get_figwidth()
    where, side = axes.get_yaxis_transform(), "left" if is_right else "right"
    for line, (name, ink) in enumerate(zip(names, inks, strict=True)):
        axes.text(x, line, name, color=ink, transform=where, ha=side, va="center_baseline")
    axes.set_yticks([])
