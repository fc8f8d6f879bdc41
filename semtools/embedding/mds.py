"""Classical multidimensional scaling, exact on sparse scores without a dense matrix."""

import numpy as np

from semtools.arrays import Array
from semtools.embedding.distances import DISTANCES, HEED_UNSEEN, Products, default_distance
from semtools.embedding.lanczos import Operator, leading_eigenpairs
from semtools.embedding.options import Embedding, EmbedOptions, listed
from semtools.errors import SemError, UsageError
from semtools.runtime.memory import require_memory
from semtools.runtime.progress import counted, some
from semtools.similarity.weights import each_slice
from semtools.sparse.csr import Csr
from semtools.sparse.products import times
from semtools.table import Table


def mds(table: Table, options: EmbedOptions) -> Embedding:
    if not table.is_square:
        raise SemError("mds needs a word by word table; make one with sem-cooc or sem-sim")
    distance = options.distance or default_distance(table)
    if options.unseen is not None and distance not in HEED_UNSEEN:
        rules = " or ".join(HEED_UNSEEN)
        raise UsageError(f"--unseen applies only to --distance {rules}; change or drop it")
    scores = _symmetric_scores(table)
    products = DISTANCES[distance](table, scores, options.unseen)
    whole = _centred_square_norm(products)
    if not whole:
        return Embedding(np.zeros((len(table.rows), 0)), {})
    found = leading_eigenpairs(_centred(products), options.dimensions, options.seed)
    fit = min(np.square(found.values).sum() / whole, 1)
    values = found.values * products.unit
    if values.max(initial=0) > 1e76:
        raise SemError("these coordinates pass 1e38; scale the scores, as --normalize does")
    settings = {"distance": distance, "fit": f"{fit:.6g}", "eigenvalues": listed(values)}
    notes = _doubts(table, scores, options, distance)
    notes.append(f"fit {fit:.4f}; eigenvalues {some([f'{value:.6g}' for value in values], 10)}")
    if options.unseen:
        settings["unseen"] = f"{options.unseen:g}"
    if found.lowest:
        lowest = settings["lowest-eigenvalue"] = f"{found.lowest * products.unit:.6g}"
        notes.append(f"the distances are not Euclidean: negative eigenvalues reach {lowest}")
    return Embedding(
        found.vectors * np.sqrt(values).astype(found.vectors.dtype), settings, {}, notes
    )


def _symmetric_scores(table: Table) -> Csr:
    values, size = table.values, len(table.rows)
    if isinstance(values, Csr) and table.is_symmetric:
        return values
    dtype = np.result_type(values.dtype, np.float32)
    require_memory(
        (values.cells if isinstance(values, Csr) else size**2) * (3 * dtype.itemsize + 4),
        f"MDS of {size:,} words",
        "keep fewer with --max-words or --vocab",
    )
    if isinstance(values, Csr):
        halves = values.with_data(np.divide(values.data, 2, dtype=dtype)).scipy()
        return Csr.of(halves + halves.T)
    mean = np.add(values, values.T, dtype=dtype, order="C")
    mean /= 2
    return Csr.full(mean)


def _centred(products: Products) -> Operator:
    def centred_product(block: Array) -> Array:
        block = block - _column_means(block)
        product = times(products.cells, block)
        product += products.shift * block
        product -= _column_means(product)
        return product

    return Operator(centred_product, products.cells.shape[0], products.cells.dtype)


def _column_means(block: Array) -> Array:
    return block.mean(axis=0, dtype=np.float64).astype(block.dtype)


def _centred_square_norm(products: Products) -> float:
    """The squared Frobenius norm of B; 0 if only rounding is left of it."""
    cells, shift, size = products.cells, products.shift, products.cells.shape[0]
    # The cells' diagonal is 0 wherever there is a shift.
    squares = each_slice(cells, lambda part, rows: np.square(part.data, dtype=np.float64).sum())
    uncentred = sum(squares) + size * shift**2
    means = (cells.row_sums() + shift) / size
    norm = uncentred - 2 * size * (means @ means) + means.sum() ** 2
    return float(norm) if norm > 1e-13 * uncentred else 0


def _doubts(table: Table, scores: Csr, options: EmbedOptions, distance: str) -> list[str]:
    """A table made elsewhere does not say whether a 0 is a distance or a gap."""
    if not table.is_foreign or distance != "given" or options.unseen:
        return []
    words = np.arange(scores.shape[0])
    own = np.count_nonzero(scores.at(words, words))
    blank = (len(words) * (len(words) - 1) + own - np.count_nonzero(scores.data)) // 2
    pairs = counted(int(blank), "pair")
    return [f"{pairs} at distance 0; if that means unknown, give --unseen"] if blank else []
