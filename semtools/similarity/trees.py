"""Concept trees. A concept may have several parents, and a tree several roots."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from graphlib import CycleError, TopologicalSorter
from itertools import chain

import numpy as np

from semtools.arrays import Array, running_sum
from semtools.errors import SemError
from semtools.runtime.progress import some
from semtools.sparse.algebra import transposed
from semtools.sparse.csr import Csr

DEEPEST = 500


class ConceptTree:
    def __init__(self, edges: Iterable[tuple[str, str]]) -> None:
        parents: dict[str, set[str]] = defaultdict(set)
        for child, parent in edges:
            parents[child].add(parent)
        try:
            downwards = list(TopologicalSorter(parents).static_order())
        except CycleError as cycle:
            raise SemError(
                f"the tree has a cycle through {some(cycle.args[1])}; break it"
            ) from None
        self.names = sorted(downwards)
        number = {name: place for place, name in enumerate(self.names)}
        self._depths = [0] * len(number)
        steps_up: list[dict[int, int]] = [{node: 0} for node in range(len(number))]
        for name in downwards:
            node = number[name]
            above = [number[parent] for parent in parents.get(name, ())]
            self._depths[node] = 1 + max((self._depths[parent] for parent in above), default=0)
            if self._depths[node] > DEEPEST:
                raise SemError(f"the tree is more than {DEEPEST} levels deep at '{name}'; check it")
            own = steps_up[node]
            for ancestor, steps in chain.from_iterable(
                steps_up[parent].items() for parent in above
            ):
                own[ancestor] = min(steps + 1, own.get(ancestor, DEEPEST))
        self._steps_up = steps_up
        indptr = running_sum(np.array([len(own) for own in steps_up]))
        ancestors = np.fromiter(chain.from_iterable(steps_up), np.int32)
        lengths = np.fromiter(chain.from_iterable(map(dict.values, steps_up)), np.int32)
        self._steps_down = transposed(Csr(indptr, ancestors, lengths, (len(number), len(number))))

    def best(self, node: int, score: Callable[[Array, int], Array]) -> Array:
        """For every concept, the highest `score(path length, depth)` over common ancestors."""
        scores = np.zeros(len(self.names))
        for ancestor, steps in self._steps_up[node].items():
            below = self._steps_down.between(ancestor, ancestor + 1)
            through = score(steps + below.data, self._depths[ancestor])
            scores[below.indices] = np.maximum(scores[below.indices], through)
        return scores
