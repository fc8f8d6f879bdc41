"""Spilling, and the sizes that decide it."""

import resource
import signal
import subprocess
from pathlib import Path

import numpy as np
import pytest
from support import as_lines, environment, random_documents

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
