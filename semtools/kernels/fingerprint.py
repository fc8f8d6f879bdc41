"""A name for a kernel's machine code that changes with anything that could change the code.

It is made from the live objects that numba would compile, not from their source files, which may
have been edited since they were imported.
"""

import os
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from hashlib import sha256
from importlib.util import find_spec
from opcode import EXTENDED_ARG, opmap
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import llvmlite
import numpy as np

from semtools.kernels import LANES

_LOAD_GLOBAL = opmap["LOAD_GLOBAL"]
_HARMLESS_VARIABLES = ("NUMBA_NUM_THREADS", "NUMBA_CACHE_DIR", "NUMBA_THREADING_LAYER")


def fingerprint(function: Callable[..., Any], layout: Any, processor: object) -> str:
    variables = sorted(
        (name, value)
        for name, value in os.environ.items()
        if name.startswith("NUMBA_") and name not in _HARMLESS_VARIABLES
    )
    tools = [sys.version, np.__version__, llvmlite.__version__, _numba_version(), compiler_digest()]
    settings = [processor, variables, _content(Path(".numba_config.yaml")), LANES]
    parts = [tools, settings, _described((function, layout), [])]
    return sha256(repr(parts).encode()).hexdigest()[:24]


@cache
def globals_in(code: CodeType) -> list[str]:
    """The global names that a function uses, with those of the functions within it."""
    # `dis` would tell the same, but takes as long as loading the kernels.
    own, high_bits = set(), 0
    for operation, argument in zip(code.co_code[::2], code.co_code[1::2], strict=True):
        if operation == _LOAD_GLOBAL:
            own.add(code.co_names[(high_bits | argument) >> 1])
        high_bits = (high_bits | argument) << 8 if operation == EXTENDED_ARG else 0
    return sorted(own.union(*(globals_in(c) for c in code.co_consts if isinstance(c, CodeType))))


def _described(value: Any, seen: list[Any]) -> object:
    """The value as plain data, whose `repr` is the same in every process."""
    if isinstance(value, FunctionType):
        if value in seen:
            return seen.index(value)
        seen.append(value)
        used = [value.__globals__.get(name) for name in globals_in(value.__code__)]
        modules = [each for each in used if isinstance(each, ModuleType) and each is not np]
        used += [vars(module).get(name) for module in modules for name in value.__code__.co_names]
        enclosed = [cell.cell_contents for cell in value.__closure__ or ()]
        manner = [value.__annotations__.get("return") is float, hasattr(value, "inlined")]
        return _described([value.__code__, used, enclosed, value.__defaults__, manner], seen)
    if isinstance(value, CodeType):
        body = [value.co_code, value.co_argcount, value.co_names, value.co_consts]
        return value.co_name, _described(body, seen)
    if isinstance(value, tuple | list):
        return getattr(value, "_fields", None), [_described(each, seen) for each in value]
    if isinstance(value, frozenset):
        return sorted(map(repr, value))
    if isinstance(value, np.ndarray):
        return value.dtype, value.shape, sha256(value.tobytes()).digest()
    if isinstance(value, type | ModuleType):
        members = getattr(value, "_fields", None) or getattr(value, "__members__", None)
        return value.__name__, members
    return value


@cache
def _numba_version() -> bytes:
    """Importing numba, or asking importlib.metadata, would take longer than many a job."""
    found = find_spec("numba")
    return _content(Path(found.origin).with_name("_version.py")) if found and found.origin else b""


@cache
def compiler_digest() -> bytes:
    """Of the compiler's source when it was first asked for. The compiler is imported later."""
    return read_compiler_digest()


def read_compiler_digest() -> bytes:
    files = (Path(__file__).with_name(name) for name in ("compiler.py", "lanes.py"))
    return sha256(b"".join(map(_content, files))).digest()


def _content(path: Path) -> bytes:
    with suppress(OSError):
        return path.read_bytes()
    return b""
