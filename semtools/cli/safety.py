"""Slips on the command line that would lose a file or silently drop an option."""

import os
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from semtools.errors import UsageError

_OUTPUTS = {"output": "-o", "save": "--save"}


def check_files(command: str, files: dict[str, Any]) -> None:
    """`files` holds the values of the options that name files."""
    inputs: list[str] = []
    for name, value in files.items():
        if value and name not in _OUTPUTS:
            inputs += [value] if isinstance(value, str) else value
    if files.get("save") and os.path.realpath(files["save"]) == os.path.realpath(
        files["output"] or ""
    ):
        raise UsageError("--save and -o name the same file; give the report another")
    for name, flag in _OUTPUTS.items():
        target = files.get(name)
        # Adding today's text to yesterday's counts loses nothing.
        if (
            not target
            or not os.path.isfile(target)
            or (command == "cooc" and target.endswith(".npz"))
        ):
            continue
        for path in inputs:
            with suppress(OSError):
                if os.path.samefile(path, target):
                    raise UsageError(f"{flag} {target} would replace an input; name another file")


def check_one_space(arguments: Sequence[str]) -> None:
    if sum(argument in ("-s", "--space") for argument in arguments) > 1:
        raise UsageError("only one space can be named; run the command once for each")
