"""From rows of a table to what a picture shows."""

from dataclasses import dataclass, replace

import numpy as np

from semtools.arrays import Array
from semtools.clustering.consensus import branch_support, word_counts
from semtools.clustering.hierarchy import leaf_order, merge_tree
from semtools.clustering.points import SCALES, Observations
from semtools.embedding.closeness import holds_distances
from semtools.errors import SemError
from semtools.plots.palette import (
    PLAIN,
    Key,
    Style,
    key_for,
    natural_order,
    nth_style,
    printable,
    short_names,
)
from semtools.plots.projection import PROJECTIONS, as_plane
from semtools.plots.scenes import Dendrogram, HeatMap, Map
from semtools.runtime.blas import blas_threads
from semtools.runtime.progress import Listener, listening, note
from semtools.sparse.csr import Csr
from semtools.table import Table

_MOST_DOCUMENTS_NAMED = 300
_MOST_NAMED_BESIDE_CLASSES = 60
_MOST_NAMED_BY_STYLE = 150
_MOST_COLUMNS = 100
_SCALED_UNITS = {
    "unit": "value, in rows of length 1",
    "standard": "z-score",
    "shares": "share of the row",
    "cosine-delta": "z-score, in rows of length 1",
}


@dataclass(frozen=True)
class Subject(Observations):
    projection: str | None = None

    @property
    def names(self) -> list[str]:
        return short_names([self.table.rows[row] for row in self.rows.tolist()])


def compose_map(subject: Subject) -> Map:
    table, size = subject.table, len(subject.rows)
    is_foreign_counts = table.kind == "counts" and table.is_square and table.is_foreign
    # BLAS rounds differently on more threads, and t-SNE would turn that into another map.
    with blas_threads(1):
        is_flat = is_foreign_counts and not subject.scale
        points = subject.laid_out(2) if is_flat else subject.points
        if points.shape[1] > 2 or subject.projection:
            plane, axes = PROJECTIONS[subject.projection or "auto"](points)
        else:
            is_own = table.kind in ("space", "features") or table.column_kind == "classes"
            first, second, *_ = map(printable, [*table.columns, ""] if is_own else ["dim1", "dim2"])
            plane, axes = as_plane(points), (first, second)
    most = _MOST_NAMED_BESIDE_CLASSES if subject.labels else _MOST_DOCUMENTS_NAMED
    if subject.labels and subject.is_by_delta:
        # In stylometry the question is which text it is that has left its author.
        most = _MOST_NAMED_BY_STYLE
    is_named = not holds_documents(table) or size <= most
    if not is_named:
        note(f"{size:,} rows are drawn without their names, which are shown for up to {most}")
    return Map(plane, subject.names, key_for(subject.labels, plane), axes, is_named)


def holds_documents(table: Table) -> bool:
    """Another program's table of features may be of words, unless it is long."""
    return table.kind == "features" and (not table.is_foreign or len(table.rows) > 1000)


def compose_paths(subject: Subject, texts: list[tuple[str, Array]]) -> Map:
    """Each text has a name and its words' rows. A word of only one text takes its colour."""
    # t-SNE would bend the very steps and angles that a path is drawn to show.
    projection = subject.projection or ("pca" if len(subject.table.columns) > 2 else None)
    scene = compose_map(replace(subject, projection=projection))
    paths, legend = [], {}
    style_of: dict[int, Style] = {}
    names = short_names([name for name, _ in texts])
    for number, (name, (_, words)) in enumerate(zip(names, texts, strict=True)):
        style, visits = nth_style(number), np.searchsorted(subject.rows, words)
        paths.append((style, visits))
        opening = " ".join(subject.table.rows[word] for word in words[:3])
        legend[style] = printable(f"{name}: {opening}…") if name.isdecimal() else name
        style_of |= {point: PLAIN if point in style_of else style for point in visits.tolist()}
    key = Key([style_of[point] for point in range(len(subject.rows))], legend)
    return replace(scene, paths=paths, key=key, is_named=True)


def compose_dendrogram(subject: Subject) -> Dendrogram:
    if len(subject.rows) < 2:
        raise SemError("a dendrogram needs two rows or more; give more")
    table, tree = subject.table, subject.tree()
    key = key_for(subject.labels, np.argsort(leaf_order(tree)))
    measure = "Cosine Delta" if subject.is_by_delta else "distance"
    if table.feature_kind != "frequencies":
        return Dendrogram(tree, subject.names, key, [f"{measure} ({subject.linkage} linkage)"])
    caption = [f"{measure} on {len(table.columns):,} words ({subject.linkage} linkage)"]
    counts = word_counts(len(table.columns))
    with listening(Listener()):
        trees = [replace(subject, table=table.top(count)).tree() for count in counts]
    if support := branch_support(tree, trees):
        words = f"{counts[0]:,} to {counts[-1]:,} words"
        caption.append(f"support: % of {len(counts)} trees, on {words}, that have the group")
    return Dendrogram(tree, subject.names, key, caption, support)


def compose_heat_map(subject: Subject) -> HeatMap:
    """Rows go by class, and like rows lie together, so that blocks show."""
    table = subject.table
    part = table.restrict(subject.rows)
    if not table.is_square and len(table.columns) > _MOST_COLUMNS:
        part = _narrowed(part)
    # Beside the commonest words, all other frequencies would look like 0.
    scale = subject.scale or ("standard" if table.feature_kind == "frequencies" else None)
    values = SCALES[scale or "none"](part.dense(np.float64))
    is_count = table.kind == "counts" and not scale
    is_logarithmic = is_count and 0 <= 100 * values.min() < values.max() - 100
    shapes = SCALES["unit"](np.log1p(np.abs(values))) if is_count else values
    order = leaf_order(merge_tree(shapes))
    if labels := subject.labels:
        order.sort(key=lambda row: natural_order(labels[row]))
    names = short_names([part.rows[row] for row in order])
    return HeatMap(
        values[order][:, order] if table.is_square else values[order],
        names,
        names if table.is_square else short_names(part.columns),
        key_for(labels and [labels[row] for row in order], np.arange(len(order))),
        _SCALED_UNITS.get(scale or "") or _unit(table),
        bool(is_logarithmic),
    )


def _unit(table: Table) -> str:
    if table.is_foreign and table.is_square and "measure" not in table.settings:
        # It may hold distances, but drawing its cells does not need to know.
        return "value"
    if holds_distances(table):
        return "distance"
    return {"counts": "count", "similarities": "similarity"}.get(table.kind, "value")


def _narrowed(table: Table) -> Table:
    values, width = table.values, len(table.columns)
    if isinstance(values, Csr):
        sums = np.bincount(values.indices, values.data, width)
        kept = np.sort(np.argsort(-sums, kind="stable")[:_MOST_COLUMNS])
        which, values = f"the {_MOST_COLUMNS} fullest", values.take_columns(kept)
    else:
        kept = np.arange(_MOST_COLUMNS)
        which, values = f"the first {_MOST_COLUMNS}", values[:, kept]
    note(f"showing {which} of {width:,} columns")
    return replace(table, values=values, columns=[table.columns[column] for column in kept])
