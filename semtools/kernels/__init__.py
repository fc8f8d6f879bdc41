"""Hot loops, compiled by numba once a machine and afterwards loaded without importing it.

Importing numba and opening its own cache costs more than most of our jobs take. A kernel's
machine code needs neither, provided that it allocates nothing: callers pass every buffer.
Arguments are C-contiguous arrays, numbers, and named tuples of these; the result is an int,
a float or None. Kernels release the interpreter lock. NUMBA_BOUNDSCHECK=1 checks every index.

That rests on numba's private calling convention. If it fails, the same kernels run through plain
`numba.njit`; and under NUMBA_DISABLE_JIT=1 they run as Python.
"""

import ctypes
import os
import threading
from collections.abc import Callable
from functools import wraps
from typing import Any, ParamSpec, TypeVar

import numpy as np

from semtools.arrays import Array
from semtools.runtime.progress import note

P = ParamSpec("P")
R = TypeVar("R")

# The statuses by which numba's calling convention says that a value, or None, was returned.
_RETURNED = (0, -2)
_loading = threading.Lock()

# The width of a panel: a matrix of floats whose rows are summed in vector registers.
LANES = 32
# The bytes that `bytes_between` looks at.
WINDOW = 64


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
                loaded[layout] = loaded.get(layout) or _runner(function, layout)
        result = loaded[layout](args, flat)
        return returns(result) if returns else None

    return call


def _runner(function: Callable[..., Any], layout: Any) -> Callable[[Any, list[Any]], Any]:
    """What runs the kernel, given its arguments both as they came and flattened."""
    if os.environ.get("NUMBA_DISABLE_JIT", "0") not in ("", "0"):
        from semtools.kernels.interpreter import interpreted

        return lambda args, flat: interpreted(function)(*args)
    try:
        from semtools.kernels.cache import load

        machine_code = load(function, layout)
    except Exception as failure:
        if os.environ.get("SEM_TRACEBACK"):
            raise
        from semtools.kernels.compiler import through_numba

        note(
            f"cannot load compiled code ({type(failure).__name__}), so every run compiles it anew; "
            "install the versions of numba and llvmlite that semtools asks for"
        )
        return lambda args, flat: through_numba(function)(*args)
    result_type = ctypes.c_double if function.__annotations__["return"] is float else ctypes.c_int64

    def run(args: Any, flat: list[Any]) -> Any:
        result, failure = result_type(), ctypes.c_void_p()
        if machine_code(ctypes.byref(result), ctypes.byref(failure), *flat) not in _RETURNED:
            raise IndexError(f"the kernel {function.__name__} failed")
        return result.value

    return run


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


# Processor instructions. These bodies are for plain Python; `kernels.compiler` has the real ones.


def prefetch(array: Array, index: int) -> None:
    """Start fetching the element at this flat index, which may be out of range."""


def load_eight(text: Array, offset: int) -> Any:
    """The eight bytes from this offset as a uint64, first byte lowest."""
    return np.frombuffer(text[offset : offset + 8].tobytes(), "<u8")[0]


def bytes_between(text: Array, offset: int, low: int, high: int) -> Any:
    """A uint64 with a bit for each of WINDOW bytes, first byte lowest. Nothing is checked."""
    window = text[offset : offset + WINDOW]
    return load_eight(np.packbits((window >= low) & (window <= high), bitorder="little"), 0)


def trailing_zeros(bits: Any) -> int:
    return (int(bits) & -int(bits)).bit_length() - 1


def zero_lanes(panel: Array) -> Any:
    return np.zeros(LANES, panel.dtype)


def add_row(panel: Array, start: int, factor: float, sums: Any) -> Any:
    """sums + factor * panel[start : start + LANES], in the type of `sums`. Nothing is checked."""
    return sums + sums.dtype.type(factor) * np.asarray(panel).reshape(-1)[start : start + LANES]


def store_row(panel: Array, row: int, sums: Any) -> None:
    panel[row] = sums
