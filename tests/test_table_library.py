"""A table in Python: its conversions, and how it prints."""

import sys

import numpy as np
import pytest

from semtools.errors import SemError
from semtools.runtime.spill_file import SpillFile
from semtools.runtime.spilling import MemoryBudget
from semtools.sparse.csr import Csr
from semtools.table import Table

VALUES = [[0, 1.5, 0], [2, 0, 0]]


def small(is_sparse):
    values = np.array(VALUES)
    return Table("similarities", Csr.of(values) if is_sparse else values, ["a", "<b>"], list("xyz"))


@pytest.mark.parametrize("is_sparse", [False, True])
def test_conversions_give_copies(is_sparse):
    table = small(is_sparse)
    array, matrix, frame = table.to_numpy(), table.to_scipy(), table.to_pandas()
    assert array.tolist() == matrix.toarray().tolist() == frame.to_numpy().tolist() == VALUES
    assert (list(frame.index), list(frame.columns)) == (table.rows, table.columns)
    assert hasattr(frame, "sparse") == is_sparse
    array[:], matrix.data[:], matrix.indices[:] = 9, 9, 0
    if not is_sparse:
        frame.iloc[0, 0] = 9
    assert table.to_numpy().tolist() == VALUES


def test_pandas_is_optional(monkeypatch):
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(SemError, match="pip install pandas"):
        small(False).to_pandas()


@pytest.mark.parametrize("is_sparse", [False, True])
def test_it_prints_briefly(is_sparse):
    table = small(is_sparse)
    assert repr(table) == "<Table of similarities, 2 rows by 3 columns: 'a', '<b>'>"
    assert "<tr><td>&lt;b&gt;</td><td>2</td><td>0</td><td>0</td></tr>" in table._repr_html_()
    names = list(map(str, range(300)))
    large = Table("counts", Csr.of(np.eye(300, dtype=int)), names, names)
    assert len(repr(large)) < 100 and len(large._repr_html_()) < 1000


def test_a_collected_table_has_its_own_memory():
    spilled = MemoryBudget(0, SpillFile()).spill_array(np.float64, 3)
    spilled.append(np.array(VALUES))
    content = bytearray(np.array(VALUES).tobytes())
    for values in (spilled, np.frombuffer(content).reshape(2, 3)):
        table = Table("features", values, ["a", "b"], list("xyz")).collected()
        content[:] = bytes(len(content)) if values is not spilled else content
        assert table.to_numpy().tolist() == VALUES
