"""The rule for outputs: no file is both read and written by one command, or written twice.

Every output is claimed before the work and every input is checked as it is opened, so the rule
holds however a file is reached: by name, in a folder, through a link or by redirection.
"""

import os
import stat
from collections.abc import Hashable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass, field

from semtools.errors import UsageError

_REDIRECTION = "standard output"


@dataclass
class _Claims:
    # Empty files that standard output and error go to: the shell has only just made them.
    fresh: set[Hashable] = field(default_factory=set)
    # How the user named each output, by the file's identity.
    outputs: dict[Hashable, str] = field(default_factory=dict)
    # The outputs that are NPZ, and whether they will hold all that an NPZ input does.
    archives: set[Hashable] = field(default_factory=set)
    may_update: bool = False
    # Of all these files.
    inodes: set[int] = field(default_factory=set)
    has_read_standard_input: bool = False


_claims: ContextVar[_Claims | None] = ContextVar("claims", default=None)


def _identity(status: os.stat_result) -> Hashable:
    """None for a pipe or a device, which keeps nothing that could be lost."""
    return (status.st_dev, status.st_ino) if stat.S_ISREG(status.st_mode) else None


@contextmanager
def claiming() -> Iterator[None]:
    """Hold the rule for one command or library call."""
    claims = _Claims()
    for descriptor in (1, 2):
        with suppress(OSError):
            if not (status := os.fstat(descriptor)).st_size and _identity(status):
                claims.fresh.add(_identity(status))
                claims.inodes.add(status.st_ino)
    token = _claims.set(_claims.get() or claims)
    try:
        yield
    finally:
        _claims.reset(token)


def claim(target: str | int, is_archive: bool = False) -> None:
    """Say that the command will write to this path or file descriptor."""
    if not (claims := _claims.get()):
        return
    name = target if isinstance(target, str) else _REDIRECTION
    try:
        status = os.stat(target)
        identity = _identity(status)
        claims.inodes.add(status.st_ino)
    except FileNotFoundError:
        identity = os.path.realpath(name)
    if identity is None:
        return
    if identity in claims.outputs and {name, claims.outputs[identity]} != {_REDIRECTION}:
        raise UsageError(
            f"{claims.outputs[identity]} and {name} are the same file; give each result its own"
        )
    claims.outputs[identity] = name
    if is_archive and name != _REDIRECTION:
        claims.archives.add(identity)


def allow_update() -> None:
    """Let an NPZ output replace an NPZ input, because the result will hold all of that."""
    if claims := _claims.get():
        claims.may_update = True


def claim_standard_input() -> None:
    """Refuse to open it a second time, when it would seem empty."""
    if claims := _claims.get():
        if claims.has_read_standard_input:
            raise UsageError("standard input can be read only once; name a file for the others")
        claims.has_read_standard_input = True


def check_input(name: str, status: os.stat_result, is_archive: bool = False) -> None:
    """Refuse to read a file that the command will write."""
    claims, identity = _claims.get(), _identity(status)
    if not claims or identity not in claims.outputs:
        return
    if (output := claims.outputs[identity]) == _REDIRECTION:
        raise UsageError(f"{name} is both an input and where the output goes; write elsewhere")
    if not (is_archive and claims.may_update and identity in claims.archives):
        raise UsageError(f"writing {output} would replace an input; name another file")


def is_input(entry: os.DirEntry[str]) -> bool:
    """`check_input` for a folder's file; False for the one that `> folder/file` has just made."""
    claims = _claims.get()
    # The inode comes with the listing, so other files cost no system call.
    if not claims or entry.inode() not in claims.inodes:
        return True
    if _identity(entry.stat()) in claims.fresh:
        return False
    check_input(entry.path, entry.stat())
    return True
