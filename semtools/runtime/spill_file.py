"""Scratch space in the temporary folder."""

import mmap
import os
import threading
from functools import cached_property
from typing import IO

from semtools.arrays import Array
from semtools.errors import SemError


class SpillFile:
    """The file has no name, so the system removes it however the process ends."""

    def __init__(self) -> None:
        self._size = 0
        self._writing = threading.Lock()

    @cached_property
    def _file(self) -> IO[bytes]:
        import tempfile

        # Left to find the folder, tempfile tries it with a named file, which a signal would strand.
        folder = os.environ.get("TMPDIR", "")
        return tempfile.TemporaryFile(dir=folder if os.path.isdir(folder) else None)

    def __del__(self) -> None:
        if self._size:
            self._file.close()

    def another(self) -> "SpillFile":
        return SpillFile()

    def put(self, array: Array) -> int:
        with self._writing:
            offset = self._size
            try:
                self._size += self._file.write(array.data)
                self._file.flush()
            except OSError as failure:
                raise SemError(
                    f"cannot spill to the temporary folder: {failure.strerror}; "
                    "point TMPDIR at a larger disk, or raise --memory"
                ) from None
        return offset

    def mapped(self) -> mmap.mmap:
        return mmap.mmap(self._file.fileno(), 0, access=mmap.ACCESS_READ)

    def get(self, offset: int, into: Array) -> None:
        rest = into.data.cast("B")
        while rest:
            count = os.preadv(self._file.fileno(), [rest], offset)
            if not count:
                raise SemError("the spill file is shorter than what was written; check the disk")
            rest, offset = rest[count:], offset + count
