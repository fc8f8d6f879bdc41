"""Writing a command's result so that a failure leaves nothing that looks whole."""

import codecs
import fcntl
import os
import re
import select
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import IO, Any, Protocol

from semtools.errors import SemError, escaped
from semtools.formats.streams.claims import claim
from semtools.formats.streams.header import FAILURE_MARK
from semtools.formats.streams.sources import suffix_of
from semtools.runtime.pipes import WIDE_PIPE_BYTES, widen

STANDARD_OUTPUT = "-"
_DESCRIPTOR = re.compile(
    r"/dev/(?:(?P<out>stdout)|(?P<err>stderr))|/(?:dev|proc/self)/fd/(?P<number>\d{1,9})"
)


class Sink(Protocol):
    def write(self, data: Any, /) -> int: ...


def is_terminal(path: str | None) -> bool:
    return _descriptor(path) == 1 and os.isatty(1)


def output_suffix(path: str | None) -> str:
    """The extension of the named file, or of the one that standard output is redirected to."""
    if _descriptor(path) != 1:
        return suffix_of(str(path))
    with suppress(OSError):
        return suffix_of(os.readlink("/proc/self/fd/1"))
    with suppress(OSError, AttributeError):
        # macOS has no /proc.
        name = fcntl.fcntl(1, getattr(fcntl, "F_GETPATH"), bytes(1024))  # noqa: B009
        return suffix_of(os.fsdecode(name.rstrip(b"\0")))
    return ""


def is_appended(path: str | None) -> bool:
    """Whether the result joins what others wrote, in a file whose name then says little of it."""
    descriptor = _descriptor(path)
    return descriptor is not None and os.fstat(descriptor).st_size > 0


def check_writable(path: str | None) -> None:
    """Fail before the work, not after it."""
    if (descriptor := _descriptor(path)) is not None:
        if not _is_open_for_writing(descriptor):
            raise SemError("the output is closed; redirect it, or name a file with -o")
        return
    path = str(path)
    if not path or os.path.isdir(path):
        raise SemError(f"'{path}' is {'a folder' if path else 'no name'}; name a file to write")
    if not os.path.isdir(folder := os.path.dirname(path) or "."):
        raise SemError(f"cannot write {path}: there is no folder {folder}; make it first")
    try:
        with suppress(FileNotFoundError):
            # Renaming over a file would ignore that it is read-only.
            if not os.stat(path).st_mode & 0o222 or not os.access(path, os.W_OK):
                raise SemError(f"cannot write {path}: it is read-only; name another file")
        if not _is_device(path):
            # Only trying tells, with read-only disks, quotas and access lists.
            open(draft := _draft_of(os.path.realpath(path)), "xb").close()
            os.unlink(draft)
    except OSError as failure:
        reason = (failure.strerror or "").lower()
        raise SemError(f"cannot write {path}: {reason}; name another file") from None


def claim_output(path: str | None, is_archive: bool = False) -> None:
    """Keep the command from reading this file, and from writing another result to it."""
    descriptor = _descriptor(path)
    claim(str(path) if descriptor is None else descriptor, is_archive)


def _descriptor(path: str | None) -> int | None:
    """The open file that this name stands for. Opening it anew would undo a `>>`."""
    if path is None or path == STANDARD_OUTPUT:
        return 1
    named = _DESCRIPTOR.fullmatch(os.path.abspath(path))
    if not named and os.path.islink(path) and os.path.exists(path):
        return _descriptor(os.path.join(os.path.dirname(path) or ".", os.readlink(path)))
    return (1 if named["out"] else 2 if named["err"] else int(named["number"])) if named else None


def _is_open_for_writing(descriptor: int) -> bool:
    try:
        return fcntl.fcntl(descriptor, fcntl.F_GETFL) & os.O_ACCMODE != os.O_RDONLY
    except OSError:
        return False


def _is_device(path: str) -> bool:
    return os.path.exists(path) and not os.path.isfile(path)


def _draft_of(path: str) -> str:
    """A hidden name beside the file, with the same extension."""
    folder, name = os.path.split(path)
    return os.path.join(folder, f".{os.urandom(4).hex()}.{name[-50:]}")


@contextmanager
def open_sink(path: str | None, has_colours: bool = False) -> Iterator[Sink]:
    """A named file appears only when it is complete, compressed if its name says so.

    A terminal gets control characters escaped, unless they are the writer's own colours.
    """
    if (descriptor := _descriptor(path)) is not None:
        with _streaming(descriptor, has_colours) as sink:
            yield sink
    elif _is_device(str(path)):
        with open(str(path), "wb") as device, _streaming(device.fileno(), has_colours) as sink:
            yield sink
    else:
        with _replacing(os.path.realpath(str(path))) as file:
            yield file


@contextmanager
def _replacing(path: str) -> Iterator[IO[bytes]]:
    draft = _draft_of(path)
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


class _Stream:
    def __init__(self, descriptor: int) -> None:
        self._descriptor = descriptor
        # A signal may strike inside a write, and then only bounds on its progress are known.
        self.written = self.attempted = 0

    def write(self, data: Any) -> int:
        rest = view = memoryview(data).cast("B")
        # A user's pipes share an allowance, so only those that carry much are widened.
        if self.attempted < 8 * WIDE_PIPE_BYTES <= self.attempted + len(view):
            widen(self._descriptor)
        self.attempted += len(view)
        while rest:
            count = os.write(self._descriptor, rest)
            self.written += count
            rest = rest[count:]
        return len(view)


class _Escaping:
    def __init__(self, sink: Sink) -> None:
        self._sink = sink
        self._decode = codecs.getincrementaldecoder("utf-8")("backslashreplace").decode

    def write(self, data: Any) -> int:
        self._sink.write(escaped(self._decode(bytes(data)), kept="\t\n").encode())
        return memoryview(data).nbytes


@contextmanager
def _streaming(descriptor: int, has_colours: bool) -> Iterator[Sink]:
    """On a failure, what was written is taken back, or else marked as incomplete."""
    before, sink = os.fstat(descriptor), _Stream(descriptor)
    try:
        yield _Escaping(sink) if os.isatty(descriptor) and not has_colours else sink
    except BaseException:
        with suppress(OSError):
            growth = os.fstat(descriptor).st_size - before.st_size
            if stat.S_ISREG(before.st_mode) and sink.written <= growth <= sink.attempted:
                # Nobody else wrote to the file, so all that is new in it is ours to take back.
                os.ftruncate(descriptor, before.st_size)
                os.lseek(descriptor, before.st_size, os.SEEK_SET)
            elif sink.attempted and not os.isatty(descriptor):
                _mark_failure(descriptor)
        raise


def _mark_failure(descriptor: int) -> None:
    if select.select([], [descriptor], [], 0)[1]:
        os.write(descriptor, FAILURE_MARK)
        return
    # The pipe is full. A child waits for the next stage to catch up, so that we can stop at once.
    nowhere = [(os.POSIX_SPAWN_OPEN, number, os.devnull, os.O_RDWR, 0) for number in (0, 2)]
    actions: list[Any] = [(os.POSIX_SPAWN_DUP2, descriptor, 1), *nowhere]
    command = [b"sh", b"-c", b'printf %s "$0"', FAILURE_MARK]
    os.posix_spawn("/bin/sh", command, {}, file_actions=actions)
