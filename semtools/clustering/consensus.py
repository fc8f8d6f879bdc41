"""How far a tree of texts depends on the number of words, as in stylo's consensus trees."""

from collections import Counter
from collections.abc import Iterable

from semtools.arrays import Array

_TREES = 10
_LEAST_WORDS = 20


def word_counts(most: int) -> list[int]:
    """The numbers of commonest words to try: a tenth of them, two tenths, and so on."""
    return [most * step // _TREES for step in range(1, _TREES + 1)] if most >= _LEAST_WORDS else []


def branch_support(tree: Array, trees: Iterable[Array]) -> dict[int, float]:
    """For each merge but the last, by node number: the share of `trees` with just its leaves."""
    clades = list(map(_clades, trees))
    seen = Counter(clade for each in clades for clade in each)
    by_node = enumerate(_clades(tree)[:-1], len(tree) + 1)
    return {node: seen[clade] / len(clades) for node, clade in by_node} if clades else {}


def _clades(tree: Array) -> list[int]:
    """The leaves under each merge, as the bits of a number."""
    leaves = [1 << leaf for leaf in range(len(tree) + 1)]
    for first, second in tree[:, :2].astype(int).tolist():
        leaves.append(leaves[first] | leaves[second])
    return leaves[len(tree) + 1 :]
