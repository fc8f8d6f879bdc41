"""From a table to a space. To add a method, give it an entry in METHODS."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from semtools.arrays import Array
from semtools.embedding.lsi import lsi
from semtools.embedding.ppmi import ppmi_svd
from semtools.embedding.request import Embedding, Request
from semtools.errors import SemError
from semtools.progress import counted, note
from semtools.table import Table, dimension_names


@dataclass(frozen=True)
class Method:
    embed: Callable[[Table, Request], Embedding]
    # The optional fields of a Request that it heeds.
    options: tuple[str, ...]


METHODS = {
    "ppmi": Method(ppmi_svd, ("power",)),
    "lsi": Method(lsi, ("power",)),
}


def default_method(table: Table, request: Request) -> str:
    return "ppmi" if table.is_square else "lsi"


def make_space(table: Table, method: str, request: Request) -> Table:
    embedding = METHODS[method].embed(table, request)
    found = embedding.vectors.shape[1]
    if not found:
        raise SemError("nothing in the table tells its words apart; give more text")
    if found < request.dimensions:
        note(f"this table has only {counted(found, 'dimension')}, not {request.dimensions:,}")
    frequency = {name: fact for name, fact in table.facts.items() if name == "frequency"}
    return Table(
        "space",
        _with_fixed_signs(np.ascontiguousarray(embedding.vectors, np.float32)),
        table.rows,
        dimension_names(found),
        {key: value for key, value in table.settings.items() if key != "columns"}
        | {"method": method, **embedding.settings},
        table.labels,
        table.groups,
        frequency | embedding.facts,
    )


def _with_fixed_signs(vectors: Array) -> Array:
    """Each axis points to the word that lies furthest along it."""
    vectors *= np.where(vectors.max(axis=0) < -vectors.min(axis=0), np.float32(-1), np.float32(1))
    # Turns -0.0 into 0.0.
    vectors += 0
    return vectors
