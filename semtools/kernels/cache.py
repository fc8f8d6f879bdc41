"""Keeping kernels' machine code in the user's cache folder, and loading it."""

import ctypes
import os
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cache
from hashlib import sha256
from pathlib import Path
from typing import Any

import llvmlite
import llvmlite.binding as llvm

from semtools.runtime.caching import cache_folder
from semtools.runtime.progress import note

ENTRY = "semtools_kernel"

# Loaded code lives only as long as its engine.
_engines: list[Any] = []


def load(function: Callable[..., Any], layout: Any) -> Any:
    path = cache_folder() / f"{function.__name__}-{_fingerprint(function, layout)}"
    code = _read(path)
    if code is None:
        _announce()
        from semtools.kernels.compiler import compile_kernel

        code = compile_kernel(function, layout, _target(), ENTRY)
        _write(path, code)
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _target())
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    _engines.append(engine)
    return ctypes.CFUNCTYPE(ctypes.c_int)(engine.get_function_address(ENTRY))


@cache
def _announce() -> None:
    note("compiling this kind of job for this machine, once")


@cache
def _processor() -> tuple[str, str]:
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    return llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()


def _target() -> Any:
    name, features = _processor()
    target = llvm.Target.from_triple(llvm.get_process_triple())
    return target.create_target_machine(name, features, opt=3, jit=True)


def _fingerprint(function: Callable[..., Any], layout: Any) -> str:
    """Changes with anything that could change the machine code."""
    parts = [llvmlite.__version__, _processor(), os.environ.get("NUMBA_BOUNDSCHECK"), layout]
    parts += [_source(str(Path(__file__).with_name(name))) for name in ("compiler.py", "lanes.py")]
    parts += _ingredients(function)
    return sha256(repr(parts).encode()).hexdigest()[:24]


def _ingredients(function: Callable[..., Any]) -> Iterator[object]:
    yield function.__module__, _source(function.__code__.co_filename)
    for name in function.__code__.co_names:
        value = function.__globals__.get(name)
        if hasattr(value, "inlined") and callable(value):
            yield from _ingredients(value)
        elif isinstance(value, int | float):
            yield value


@cache
def _source(filename: str) -> bytes:
    return sha256(Path(filename).read_bytes()).digest()


def _checksum(code: bytes) -> bytes:
    return zlib.crc32(code).to_bytes(4, "little")


def _read(path: Path) -> bytes | None:
    with suppress(OSError):
        stored = path.read_bytes()
        if len(stored) > 4 and stored[:4] == _checksum(stored[4:]):
            return stored[4:]
    return None


def _write(path: Path, code: bytes) -> None:
    """A cache that cannot be written only costs time, and a torn file fails its checksum."""
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        path.write_bytes(_checksum(code) + code)
