"""Running a kernel as plain Python, for a debugger or a measure of coverage."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np


class _MachineArray(np.ndarray):
    """Integers are read as 64 bits and cut to fit when written, as they are in compiled code."""

    def __getitem__(self, index: Any) -> Any:
        value = super().__getitem__(index)
        return np.int64(value) if isinstance(value, np.integer) and value.itemsize < 8 else value

    def __setitem__(self, index: Any, value: Any) -> None:
        super().__setitem__(index, np.asarray(value).astype(self.dtype))

    def __iter__(self) -> Iterator[Any]:
        return map(self.__getitem__, range(len(self)))


def interpreted(function: Callable[..., Any]) -> Callable[..., Any]:
    def run(*arguments: Any) -> Any:
        # Hashes overflow on purpose.
        with np.errstate(all="ignore"):
            return function(*as_typed(arguments, _MachineArray))

    return run


def as_typed(argument: Any, array_type: type[Any] = np.ndarray) -> Any:
    """The argument with each number in it as an int64 or a float64, as kernels take them."""
    if isinstance(argument, np.ndarray):
        return argument.view(array_type)
    if isinstance(argument, tuple):
        members = (as_typed(member, array_type) for member in argument)
        return getattr(argument, "_make", tuple)(members)
    return np.float64(argument) if isinstance(argument, float | np.floating) else np.int64(argument)
