"""Writing a command's result so that a failure leaves nothing that looks whole."""

import os
import select
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any, Protocol

from semtools.errors import SemError
from semtools.formats.streams.sources import suffix_of

STANDARD_OUTPUT = "-"


class Sink(Protocol):
    def write(self, data: Any, /) -> int: ...


def is_terminal(path: str | None) -> bool:
    return path in (None, STANDARD_OUTPUT) and os.isatty(1)


def output_suffix(path: str | None) -> str:
    """The extension of the named file, or of the one that standard output is redirected to."""
    if path not in (None, STANDARD_OUTPUT):
        return suffix_of(str(path))
    with suppress(OSError):
        return suffix_of(os.readlink("/proc/self/fd/1"))
    with suppress(OSError, AttributeError):
        import fcntl

        # macOS has no /proc.
        name = fcntl.fcntl(1, getattr(fcntl, "F_GETPATH"), bytes(1024))  # noqa: B009
        return suffix_of(os.fsdecode(name.rstrip(b"\0")))
    return ""


def check_writable(path: str | None) -> None:
    """Fail before the work, not after it."""
    if path is None or path == STANDARD_OUTPUT:
        return
    if os.path.isdir(path):
        raise SemError(f"{path} is a folder; name a file to write")
    if not os.path.isdir(folder := os.path.dirname(path) or "."):
        raise SemError(f"cannot write {path}: there is no folder {folder}; make it first")


@contextmanager
def open_sink(path: str | None) -> Iterator[Sink]:
    """A named file appears only when it is complete, compressed if its name says so."""
    if path is None or path == STANDARD_OUTPUT:
        with _standard_output() as sink:
            yield sink
    elif os.path.exists(path) and not os.path.isfile(path):
        with open(path, "wb") as device:
            yield device
    else:
        with _replacing(os.path.realpath(path)) as file:
            yield file


@contextmanager
def _replacing(path: str) -> Iterator[IO[bytes]]:
    folder, name = os.path.split(path)
    draft = os.path.join(folder, f".{os.urandom(4).hex()}.{name[-100:]}")
    try:
        with _open_for_writing(draft) as file:
            with suppress(FileNotFoundError):
                os.chmod(draft, stat.S_IMODE(os.stat(path).st_mode))
            yield file
        os.replace(draft, path)
    except OSError as failure:
        if failure.filename == draft:
            failure.filename = path
        raise
    finally:
        with suppress(OSError):
            os.unlink(draft)


def _open_for_writing(path: str) -> IO[bytes]:
    if suffix_of(path) == os.path.splitext(path.lower())[1]:
        return open(path, "xb")
    from xopen import xopen

    return xopen(path, "wb", threads=0)


class _StandardOutput:
    written = 0

    def write(self, data: Any) -> int:
        rest = view = memoryview(data).cast("B")
        while rest:
            count = os.write(1, rest)
            self.written += count
            rest = rest[count:]
        return len(view)


@contextmanager
def _standard_output() -> Iterator[Sink]:
    before, sink = os.fstat(1), _StandardOutput()
    try:
        yield sink
    except BaseException:
        with suppress(OSError):
            if stat.S_ISFIFO(before.st_mode) and sink.written:
                # An unfinished line tells the next stage that its input is incomplete.
                if select.select([], [1], [], 1)[1]:
                    os.write(1, b" ")
            elif os.fstat(1).st_size == before.st_size + sink.written:
                # Nobody else wrote to the file, so all that is new in it is ours to take back.
                os.ftruncate(1, before.st_size)
                os.lseek(1, before.st_size, os.SEEK_SET)
        raise
