"""Where work that is done once a machine is kept."""

import os
import zlib
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from semtools.runtime.progress import note


def cache_folder() -> Path:
    """It may not exist, nor be possible to make."""
    # Code is loaded from here, so it must never depend on the folder that a command runs in.
    choices = (os.environ.get("XDG_CACHE_HOME", ""), os.path.expanduser("~/.cache"), os.devnull)
    return Path(next(filter(os.path.isabs, choices)), "semtools")


def note_unusable_cache() -> None:
    note(
        f"cannot write to {cache_folder()}, so every run starts slowly; "
        "set XDG_CACHE_HOME to a folder of your own"
    )


def cached(name: str, make: Callable[[], bytes], purpose: str) -> bytes:
    """A file's content, made again if missing or damaged, since its readers trust every byte."""
    path = cache_folder() / name
    with suppress(OSError), open(path, "rb") as file:
        recorded, content = file.read(4), file.read()
        if content and recorded == checksum(content):
            return content
    note(f"preparing {purpose}; later runs start at once")
    content = make()
    try:
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        from tempfile import TemporaryDirectory

        # Written aside, so that no other process reads half of it.
        with TemporaryDirectory(dir=path.parent) as folder:
            draft = Path(folder, name)
            draft.write_bytes(checksum(content) + content)
            os.replace(draft, path)
    except OSError:
        note_unusable_cache()
    return content


def checksum(content: bytes) -> bytes:
    return zlib.crc32(content).to_bytes(4)
