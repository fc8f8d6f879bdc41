"""Where work that is done once a machine is kept."""

import os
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
