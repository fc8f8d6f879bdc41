"""Work on threads leaves nothing behind, and keeps to its limit."""

import importlib
import itertools
import os
import signal
import subprocess
import sys
import threading
from types import SimpleNamespace

import numpy as np
import pytest
from support import environment
from threadpoolctl import threadpool_info

from semtools.classification.training import each_fold
from semtools.runtime import process, progress
from semtools.runtime.blas import blas_threads
from semtools.runtime.threads import background, jobs, limited, parallel_map


def state():
    pools = [pool["num_threads"] for pool in threadpool_info()]
    return jobs(), pools, dict(os.environ), threading.enumerate()


def pipeline():
    return parallel_map(abs, background(parallel_map(abs, background(itertools.count()))))


def test_a_limit_reaches_blas_and_is_undone():
    before = state()
    with limited(1), limited(None):
        assert jobs() == 1 and set(state()[1]) == {1}
    assert state() == before


def test_a_limit_reaches_openmp_in_the_workers_of_a_pool():
    importlib.import_module("sklearn.cluster")

    def openmp(_):
        return {pool["num_threads"] for pool in threadpool_info() if pool["user_api"] == "openmp"}

    with limited(2), blas_threads(1):
        assert list(parallel_map(openmp, [0, 1])) == [{1}, {1}]


def test_limits_that_overlap_are_undone():
    before, first, second = state(), blas_threads(1), blas_threads(3)
    first.__enter__(), second.__enter__()
    first.__exit__(None, None, None), second.__exit__(None, None, None)
    assert state() == before


def test_a_library_loaded_under_a_limit_keeps_it_no_longer(sh):
    script = """
from threadpoolctl import threadpool_info
from semtools.runtime.threads import limited
threads = lambda: {pool["num_threads"] for pool in threadpool_info()}
before = threads()
with limited(1):
    import scipy.linalg
    print(threads())
print(threads() == before)
"""
    assert sh(f"{sys.executable} -", script).out == "{1}\nTrue\n"


def test_a_closed_pipeline_leaves_no_thread():
    before = state()
    with limited(3):
        assert list(itertools.islice(pipeline(), 50)) == list(range(50))
    assert state() == before


def test_a_failure_leaves_no_thread_though_its_traceback_is_kept():
    before = state()
    with pytest.raises(ZeroDivisionError), limited(3):
        numbers = pipeline()
        print(1 / next(numbers))
    assert state() == before


@pytest.mark.parametrize("ending", [signal.SIGTERM, signal.SIGPIPE])
def test_a_command_does_not_wait_for_a_reader_that_is_blocked(ending):
    setup = "import semtools.runtime.threads as threads; threads._SECONDS_FOR_A_READER = None"
    script = f"{setup}; from semtools.cli.launch import run; run('tokenize')"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    command = [sys.executable, "-c", script, "-j", "2", "--lang", "en"]
    with subprocess.Popen(command, env=environment(), **pipes) as run:
        # Enough for some output, and little enough to be read while nobody takes that.
        run.stdin.write(b"a b c d\n" * 500_000)
        run.stdin.flush()
        assert len(run.stdout.read(1000)) == 1000
        run.stdout.close() if ending == signal.SIGPIPE else run.send_signal(ending)
        assert run.wait(timeout=300) in (-ending, 128 + ending)


def test_a_failure_on_a_thread_reaches_the_caller():
    with pytest.raises(ZeroDivisionError), limited(2):
        list(background(parallel_map(lambda number: 1 / number, [2, 1, 0])))


@pytest.mark.parametrize(("items", "share"), [(1, 6), (2, 3), (4, 1), (50, 1)])
def test_nested_pools_share_the_limit(items, share):
    with limited(6):
        assert set(parallel_map(lambda _: jobs(), range(items))) == {share}


def test_notes_on_threads_reach_the_listener_of_their_own_call():
    heard, listener = [], progress.Listener()
    listener.note = heard.append
    with limited(2), progress.listening(listener):
        list(background(parallel_map(progress.note, "ab")))
        stranger = threading.Thread(target=progress.note, args="c")
        stranger.start(), stranger.join()
    assert sorted(heard) == ["a", "b"]


@pytest.mark.parametrize(
    ("membership", "files", "cores"),
    [
        ("0::/a/b", {"a/b/cpu.max": "max 100000", "a/cpu.max": "250000 100000"}, 3),
        ("0::/", {"cpu.max": "50000 100000"}, 1),
        ("0::/", {"cpu.max": "max 100000"}, 64),
        ("3:cpu:/docker/x", {"cpu/cpu.cfs_quota_us": "400", "cpu/cpu.cfs_period_us": "100"}, 4),
        ("3:cpu:/", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100000"}, 64),
    ],
)
def test_the_default_heeds_a_cpu_quota(sh, monkeypatch, membership, files, cores):
    for name, content in files.items():
        sh.write(name, content + "\n")
    monkeypatch.setattr(process, "_MEMBERSHIPS", sh.write("cgroup", membership + "\n"))
    monkeypatch.setattr(process, "_CONTROLS", sh.folder)
    monkeypatch.setattr(process, "cpu_quota", process.cpu_quota.__wrapped__)
    monkeypatch.setattr(process, "visible_cores", lambda: 64)
    assert jobs() == cores


def test_folds_side_by_side_do_not_multiply_blas_threads():
    dataset = SimpleNamespace(values={"table": np.zeros((2, 2))})
    with limited(2):
        counts = each_fold(lambda _: {e["num_threads"] for e in threadpool_info()}, [0, 1], dataset)
        assert list(counts) == [{1}, {1}]
