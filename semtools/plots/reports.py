"""From a report, whose rows are answers and not points, to what a picture shows."""

from typing import NamedTuple

import numpy as np

from semtools.arrays import Array
from semtools.errors import SemError
from semtools.plots.palette import OTHER, Key, key_for, short_names
from semtools.plots.scenes import Bars, Panel, Rolling, Track
from semtools.report import Report, report_name
from semtools.runtime.progress import counted, note
from semtools.sparse.csr import Csr
from semtools.table import Table

_BARS, _BARS_ALONE, _MOST_BARS = 15, 30, 100
_MOST_PANELS = 60
# Panels share a scale unless one would be shorter than another by more than this factor.
_MOST_DWARFED = 4
_MOST_TRACKS = 12
# A class that never wins gets a curve if it is this likely somewhere.
_WORTH_A_CURVE = 0.2
_NONE_OF_THESE = "?"
# The settings that mark a confusion matrix, which is drawn as a heat map.
CONFUSION = {"measure": "confusion"}


class Ranking(NamedTuple):
    """The columns that give a bar chart its panels, its names and its lengths."""

    panel: str | None
    name: str
    value: str
    caption: str


_RANKINGS = {
    "keywords": Ranking("label", "word", "score", "keyword score"),
    "a classifier's weights": Ranking("label", "feature", "weight", "weight in the classifier"),
    "a frequency list": Ranking(None, "word", "count", "count"),
    "forms": Ranking("word", "form", "count", "count"),
    "phrases": Ranking(None, "phrase", "score", "phrase score"),
    "neighbours": Ranking("query", "word", "score", "score against the query"),
    "search results": Ranking("query", "id", "score", "score against the query"),
    "changed words": Ranking(None, "word", "score", "change between the two spaces"),
}
# For some of the reports that have no picture.
_WAYS_OUT = {
    "clusters": "draw the table that was clustered, with them as --labels",
    "sets": "draw the table, with --labels from plain sem-cluster",
    "a classifier's scores": "draw --report confusion",
    "a path's steps": "draw the text itself, with sem-plot -s SPACE TEXT",
    "a table's properties": "draw the table itself",
}


def confusion_table(report: Report) -> Table | None:
    """The counts, if this is a confusion matrix."""
    corner, *classes = report.columns or [""]
    if corner != "label" or report_name(report.columns):
        return None
    names, *counts = report.arrays()
    if names.tolist() != classes:
        return None
    return Table("counts", Csr.of(np.column_stack(counts)), classes, classes, CONFUSION)


def kind_of_report(columns: list[str]) -> str:
    """`bars` or `rolling`. A report that has no picture is refused."""
    name = report_name(columns) or "this report"
    if name in _RANKINGS:
        return "bars"
    if name != "predictions":
        raise SemError(f"there is no picture of {name}; {_WAYS_OUT.get(name, 'read it as text')}")
    if not {"document", "start", "end"} <= set(columns):
        raise SemError(
            "these are predictions for whole texts, which have no picture; "
            "to see who wrote which part, give sem-classify --sample 2000 --step 500"
        )
    return "rolling"


def _numbers(cells: dict[str, Array], name: str) -> Array:
    try:
        numbers = cells[name].astype(np.float64)
    except ValueError:
        numbers = np.array(np.nan)
    if not np.isfinite(numbers).all():
        raise SemError(f"column '{name}' holds a cell that is not a finite number; mend it")
    return numbers


def _cells(report: Report) -> dict[str, Array]:
    cells = dict(zip(report.columns, report.arrays(), strict=True))
    if not len(cells[report.columns[0]]):
        raise SemError("the report has a header and no rows; check the stage that wrote it")
    return cells


def _rows_by(names: Array, noun: str, most: int) -> dict[str, Array]:
    """The rows of each name, for the first names."""
    rows: dict[str, list[int]] = {}
    for row, name in enumerate(map(str, names.tolist())):
        rows.setdefault(name, []).append(row)
    if len(rows) > most:
        note(f"drawing the first {most} of {counted(len(rows), noun)}; choose others with grep")
    return {name: np.array(rows[name]) for name in list(rows)[:most]}


