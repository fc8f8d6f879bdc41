"""Telling the next stage of a failure when nothing was written, and so nothing can be marked.

An empty pipe looks like no input at all, which $SEM_SPACE or another input would then make up for.
Linux lets both ends of a pipe see its permission bits, and the one for executing means nothing.
"""

import os
import stat
from contextlib import suppress


def flag_failure(descriptor: int) -> None:
    with suppress(OSError):
        # A named pipe would keep the flag for its next use.
        if os.readlink(f"/proc/self/fd/{descriptor}").startswith("pipe:"):
            os.fchmod(descriptor, stat.S_IRWXU)


def is_flagged(descriptor: int) -> bool:
    """Whether a writer to this pipe has failed. It is known once the pipe has ended."""
    mode = os.fstat(descriptor).st_mode
    return stat.S_ISFIFO(mode) and stat.S_IMODE(mode) == stat.S_IRWXU
