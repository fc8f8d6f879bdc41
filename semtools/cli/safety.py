"""Slips on the command line that would lose a file or silently drop an option."""

import os
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from semtools.errors import UsageError

_OUTPUTS = {"path": "-o", "save": "--save"}
_NAMES_A_FILE = ("FILE", "INPUT", "TABLE", "GOLD")


def check_files(command: str, parameters: Sequence[Any], values: dict[str, Any]) -> None:
    inputs: list[str] = []
    for parameter in parameters:
        is_file = any(word in (parameter.metavar or "") for word in _NAMES_A_FILE)
        if is_file and parameter.name not in _OUTPUTS and (value := values.get(parameter.name)):
            inputs += [value] if isinstance(value, str) else value
    for name, flag in _OUTPUTS.items():
        target = values.get(name)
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
