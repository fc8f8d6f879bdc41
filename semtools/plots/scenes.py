"""What a picture shows, whether matplotlib or a terminal draws it."""

from dataclasses import dataclass, field
from itertools import groupby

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
    # What the heights are, and what the support means.
    caption: list[str]
    # For merges by their node number: the share of other trees that have the same group.
    support: dict[int, float] = field(default_factory=dict)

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


@dataclass(frozen=True)
class Panel:
    title: str
    style: Style
    names: list[str]
    values: Array
    # The values at the panel's left and right.
    limits: tuple[float, float]

    @property
    def numbers(self) -> list[str]:
        largest = np.abs(self.values).max()
        is_whole = largest >= 100 or (self.values == self.values.round()).all()
        digits = 0 if is_whole else 1 if largest >= 10 else 2
        return [f"{value:,.{digits}f}" for value in self.values]

    def shares(self) -> tuple[Array, Array]:
        """Where 0 and each bar's end lie, from 0 at the panel's left to 1 at its right."""
        low, high = self.limits
        places = (np.r_[0, self.values] - low) / (high - low or 1)
        return places[0], places[1:]


@dataclass(frozen=True)
class Bars:
    panels: list[Panel]
    caption: str


@dataclass(frozen=True)
class Track:
    """One document's samples, in order."""

    name: str
    # In words. A sample speaks for the stretch between its two edges, around its middle.
    middles: Array
    edges: Array
    winners: list[Style]
    # Each class's probability in each sample; NaN where it is not known.
    curves: dict[Style, Array]

    def runs(self) -> list[tuple[Style, float, float]]:
        """Each stretch that one class wins, with its first and last edge."""
        runs, start = [], 0
        for style, same in groupby(self.winners):
            stop = start + len(list(same))
            runs.append((style, self.edges[start], self.edges[stop]))
            start = stop
        return runs


@dataclass(frozen=True)
class Rolling:
    tracks: list[Track]
    key: Key
    caption: str
