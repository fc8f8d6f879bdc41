"""Communities in a graph of words: that of their counts, or that of their nearest neighbours."""

import numpy as np

from semtools.arrays import Array
from semtools.clustering.kmeans import normalised
from semtools.clustering.louvain import louvain, undirected
from semtools.geometry import squared_lengths
from semtools.runtime.progress import track
from semtools.runtime.threads import even_parts
from semtools.similarity.neighbours import top
from semtools.sparse.csr import Csr
from semtools.table import Table

# A count of this size is half believed: one shared frame may be chance.
_DOUBT = 6
_LEAST_MEAN_TIE = 0.025
_NEIGHBOURS = 15
_BLOCK_CELLS = 1 << 22


def holds_ties(table: Table) -> bool:
    """Whether a count says that two words are alike, not just that they occur together."""
    is_word_counts = table.kind == "counts" and table.is_square
    return is_word_counts and table.settings.get("context", "frame") in ("frame", "html")


def tie_communities(counts: Csr, rows: Array, resolution: float, seed: int) -> Array:
    """Sets within which the mean tie passes a threshold. Unlike modularity, a threshold does not
    let the sets grow with the graph."""
    graph = undirected(counts.row_of_cells(), counts.indices, counts.data, counts.shape[0])
    graph = graph.keep(graph.data > 0)
    words, strongest = graph.row_of_cells(), np.zeros(graph.shape[0])
    np.maximum.at(strongest, words, graph.data)
    # Frequent words share frames with everything, so each count is set against the words' others.
    totals = graph.row_sums()
    scales = (totals * strongest) ** 0.25
    believed = graph.data**2 / (graph.data + _DOUBT)
    graph = graph.with_data(believed / (scales[words] * scales[graph.indices]))
    ascending = np.sort(rows)
    graph = graph.take_rows(ascending).take_columns(ascending)
    threshold = resolution * max(_LEAST_MEAN_TIE, graph.data.sum() / len(rows) ** 2)
    # Rare forms have few ties, and as full members would split the set of their common word.
    weights = totals[ascending] ** 0.25
    graph = graph.with_data(graph.data * weights[graph.row_of_cells()] * weights[graph.indices])
    sets = louvain(graph, weights * threshold**0.5, np.random.default_rng(seed))
    return sets[np.searchsorted(ascending, rows)]


def neighbour_communities(points: Array, resolution: float, seed: int) -> Array:
    """By modularity. An edge weighs 1 at no distance, and 0 at that of an average pair."""
    points, size = normalised(points), len(points)
    squares = squared_lengths(points)
    if not squares.any():
        return np.zeros(size, np.int64)
    edges, blocks = [], even_parts(size, _BLOCK_CELLS // size)
    for start, stop in track(blocks, "finding neighbours", len(blocks)):
        nearness = points[start:stop] @ points.T
        nearness -= squares / 2
        found = top(nearness, _NEIGHBOURS, np.arange(start, stop)[:, None])
        weights = 1 - (squares[start + found.rows] / 2 - found.scores) / squares.mean()
        edges.append((start + found.rows, found.columns, np.maximum(weights, 0)))
    firsts, seconds, weights = map(np.concatenate, zip(*edges, strict=True))
    graph = undirected(firsts, seconds, weights, size)
    degrees = graph.row_sums()
    masses = degrees * (resolution / (degrees.sum() or 1)) ** 0.5
    return louvain(graph, masses, np.random.default_rng(seed))