def compose_bars(report: Report, max_words: int | None) -> Bars:
    """Each panel keeps the report's order."""
    ranking, cells = _RANKINGS[report_name(report.columns) or ""], _cells(report)
    values, names = _numbers(cells, ranking.value), cells[ranking.name]
    titles = cells[ranking.panel] if ranking.panel else np.full(len(values), "")
    groups = _rows_by(titles, ranking.panel or "", _MOST_PANELS)
    most = max_words or (_BARS if len(groups) > 1 else _BARS_ALONE)
    shown = [rows[:most] for rows in groups.values()]
    longest, which = max(map(len, groups.values())), f"first {most}"
    if "other_count" in cells and len(groups) == 1 and longest > most:
        # Against other texts, the avoided words at the end tell as much as the preferred ones.
        avoided = np.flatnonzero(values < 0)[::-1][: most // 2][::-1]
        if len(avoided) and avoided[0] >= most - len(avoided):
            shown = [np.r_[: most - len(avoided), avoided]]
            which = f"first {most - len(avoided)} and last {len(avoided)}"
    if longest > most and not max_words:
        note(f"showing the {which} of {longest:,} words; --max-words says how many")
    if min(most, longest) > _MOST_BARS:
        raise SemError(f"a bar chart holds at most {_MOST_BARS} words a panel; lower --max-words")
    styles = key_for(list(groups) if all(groups) else None, np.arange(len(groups))).styles
    limits = [_limits(values[rows]) for rows in shown]
    spans = np.diff(limits)
    is_shared = spans.max() <= _MOST_DWARFED * spans.min()
    if is_shared:
        limits = [_limits(np.array(limits))] * len(shown)
    panels = [
        Panel(title, style, short_names(list(map(str, names[rows]))), values[rows], own)
        for title, style, rows, own in zip(
            short_names(list(groups)), styles, shown, limits, strict=True
        )
    ]
    return Bars(panels, ranking.caption + ("" if is_shared else "; each panel has its own scale"))


def _limits(values: Array) -> tuple[float, float]:
    return min(values.min(), 0), max(values.max(), 0)


def compose_rolling(report: Report, max_words: None = None) -> Rolling:
    cells = _cells(report)
    starts, ends = _numbers(cells, "start"), _numbers(cells, "end")
    if starts.min() < 0 or (ends <= starts).any():
        raise SemError("a sample does not end after its start; check the stage that wrote this")
    # With --top, a sample's first row is its verdict.
    documents = {
        name: rows[np.unique(starts[rows], return_index=True)[1]]
        for name, rows in _rows_by(cells["document"], "text", _MOST_TRACKS).items()
    }
    drawn = np.concatenate(list(documents.values()))
    predicted = np.array(list(map(str, cells["predicted"].tolist())), object)
    winners = set(predicted[drawn]) - {_NONE_OF_THESE}
    curves = {name[2:]: _numbers(cells, name) for name in cells if name.startswith("p:")}
    if not curves and "probability" in cells:
        sureness = _numbers(cells, "probability")
        curves = {name: np.where(predicted == name, sureness, np.nan) for name in sorted(winners)}

    def curves_in(rows: Array) -> dict[str, Array]:
        return {
            name: curve[rows].clip(0, 1)
            for name, curve in curves.items()
            if name in predicted[rows] or curve[rows].max() >= _WORTH_A_CURVE
        }

    # Each verdict stands at its place in the text, and each further class where it peaks.
    shown = curves_in(drawn).keys() | set(predicted[drawn])
    rivals = sorted(shown - winners - {_NONE_OF_THESE})
    named = np.flatnonzero(predicted[drawn] != _NONE_OF_THESE)
    labels = [*predicted[drawn][named], *rivals]
    places = np.r_[named, [curves[name][drawn].argmax() for name in rivals]]
    key = key_for(labels, places)
    style_of = dict(zip(labels, key.styles, strict=True)) | {_NONE_OF_THESE: OTHER}
    tracks = []
    for name, rows in zip(short_names(list(documents)), documents.values(), strict=True):
        middles = (starts[rows] + ends[rows]) / 2
        edges = np.r_[starts[rows[0]], (middles[1:] + middles[:-1]) / 2, ends[rows[-1]]]
        own = {style_of[label]: curve for label, curve in curves_in(rows).items()}
        tracks.append(Track(name, middles, edges, [style_of[n] for n in predicted[rows]], own))
    legend = key.legend | ({OTHER: "none of these"} if _NONE_OF_THESE in shown else {})
    size = np.median((ends - starts)[drawn])
    return Rolling(tracks, Key([], legend), f"words from the start, in samples of {size:,.0f}")
