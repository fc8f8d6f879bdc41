"""sem-cluster"""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
import typer

from semtools.arrays import Array
from semtools.cli import options
from semtools.cli.output import Output
from semtools.cli.row_choice import Choice, choose_rows
from semtools.cli.table_input import LabelledSelection
from semtools.clustering.clusters import matching_accuracy
from semtools.clustering.communities import holds_ties
from semtools.clustering.hierarchy import LINKAGES
from semtools.clustering.methods import METHODS, Task, cluster
from semtools.clustering.mixture import COVARIANCES
from semtools.clustering.points import SCALES, default_scale
from semtools.errors import SemError, UsageError
from semtools.runtime.progress import counted, note

_SENSE_NEIGHBOURS = 100

Scale = Annotated[
    str | None, options.choice("--scale", SCALES, "Rescale the rows; by the table's kind if unset.")
]
Linkage = Annotated[
    str | None, options.choice("--linkage", LINKAGES, "How a hierarchy merges; ward if unset.")
]


@dataclass(frozen=True)
class MethodOptions:
    clusters: Annotated[
        int | None,
        typer.Option(
            "-k",
            "--clusters",
            min=1,
            metavar="N",
            help="How many; if unset, as many as there are classes, or as the rows suggest.",
        ),
    ] = None
    covariance: Annotated[
        str | None,
        options.choice("--covariance", COVARIANCES, "Of EM's Gaussians; diagonal if unset."),
    ] = None
    linkage: Linkage = None
    resolution: Annotated[
        float | None,
        typer.Option(metavar="X", help="Above 1 for smaller communities, below 1 for larger."),
    ] = None

    def __post_init__(self) -> None:
        if self.resolution is not None and not 0 < self.resolution < np.inf:
            raise UsageError("--resolution must be a number above 0; try 0.5 or 2")

    def check(self, method: str) -> None:
        for name, value in vars(self).items():
            heeding = [key for key, grouping in METHODS.items() if name in grouping.options]
            needs = f"to --method {' or '.join(heeding)}"
            options.refuse_unless(method in heeding, needs, **{name: value})


def main(
    *,
    table: options.TableInput = "-",
    method: Annotated[
        str | None,
        options.choice(
            "--method", METHODS, "kmeans if unset, but communities for frames and senses."
        ),
    ] = None,
    method_options: MethodOptions,
    scale: Scale = None,
    senses: Annotated[
        str | None, typer.Option(metavar="WORD", help="Cluster only this word's neighbours.")
    ] = None,
    neighbours: Annotated[
        int | None,
        typer.Option(min=2, metavar="N", help=f"For --senses; {_SENSE_NEIGHBOURS} if unset."),
    ] = None,
    sets: Annotated[bool, typer.Option("--sets", help="Write a line for each cluster.")] = False,
    score: Annotated[
        bool, typer.Option("--score", help="Write only the accuracy against the labels.")
    ] = False,
    selection: LabelledSelection,
    seed: options.Seed = 0,
    output: Output,
) -> None:
    """Group the rows of any table: words, documents or features.

    Rows are weighted as suits the table: vectors by their direction, counts by PPMI, counts by
    class as shares, and MDS coordinates as they are. If rows have labels, a note gives the
    accuracy under the best matching of clusters to classes. sem-plot takes the result as --labels.

    Columns:
      id        the row's name
      cluster   its cluster, numbered in order of appearance, with single rows last
      size      with --sets, how many rows the cluster has
      members   with --sets, their names, most frequent first
      accuracy  with --score, the percentage of labelled rows in the cluster matched to their class
      clusters  with --score, how many clusters were found
      classes   with --score, how many classes the labels name
      rows      with --score, how many rows have a label

    Examples:
      sem-cluster space.npz -k 8 --sets
      sem-cluster space.npz --method em --labels words.tsv --score
      sem-cooc --context frame corpus.txt | sem-cluster --sets
      sem-cluster space.npz --senses yüz
    """
    options.refuse_unless(senses is not None, "with --senses", neighbours=neighbours)
    options.refuse_unless(not score, "without --score", sets=sets)
    if method:
        method_options.check(method)
    chosen = choose_rows(table, selection)
    if senses is not None:
        from semtools.clustering.senses import neighbours_of

        near = neighbours_of(senses, chosen.table, chosen.rows, neighbours or _SENSE_NEIGHBOURS)
        chosen = chosen.at(np.searchsorted(chosen.rows, near))
        # Senses are broader than the sets that a graph of frames gives, so compare whole rows.
        scale = scale or default_scale(chosen.table)
    classes = len(set(chosen.labels or ()) - {""})
    if score and classes < 2:
        raise SemError("--score needs rows of two classes or more; give them with --labels")
    is_graph = (senses or holds_ties(chosen.table)) and not method_options.clusters
    method = method or ("communities" if is_graph else "kmeans")
    method_options.check(method)
    given = {name: value for name, value in vars(method_options).items() if value}
    clusters = cluster(Task(chosen.table, chosen.rows, classes, seed, scale=scale, **given), method)
    sizes = np.bincount(clusters)[1:]
    if not method_options.clusters:
        alone = f", {np.sum(sizes == 1):,} of them single rows" if sizes[-1] == 1 else ""
        note(f"{counted(len(clusters), 'row')} in {counted(len(sizes), 'cluster')}{alone}")
    if score:
        figures = (*_scored(chosen, clusters), len(sizes), classes)
        output.report(
            ("accuracy", "rows", "clusters", "classes"), [list(map(np.atleast_1d, figures))]
        )
        return
    if classes > 1:
        accuracy, rows = _scored(chosen, clusters)
        note(f"accuracy {accuracy:.2f}% on {counted(rows, 'row')} of {counted(classes, 'class')}")
    if sets:
        lines = _members(chosen.names, clusters, sizes)
        output.report(("cluster", "size", "members"), [[np.arange(len(sizes)) + 1, sizes, lines]])
    else:
        output.report(("id", "cluster"), [[chosen.names, clusters]])


def _scored(chosen: Choice, clusters: Array) -> tuple[float, int]:
    labels = np.array(chosen.labels, object)
    is_labelled = labels != ""
    accuracy = matching_accuracy(clusters[is_labelled], labels[is_labelled].tolist())
    return round(100 * accuracy, 2), int(is_labelled.sum())


def _members(names: list[str], clusters: Array, sizes: Array) -> list[str]:
    ordered = np.array(names, object)[np.argsort(clusters, kind="stable")]
    between = ", " if any(" " in name for name in names) else " "
    return [between.join(members) for members in np.split(ordered, np.cumsum(sizes)[:-1])]
