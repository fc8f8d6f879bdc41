"""Spilling, and the sizes that decide it."""

import mmap
import random
import resource
import signal
import subprocess
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
import scipy.io
import scipy.sparse
from support import as_lines, environment, random_documents

from semtools.api.memory_cap import memory_budget
from semtools.formats.streams.sources import Source
from semtools.formats.tables.reader import read_table
from semtools.runtime import threads
from semtools.runtime.memory import parse_size, usable_memory
from semtools.runtime.spill_file import SpillFile
from semtools.runtime.spilling import MemoryBudget


def test_sizes():
    assert [parse_size(size) for size in ("600M", "1.5g", "2GB", "1GiB")] == [
        600 << 20,
        3 << 29,
        2 << 30,
        1 << 30,
    ]


@pytest.mark.parametrize("size", ["600", "lots", "1M"])
def test_a_useless_size_is_refused(sh, size):
    assert "--memory" in sh.fails(f"sem-cooc --memory {size}", "a b", status=2)


def test_usable_memory_heeds_ulimit(monkeypatch):
    monkeypatch.setattr(resource, "getrlimit", lambda kind: (1 << 20, -1))
    assert usable_memory() == 1 << 20


def test_a_spilled_array_reads_back_and_widens():
    array = MemoryBudget(0, SpillFile()).spill_array(np.int32)
    for piece in (np.arange(3, dtype=np.int32), np.empty(0, np.int32), np.array([2**40, 5])):
        array.append(piece)
    assert array[1:4].tolist() == [1, 2, 2**40] and array[:2].dtype == np.int64


@pytest.mark.parametrize("form", ["cat", "gzip"])
def test_piped_counts_spill_and_change_no_byte(sh, form):
    sh("sem-cooc -o counts.npz", as_lines(random_documents(0, documents=2000, words=300)))
    capped = sh(f"{form} < counts.npz | sem-cooc --memory 200M")
    assert capped.raw == sh("sem-cooc counts.npz").raw


class Cramped(MemoryBudget):
    def __init__(self):
        super().__init__(0, SpillFile())

    def work_room(self):
        return 1000


@pytest.mark.parametrize("is_one_way", [False, True])
@pytest.mark.parametrize("unit", [1, 0.5])
def test_listed_cells_are_sorted_alike_in_little_memory(sh, is_one_way, unit):
    rng, expected, lines = random.Random(0), Counter(), ["word1\tword2\tcount"]
    for _ in range(400):
        pair, count = [f"w{rng.randrange(30)}" for _ in "ab"], rng.randint(1, 9) * unit
        a, b = sorted(pair) if is_one_way else pair
        lines.append(f"{a}\t{b}\t{count}")
        expected.update(dict.fromkeys([(a, b), (b, a)] if is_one_way else [(a, b)], count))
    with Source(str(sh.write("counts.tsv", "\n".join(lines)))) as source:
        source.budget = Cramped()
        table = read_table(source)
    cells = table.to_scipy().todok().items()
    assert {(table.rows[a], table.columns[b]): count for (a, b), count in cells} == expected


SAVERS = {
    "csr": lambda file, matrix: scipy.sparse.save_npz(file, matrix.tocsr()),
    "unaligned": lambda file, matrix: scipy.sparse.save_npz(file, matrix.tocsr(), False),
    "csc": lambda file, matrix: scipy.sparse.save_npz(file, matrix.tocsc()),
    "coo": scipy.sparse.save_npz,
    "mtx": scipy.io.mmwrite,
    "half of mtx": lambda file, matrix: scipy.io.mmwrite(file, matrix, symmetry="symmetric"),
}


@pytest.mark.parametrize("dtype", [np.uint16, np.int64, np.float32])
@pytest.mark.parametrize("form", SAVERS)
def test_other_tools_counts_are_sorted_on_disk(tmp_path, monkeypatch, form, dtype):
    monkeypatch.setattr(Source, "blocks", lambda source: iter(source.head.splitlines(True)))
    half = np.random.default_rng(0).poisson(0.3, (20, 20))
    counts = (half + half.T).astype(dtype)
    with open(tmp_path / "counts", "wb") as file:
        SAVERS[form](file, scipy.sparse.coo_array(counts))
    with Source(str(tmp_path / "counts")) as source:
        source.budget = Cramped()
        table = read_table(source)
    assert table.to_numpy().tolist() == counts.tolist() and is_mapped(table.values.data)
    assert (table.values.dtype == np.float32) == (dtype == np.float32 and "mtx" not in form)


def is_mapped(array):
    while isinstance(array, np.ndarray):
        array = array.base
    return isinstance(getattr(array, "obj", array), mmap.mmap)


def test_our_counts_that_numpy_compressed_are_unpacked_to_disk(sh):
    expected = sh("sem-cooc -o ours.npz; sem-cooc ours.npz", as_lines(random_documents(0))).raw
    with np.load(sh.folder / "ours.npz") as arrays:
        np.savez_compressed(sh.folder / "packed.npz", **arrays)
    with Source(str(sh.folder / "packed.npz")) as source:
        source.budget = Cramped()
        assert is_mapped(read_table(source).values.indices)
    assert sh("cat packed.npz | sem-cooc --memory 200M").raw == expected


def test_a_cap_limits_the_threads_of_its_own_call():
    with threads.limited(64):
        with threads.limited(None):
            memory_budget("600M")
            assert threads.jobs() == 4
        assert threads.jobs() == 64


def open_files(process):
    return [str(link.resolve()) for link in Path(f"/proc/{process.pid}/fd").iterdir()]


@pytest.mark.skipif(not Path("/proc/self/fd").exists(), reason="needs /proc to see the spill")
@pytest.mark.parametrize("command", ["sem-cooc", "sem-phrases"])
@pytest.mark.parametrize("ending", ["success", "failure", signal.SIGINT, signal.SIGTERM])
def test_spill_files_go_away(tmp_path, command, ending):
    text = as_lines(random_documents(0, documents=2000)).encode() * 10
    with subprocess.Popen(
        [command, "--memory", "200M"],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        env=environment(TMPDIR=str(tmp_path)),
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        for _ in range(100):
            process.stdin.write(text)
            if is_spilling := any(name.startswith(str(tmp_path)) for name in open_files(process)):
                break
        if isinstance(ending, signal.Signals):
            process.send_signal(ending)
        process.communicate(b"\xff" if ending == "failure" else None, timeout=120)
    assert is_spilling and (process.returncode == 0) == (ending == "success")
    assert not list(tmp_path.iterdir())


def test_a_full_temporary_folder_is_named(sh):
    assert "TMPDIR" in sh.fails("ulimit -f 1; sem-cooc --memory 200M", "a b c\n" * 1000)
