"""`cluster`"""

from dataclasses import replace
from typing import Annotated, TypeAlias, Unpack

import numpy as np

from semtools.api.calling import Streamed, public
from semtools.api.keywords import (
    Between,
    Count,
    Labels,
    OneOf,
    Positive,
    RunKeywords,
    Seed,
    Words,
    given,
    refuse_unheeded,
    refuse_unless,
)
from semtools.api.table_input import Choice, Selection, TableInput, read_input
from semtools.api.text_frequencies import as_compared
from semtools.arrays import Array
from semtools.clustering import methods
from semtools.clustering.clusters import matching_accuracy
from semtools.clustering.communities import holds_ties
from semtools.clustering.hierarchy import LINKAGES
from semtools.clustering.mixture import COVARIANCES
from semtools.clustering.points import SCALES, default_scale
from semtools.embedding.distances import DISTANCES
from semtools.errors import SemError
from semtools.formats.documents.folders import authors_in
from semtools.report import Report
from semtools.runtime.progress import counted, note
from semtools.table import Table
from semtools.text.labels import unified

SENSE_NEIGHBOURS = 100

Scale: TypeAlias = Annotated[str | None, OneOf(SCALES)]
Linkage: TypeAlias = Annotated[str | None, OneOf(LINKAGES)]
Distance: TypeAlias = Annotated[str | None, OneOf(DISTANCES)]


@public
def cluster(
    table: TableInput,
    *,
    method: Annotated[str | None, OneOf(methods.METHODS)] = None,
    clusters: Count = None,
    covariance: Annotated[str | None, OneOf(COVARIANCES)] = None,
    linkage: Linkage = None,
    resolution: Positive = None,
    scale: Scale = None,
    distance: Distance = None,
    senses: str | None = None,
    neighbours: Annotated[int | None, Between(2)] = None,
    sets: bool = False,
    score: bool = False,
    max_words: Count = None,
    vocab: Words | None = None,
    labels: Labels | None = None,
    seed: Seed = 0,
    **_: Unpack[RunKeywords],
) -> Streamed[Report]:
    """The cluster of each row of a table; with `sets`, the members of each cluster."""
    refuse_unless(senses is not None, "with --senses", neighbours=neighbours)
    refuse_unless(not score, "without --score", sets=sets)
    method_options = given(
        {
            "clusters": clusters,
            "covariance": covariance,
            "linkage": linkage,
            "resolution": resolution,
        }
    )
    if method:
        refuse_unheeded("--method", methods.METHODS, [method], **method_options)
    chosen = choose_rows(read_input(table, max_words), Selection(max_words, vocab, labels), scale)
    if senses is not None:
        from semtools.clustering.senses import neighbours_of

        near = neighbours_of(senses, chosen.table, chosen.rows, neighbours or SENSE_NEIGHBOURS)
        chosen = chosen.at(np.searchsorted(chosen.rows, near))
        # Senses are broader than the sets that a graph of frames gives, so compare whole rows.
        scale = scale or default_scale(chosen.table)
    task = methods.Task(
        chosen.table, chosen.rows, chosen.labels, seed, scale, distance, **method_options
    )
    classes = task.classes
    if score and classes < 2:
        raise SemError("--score needs rows of two classes or more; give them with --labels")
    is_graph = (senses or (holds_ties(chosen.table) and not task.distance_rule)) and not clusters
    method = method or ("communities" if is_graph else "kmeans")
    refuse_unheeded("--method", methods.METHODS, [method], **method_options)
    found = methods.cluster(task, method)
    sizes = np.bincount(found)[1:]
    if not clusters:
        alone = f", {np.sum(sizes == 1):,} of them single rows" if sizes[-1] == 1 else ""
        note(f"{counted(len(found), 'row')} in {counted(len(sizes), 'cluster')}{alone}")
    if score:
        figures = map(np.atleast_1d, (*_scored(chosen, found), len(sizes), classes))
        return Report(("accuracy", "rows", "clusters", "classes"), [list(figures)])
    if classes > 1:
        accuracy, rows = _scored(chosen, found)
        note(f"accuracy {accuracy:.2f}% on {counted(rows, 'row')} of {counted(classes, 'class')}")
    if sets:
        lines = _members(chosen.names, found, sizes)
        return Report(("cluster", "size", "members"), [[np.arange(len(sizes)) + 1, sizes, lines]])
    return Report(("id", "cluster"), [[chosen.names, found]])


def choose_rows(table: Table, selection: Selection, scale: str | None) -> Choice:
    """In a table of frequencies the words are the columns, and names may give the authors."""
    table = as_compared(table, selection.max_words, scale in (None, "cosine-delta"))
    is_of_texts = table.feature_kind == "frequencies"
    if is_of_texts:
        table, selection = table.top(selection.max_words), replace(selection, max_words=None)
    chosen = selection.choose(table)
    if chosen.labels:
        return replace(chosen, labels=unified(chosen.labels, table.settings.get("lang", "en")))
    authors = authors_in(chosen.names) if is_of_texts else None
    named = list(filter(None, authors or ()))
    if not 1 < len(set(named)) < len(named):
        return chosen
    note("taking what stands before the first _ of each name as its class; --labels gives others")
    return replace(chosen, labels=authors)


def _scored(chosen: Choice, clusters: Array) -> tuple[float, int]:
    labels = np.array(chosen.labels, object)
    is_labelled = labels != ""
    accuracy = matching_accuracy(clusters[is_labelled], labels[is_labelled].tolist())
    return round(100 * accuracy, 2), int(is_labelled.sum())


def _members(names: list[str], clusters: Array, sizes: Array) -> list[str]:
    ordered = np.array(names, object)[np.argsort(clusters, kind="stable")]
    between = ", " if any(" " in name for name in names) else " "
    return [between.join(members) for members in np.split(ordered, np.cumsum(sizes)[:-1])]
