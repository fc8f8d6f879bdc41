"""Widening a pipe, and telling the next stage of a failure when nothing was written to mark.

An empty pipe looks like no input at all, which $SEM_SPACE or another input would then make up for.
Linux lets both ends of a pipe see its permission bits, and the one for executing means nothing.
"""

import fcntl
import os
import stat
from contextlib import suppress

# The most that Linux allows an ordinary user, unless it is set otherwise.
WIDE_PIPE_BYTES = 1 << 20


def widen(descriptor: int) -> None:
    """Let a pipe hold more, so that its writer and reader work at once and not by turns."""
    with suppress(OSError, AttributeError):
        fcntl.fcntl(descriptor, fcntl.F_SETPIPE_SZ, WIDE_PIPE_BYTES)


def flag_failure(descriptor: int) -> None:
    with suppress(OSError):
        # A named pipe would keep the flag for its next use.
        if os.readlink(f"/proc/self/fd/{descriptor}").startswith("pipe:"):
            os.fchmod(descriptor, stat.S_IRWXU)


def is_flagged(descriptor: int) -> bool:
    """Whether a writer to this pipe has failed. It is known once the pipe has ended."""
    mode = os.fstat(descriptor).st_mode
    return stat.S_ISFIFO(mode) and stat.S_IMODE(mode) == stat.S_IRWXU
