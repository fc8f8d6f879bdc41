"""From a table to a space. To add a method, give it an entry in METHODS."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from semtools.arrays import Array
from semtools.embedding.closeness import holds_distances
from semtools.embedding.lsi import lsi
from semtools.embedding.mds import mds
from semtools.embedding.options import Embedding, EmbedOptions
from semtools.embedding.ppmi import ppmi_svd
from semtools.embedding.subword import subword
from semtools.errors import SemError
from semtools.runtime.progress import Listener, counted, listening, note
from semtools.sparse.csr import Csr
from semtools.table import ROW_SUMS, Table, dimension_names

# Fewer words say too little about their affixes.
_LEAST_WORDS_FOR_SPELLING = 3000
# A table this small was likely typed in. Its PPMI is mostly zeros, which leave words at the origin.
_MOST_WORDS_FOR_MDS = 100


@dataclass(frozen=True)
class Method:
    embed: Callable[[Table, EmbedOptions], Embedding]
    # The optional fields of EmbedOptions that it heeds.
    options: tuple[str, ...]
    needs_counts: bool = True


METHODS = {
    "subword": Method(subword, ("power",)),
    "ppmi": Method(ppmi_svd, ("power",)),
    "mds": Method(mds, ("distance", "unseen"), needs_counts=False),
    "lsi": Method(lsi, ("power",)),
}


def default_method(table: Table, options: EmbedOptions) -> str:
    if table.kind == "similarities" or options.distance or options.unseen:
        return "mds"
    if not table.is_square:
        return "lsi"
    if table.is_foreign and (len(table.rows) <= _MOST_WORDS_FOR_MDS or _is_distances(table)):
        return "mds"
    is_wordy = not table.is_foreign and len(table.rows) >= _LEAST_WORDS_FOR_SPELLING
    return "subword" if is_wordy else "ppmi"


def _is_distances(table: Table) -> bool:
    """Asked silently, since MDS asks again and says what it found."""
    with listening(Listener()):
        return holds_distances(table)


def make_space(table: Table, method: str, options: EmbedOptions) -> Table:
    _check(table, method)
    embedding = METHODS[method].embed(table, options)
    found = embedding.vectors.shape[1]
    if not found:
        raise SemError("nothing in the table tells its words apart; give more text or more words")
    if found < options.dimensions:
        note(f"this table has only {counted(found, 'dimension')}, not {options.dimensions:,}")
    for message in embedding.notes:
        note(message)
    frequency = {
        name: numbers for name, numbers in table.row_statistics.items() if name == "frequency"
    }
    inherited = {key: value for key, value in table.settings.items() if key != ROW_SUMS}
    return Table(
        "space",
        _with_fixed_signs(np.ascontiguousarray(embedding.vectors, np.float32)),
        table.rows,
        dimension_names(found),
        {**inherited, "method": method, **embedding.settings},
        table.labels,
        table.groups,
        frequency | embedding.row_statistics,
        is_pruned=table.is_pruned,
    )


def _check(table: Table, method: str) -> None:
    if table.kind == "space":
        raise SemError(
            "this is a space already; give it as --space to embed documents, "
            "or pipe its sem-sim table in for a map"
        )
    cells = table.values.data if isinstance(table.values, Csr) else table.values
    lowest, highest = float(cells.min(initial=0)), float(cells.max(initial=0))
    if not np.isfinite(highest - lowest):
        raise SemError("the table holds a value that is not a finite number; make it again")
    is_scores = table.settings.get("measure", "count") != "count"
    if METHODS[method].needs_counts and (lowest < 0 or highest > 1e100 or is_scores):
        raise SemError(
            f"{method} needs counts, which these are not; "
            "give it sem-cooc's output, or use --method mds on a word by word table"
        )


def _with_fixed_signs(vectors: Array) -> Array:
    """Each axis points to the word that lies furthest along it."""
    vectors *= np.where(vectors.max(axis=0) < -vectors.min(axis=0), np.float32(-1), np.float32(1))
    # Turns -0.0 into 0.0.
    vectors += 0
    return vectors
