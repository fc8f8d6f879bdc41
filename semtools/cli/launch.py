"""The process boundary: one-line errors, exit codes, closed pipes and signals.

Nothing heavy is imported before the signal handlers stand.
"""

import errno
import gc
import os
import resource
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from types import FrameType
from typing import NoReturn

from semtools.errors import SemError, escaped
from semtools.runtime import pipes, process

COMMANDS = (
    "tokenize", "phrases", "cooc", "sim", "embed", "traj", "classify", "cluster", "plot", "eval",
    "convert", "kwic", "freq",
)  # fmt: skip


class _Signalled(BaseException):
    pass


def __getattr__(command: str) -> Callable[[], NoReturn]:
    """The console scripts' entry points: `launch.cooc` and so on."""
    if command not in COMMANDS:
        raise AttributeError(command)
    return partial(run, command)


def run(command: str) -> NoReturn:
    try:
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            if signal.getsignal(number) != signal.SIG_IGN:
                signal.signal(number, _unwind)
        if status := _status_of(command):
            pipes.flag_failure(1)
    except _Signalled as stop:
        pipes.flag_failure(1)
        # Dying of the signal itself lets a shell loop or make stop too.
        signal.signal(stop.args[0], signal.SIG_DFL)
        os.kill(os.getpid(), stop.args[0])
        status = 128 + stop.args[0]
    # Skips freeing every object, and waiting for threads that still read or count.
    os._exit(status)


def _unwind(number: int, frame: FrameType | None) -> None:
    signal.signal(number, signal.SIG_DFL)
    raise _Signalled(number)


def _status_of(command: str) -> int:
    process.is_command = True
    _hold_closed_streams()
    # Idle BLAS threads otherwise spin on the cores that our own threads need.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "12")
    # A thread back from a kernel should not wait long for the interpreter lock.
    sys.setswitchinterval(0.0005)
    gc.set_threshold(100_000, 50, 100)
    # Each mapped shard and each spilled array keeps a file open.
    with suppress(ValueError, OSError):
        resource.setrlimit(
            resource.RLIMIT_NOFILE, resource.getrlimit(resource.RLIMIT_NOFILE)[1:] * 2
        )
    try:
        from semtools.cli.app import execute

        status = execute(command)
        if sys.stdout:
            sys.stdout.flush()
    except BrokenPipeError:
        return 128 + signal.SIGPIPE
    except Exception as failure:
        if os.environ.get("SEM_TRACEBACK"):
            sys.excepthook(type(failure), failure, failure.__traceback__)
        with suppress(OSError):
            line = " ".join(f"sem-{command}: {_explain(failure)}".splitlines())
            os.write(2, escaped(line).encode(errors="backslashreplace") + b"\n")
        return failure.status if isinstance(failure, SemError) else 1
    return status


def _hold_closed_streams() -> None:
    """After `2>&-` the next file to be opened would become standard error, and get the notes."""
    # Read-only, so that a result for a closed standard output is refused and not thrown away.
    while (descriptor := os.open(os.devnull, os.O_RDONLY)) <= 2:
        pass
    os.close(descriptor)


def _explain(failure: Exception) -> str:
    if isinstance(failure, SemError):
        return str(failure)
    if isinstance(failure, MemoryError):
        return "out of memory; keep fewer words with --min-count or --max-words"
    if isinstance(failure, OSError) and failure.strerror:
        ways_out = {
            errno.EISDIR: "name a file here",
            errno.ENOENT: "check the name",
            errno.ENOSPC: "free some space and run again",
        }
        way_out = ways_out.get(failure.errno or 0, "check the file and its permissions")
        return f"{failure.filename or 'output'}: {failure.strerror.lower()}; {way_out}"
    return f"internal error, {failure!r}; please report it, run with SEM_TRACEBACK=1"
