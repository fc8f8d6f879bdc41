"""matplotlib, set up so that users' words stay text and files repeat byte for byte."""

import io
import logging
import textwrap
import threading
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import Any, NamedTuple

import numpy as np

from semtools.errors import SemError
from semtools.plots.page import DPI, FONT_SIZE, Page
from semtools.plots.palette import Key, printable
from semtools.runtime.progress import Listener, listening, note

GREY = "#6b7280"
_LEGEND_ROWS = 30
_LETTERS_AN_INCH = 15
_MOST_FITTINGS = 6
# In inches at the usual letter size: a journal's column is narrower, and its page wider.
_NARROW = 5
_MOST_PIXELS = 200_000_000
TOO_SMALL = "the names do not fit in this --size; raise it, lower --font-size, or draw fewer"
_UNDATED: dict[str, Any] = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}
_SETTINGS: Any = {
    "text.parse_math": False,
    # Hinting would make a word wider in one format than in another.
    "text.hinting": "no_hinting",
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


class Frame(NamedTuple):
    """The inches that the axes must take, where the page fixes them, and the size of letters."""

    width: float | None = None
    height: float | None = None
    # Of the letters, against the usual size. Marks, lines and gaps grow with them.
    scale: float = 1
    # Whether the page is too narrow for a legend beside the axes.
    is_narrow: bool = False

    def axes(self, width: float, height: float) -> Any:
        """Axes of this many inches at the usual letter size, unless the page says otherwise."""
        from matplotlib.backends.backend_agg import FigureCanvasAgg
        from matplotlib.figure import Figure

        size = self.width or width * self.scale, self.height or height * self.scale
        figure = Figure(size, DPI)
        FigureCanvasAgg(figure)
        return figure.add_axes((0, 0, 1, 1))

    def points(self, size: float) -> float:
        return size * self.scale

    def require_lines(self, across: int, down: float) -> None:
        """Refuses axes too small for this many lines of letters, side by side or stacked."""
        for inches, lines in ((self.width, across), (self.height, down)):
            if inches and inches * 72 < lines * self.points(FONT_SIZE):
                raise SemError(TOO_SMALL)


class _Notes(Listener):
    def __init__(self) -> None:
        self.messages: list[str] = []

    def note(self, message: str) -> None:
        self.messages.append(message)


@contextmanager
def drawing(font_size: float = FONT_SIZE) -> Iterator[list[warnings.WarningMessage]]:
    """Our settings, whatever the user's matplotlibrc says, and no library chatter."""
    with _settings_lock, ExitStack() as undo:
        for logger in map(logging.getLogger, ("matplotlib", "fontTools")):
            undo.callback(logger.setLevel, logger.level)
            logger.setLevel(logging.CRITICAL)
        caught = undo.enter_context(warnings.catch_warnings(record=True, action="always"))
        import matplotlib

        undo.enter_context(matplotlib.rc_context())
        matplotlib.rcdefaults()
        matplotlib.rcParams.update(_SETTINGS | {"font.size": font_size})
        yield caught


def load_matplotlib() -> None:
    """Imports it now. That takes as long as drawing, and can pass while a pipe's writer works."""
    with drawing():
        Frame().axes(1, 1).text(0, 0, "a").get_window_extent()


def render(draw: Callable[[Frame], Any], title: str | None, form: str, page: Page) -> bytes:
    """The file's bytes. `draw` makes the axes."""
    with drawing(page.font_size) as caught:
        figure, bounds = _fitted(draw, title, page)
        if form == "png" and bounds.width * bounds.height * page.dpi**2 > _MOST_PIXELS:
            raise SemError(
                f"the picture would pass {_MOST_PIXELS // 10**6} million pixels; "
                "lower --dpi or --size, or write PDF or SVG"
            )
        file = io.BytesIO()
        figure.savefig(file, format=form, dpi=page.dpi, bbox_inches=bounds, metadata=_UNDATED[form])
    if form != "svg" and any("missing from" in str(warning.message) for warning in caught):
        note("the font lacks some of these letters; write SVG, where the viewer supplies them")
    return file.getvalue()


def _fitted(draw: Callable[[Frame], Any], title: str | None, page: Page) -> tuple[Any, Any]:
    """The figure, and the part of it to save, which has exactly the page's size.

    Names and legends keep their size in points, so the axes shrink by what stands around them.
    """
    scale = page.font_size / FONT_SIZE
    wanted = np.array([page.width, page.height], float)
    is_fixed, inches = np.isfinite(wanted), wanted
    is_narrow = bool(page.width and page.width < _NARROW * scale)
    for attempt in range(_MOST_FITTINGS):
        notes = _Notes()
        with listening(notes):
            width, height = page.width and inches[0], page.height and inches[1]
            axes = draw(Frame(width, height, scale, is_narrow))
        if title:
            _add_title(axes, title, scale, is_wrapped=bool(page.width))
        bounds = axes.figure.get_tightbbox().padded(scale * (0.03 if page.width else 0.15))
        excess = np.where(is_fixed, bounds.size - wanted, 0)
        if excess.max() <= 0 and (attempt > 1 or excess.min() > -0.1):
            for message in notes.messages:
                note(message)
            if page.width:
                # Whole pixels, since matplotlib would drop a last part of one.
                size = (np.round((bounds.size - excess) * page.dpi) + 1e-6) / page.dpi
                bounds = bounds.from_bounds(*(bounds.min + excess / 2), *size)
            return axes.figure, bounds
        inches = inches - excess - 0.01
        if inches[is_fixed].min() < 0.5:
            break
    raise SemError(TOO_SMALL)


def _add_title(axes: Any, title: str, scale: float, is_wrapped: bool) -> None:
    size, title = 13 * scale, printable(title, 200)
    if is_wrapped:
        # A bold letter is about two thirds as wide as the type is high.
        title = textwrap.fill(title, max(int(axes.figure.get_figwidth() * 72 * 1.5 / size), 8))
    axes.set_title(title, loc="left", size=size, weight="bold", pad=12 * scale)


def add_legend(axes: Any, key: Key, frame: Frame, inches_away: float = 0.1) -> None:
    from matplotlib.lines import Line2D

    if not key.legend:
        return
    size = frame.points(FONT_SIZE + 1)
    width = axes.figure.get_figwidth()
    if frame.is_narrow:
        # An entry is its mark and gaps, and about 0.6 of the type's height for each letter.
        entry = size * (3.2 + 0.6 * max(map(len, key.legend.values()))) / 72
        columns = max(int(width / entry), 1)
        corner = (0, axes.get_tightbbox().y0 / axes.bbox.height)
    else:
        rows = max(int(frame.height * 72 / (1.55 * size)), 1) if frame.height else _LEGEND_ROWS
        columns, corner = -(-len(key.legend) // rows), (1 + inches_away / width, 1)
    legend = axes.legend(
        [
            Line2D([], [], ls="", marker=style.marker, color=style.colour, mew=0, ms=0.7 * size)
            for style in key.legend
        ],
        ["class"] * len(key.legend),
        loc="upper left",
        bbox_to_anchor=corner,
        borderaxespad=0,
        frameon=False,
        fontsize=size,
        handletextpad=0.2,
        columnspacing=1,
        ncols=columns,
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


def widest(texts: Iterable[Any]) -> float:
    """In inches."""
    return float(max(text.get_window_extent().width for text in texts) / DPI)


def wrapped(caption: str, inches: float) -> str:
    """In lines that fit along a side of this length, at the usual letter size."""
    return textwrap.fill(caption, max(int(inches * _LETTERS_AN_INCH), 12))
