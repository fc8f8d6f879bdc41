"""Hot loops, compiled by numba once a machine and afterwards loaded without importing it.

Importing numba and opening its own cache costs more than most of our jobs take. A kernel's
machine code needs neither, provided that it allocates nothing: callers pass every buffer.
Arguments are C-contiguous arrays, numbers, and named tuples of these; the result is an int,
a float or None. Kernels release the interpreter lock. NUMBA_BOUNDSCHECK=1 checks every index.
"""

import ctypes
import threading
from collections.abc import Callable
from functools import wraps
from typing import Any, ParamSpec, TypeVar

import numpy as np

from semtools.arrays import Array

P = ParamSpec("P")
R = TypeVar("R")

# The statuses by which numba's calling convention says that a value, or None, was returned.
_RETURNED = (0, -2)
_loading = threading.Lock()

# The width of a panel: a matrix of floats whose rows are summed in vector registers.
LANES = 32


def kernel(function: Callable[P, R]) -> Callable[P, R]:
    """Compile on first use, for each combination of argument types."""
    loaded: dict[Any, Any] = {}
    returns = function.__annotations__["return"]

    @wraps(function)
    def call(*args: Any, **kwargs: Any) -> Any:
        if kwargs:
            raise TypeError("kernels take positional arguments only")
        flat: list[Any] = []
        layout = tuple(_flatten(argument, flat) for argument in args)
        if layout not in loaded:
            with _loading:
                from semtools.kernels.cache import load

                loaded[layout] = loaded.get(layout) or load(function, layout)
        result = ctypes.c_double() if returns is float else ctypes.c_int64()
        failure = ctypes.c_void_p()
        if loaded[layout](ctypes.byref(result), ctypes.byref(failure), *flat) not in _RETURNED:
            raise IndexError(f"the kernel {function.__name__} failed")
        return result.value if returns else None

    return call


def inline(function: Callable[P, R]) -> Callable[P, R]:
    """Mark a function that only kernels call."""
    function.__dict__["inlined"] = True
    return function


def _flatten(argument: Any, flat: list[Any]) -> Any:
    """Append the argument as numba passes it, and return a hashable account of its type."""
    if isinstance(argument, np.ndarray):
        if not argument.flags.c_contiguous:
            raise TypeError("kernels take C-contiguous arrays")
        fields = (0, 0, argument.size, argument.itemsize, argument.ctypes.data)
        flat += map(ctypes.c_int64, (*fields, *argument.shape, *argument.strides))
        return argument.dtype, argument.ndim
    if isinstance(argument, tuple):
        return type(argument), tuple(_flatten(member, flat) for member in argument)
    if isinstance(argument, float | np.floating):
        flat.append(ctypes.c_double(float(argument)))
        return float
    flat.append(ctypes.c_int64(int(argument)))
    return int


# Processor instructions. `kernels.compiler` gives each its body.


def prefetch(array: Array, index: int) -> None:
    """Start fetching the element at this flat index, which may be out of range."""
    raise NotImplementedError


def load_eight(text: Array, offset: int) -> Any:
    """The eight bytes from this offset as a uint64, first byte lowest."""
    raise NotImplementedError


def trailing_zeros(bits: Any) -> int:
    raise NotImplementedError


def zero_lanes(panel: Array) -> Any:
    raise NotImplementedError


def add_row(panel: Array, start: int, factor: float, sums: Any) -> Any:
    """sums + factor * panel[start : start + LANES], in the type of `sums`. Nothing is checked."""
    raise NotImplementedError


def store_row(panel: Array, row: int, sums: Any) -> None:
    raise NotImplementedError
