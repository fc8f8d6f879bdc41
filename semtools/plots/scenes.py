"""What a picture shows, whether matplotlib or a terminal draws it."""

from dataclasses import dataclass, field

import numpy as np

from semtools.arrays import Array
from semtools.clustering.hierarchy import leaf_order
from semtools.plots.palette import Key, Style


@dataclass(frozen=True)
class Map:
    # An x and a y for each name.
    points: Array
    names: list[str]
    key: Key
    axes: tuple[str, str]
    is_named: bool = True
    # Each text's style, and the points that it visits.
    paths: list[tuple[Style, Array]] = field(default_factory=list)


@dataclass(frozen=True)
class Dendrogram:
    tree: Array
    names: list[str]
    key: Key
    linkage: str

    def order(self) -> list[int]:
        """The leaves from top to bottom."""
        return leaf_order(self.tree)

    def nodes(self) -> tuple[Array, Array, list[Style | None]]:
        """For leaves and then merges: the line, the height, and the style that all below share."""
        size = len(self.names)
        lines = np.concatenate([np.argsort(self.order()), np.zeros(size - 1)])
        styles: list[Style | None] = [*self.key.styles]
        for node, (first, second) in enumerate(self.tree[:, :2].astype(int), size):
            lines[node] = (lines[first] + lines[second]) / 2
            styles.append(styles[first] if styles[first] == styles[second] else None)
        return lines, np.concatenate([np.zeros(size), self.tree[:, 2]]), styles


@dataclass(frozen=True)
class HeatMap:
    values: Array
    names: list[str]
    columns: list[str]
    key: Key
    # What the values are.
    unit: str
    is_logarithmic: bool
