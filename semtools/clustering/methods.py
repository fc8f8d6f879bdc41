"""From a table to clusters. To add a method, give it an entry in METHODS."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress

import numpy as np

from semtools.arrays import Array
from semtools.clustering.clusters import (
    blank_documents,
    renumbered,
    suggested_authors,
    suggested_count,
)
from semtools.clustering.communities import holds_ties, neighbour_communities, tie_communities
from semtools.clustering.hierarchy import cut
from semtools.clustering.kmeans import kmeans
from semtools.clustering.mixture import mixture
from semtools.clustering.points import Observations
from semtools.errors import SemError
from semtools.runtime.progress import counted, note


@dataclass(frozen=True)
class Task(Observations):
    clusters: int | None = None
    covariance: str = "diagonal"
    resolution: float = 1

    @property
    def classes(self) -> int:
        """How many the rows' labels name."""
        return len(set(self.labels or ()) - {""})

    @property
    def is_graph(self) -> bool:
        """Whether the cells are themselves the ties between the rows."""
        return holds_ties(self.table) and not self.scale and not self.distance_rule

    @cached_property
    def count(self) -> int:
        if self.clusters:
            return self.clusters
        if self.classes > 1:
            return self.classes
        if self.is_by_delta:
            return suggested_authors(self.points, self.seed)
        return suggested_count(self.points, self.seed, self.table.feature_kind == "pooled")


@dataclass(frozen=True)
class Method:
    group: Callable[[Task], Array]
    # The fields of a Task that it heeds and other methods may not.
    options: tuple[str, ...]


def _communities(task: Task) -> Array:
    if task.is_graph:
        return tie_communities(task.table.sparse(), task.rows, task.resolution, task.seed)
    return neighbour_communities(task.points, task.resolution, task.seed)


METHODS = {
    "kmeans": Method(lambda task: kmeans(task.points, task.count, task.seed), ("clusters",)),
    "em": Method(
        lambda task: mixture(task.points, task.count, task.seed, task.covariance),
        ("clusters", "covariance"),
    ),
    "hierarchical": Method(
        lambda task: cut(task.tree(), task.count),
        ("clusters", "linkage"),
    ),
    "communities": Method(_communities, ("resolution",)),
}


def cluster(task: Task, method: str) -> Array:
    """Each row's cluster, numbered from 1."""
    if len(task.rows) < 2:
        raise SemError("there is only one row, and nothing to group it with; give more")
    if (is_blank := blank_documents(task.table, task.rows)).any():
        labels = task.labels and list(compress(task.labels, ~is_blank))
        others = cluster(replace(task, rows=task.rows[~is_blank], labels=labels), method)
        blanks = counted(int(is_blank.sum()), "document")
        note(f"{blanks} with no known word, set apart as cluster {others.max() + 1}")
        clusters = np.full(len(is_blank), others.max() + 1)
        clusters[~is_blank] = others
        return clusters
    if task.clusters and task.clusters > len(task.rows):
        raise SemError(f"{len(task.rows):,} rows cannot make {task.clusters:,} clusters; lower -k")
    clusters = renumbered(METHODS[method].group(task))
    if task.clusters and clusters.max() < task.clusters:
        found = counted(int(clusters.max()), "cluster")
        note(f"the rows fall into only {found}, not {task.clusters:,}")
    return clusters
