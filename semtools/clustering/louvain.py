"""The Louvain method: move nodes to the community that gains most, merge each, and repeat."""

import numpy as np

from semtools.arrays import Array, running_sum
from semtools.kernels import kernel
from semtools.sparse.csr import Csr, Rows

_MOST_SWEEPS = 100


def louvain(graph: Csr, masses: Array, rng: "np.random.Generator") -> Array:
    """Maximise the sum, over pairs in one community, of their edge less their masses' product."""
    communities = np.arange(len(masses))
    while True:
        size = len(masses)
        homes = np.arange(size)
        order, touched = rng.permutation(size), np.empty(size, np.int64)
        _settle(Rows.of(graph), masses, order, homes, masses.copy(), np.zeros(size), touched)
        kept, homes = np.unique(homes, return_inverse=True)
        if len(kept) == size:
            return communities
        communities, masses = homes[communities], np.bincount(homes, masses)
        graph = undirected(homes[graph.row_of_cells()], homes[graph.indices], graph.data, len(kept))


def undirected(firsts: Array, seconds: Array, weights: Array, size: int) -> Csr:
    """Edges that repeat are added, the two directions averaged, and loops dropped."""
    is_edge = firsts != seconds
    firsts, seconds = firsts[is_edge].astype(np.int64), seconds[is_edge].astype(np.int64)
    both = np.concatenate([firsts * size + seconds, seconds * size + firsts])
    pairs, places = np.unique(both, return_inverse=True)
    data = np.bincount(places, np.tile(weights[is_edge], 2)) / 2
    indptr = running_sum(np.bincount(pairs // size, minlength=size))
    return Csr(indptr, (pairs % size).astype(np.int32), data, (size, size))


@kernel
def _settle(
    graph: Rows, masses: Array, order: Array, homes: Array, totals: Array, pulls: Array, met: Array
) -> None:
    for _ in range(_MOST_SWEEPS):
        moves = 0
        for node in order:
            count = 0
            for edge in range(graph.indptr[node], graph.indptr[node + 1]):
                home = homes[graph.indices[edge]]
                if pulls[home] == 0 and graph.data[edge] > 0:
                    met[count] = home
                    count += 1
                pulls[home] += graph.data[edge]
            best = old = homes[node]
            totals[old] -= masses[node]
            most = pulls[old] - masses[node] * totals[old]
            for home in met[:count]:
                gain = pulls[home] - masses[node] * totals[home]
                if gain > most + 1e-9 * abs(most):
                    best, most = home, gain
                pulls[home] = 0
            homes[node] = best
            totals[best] += masses[node]
            moves += best != old
        if not moves:
            break
