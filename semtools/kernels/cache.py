"""Keeping kernels' machine code in the user's cache folder, and loading it."""

import ctypes
import zlib
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

import llvmlite.binding as llvm

from semtools.kernels.fingerprint import compiler_digest, fingerprint
from semtools.runtime.caching import cache_folder, note_unusable_cache
from semtools.runtime.progress import note

ENTRY = "semtools_kernel"

# Loaded code lives only as long as its engine.
_engines: list[Any] = []


def load(function: Callable[..., Any], layout: Any) -> Any:
    path = cache_folder() / f"{function.__name__}-{fingerprint(function, layout, _processor())}"
    code = _read(path)
    if code is None:
        _announce()
        from semtools.kernels.compiler import DIGEST, compile_kernel

        code = compile_kernel(function, layout, _target(), ENTRY)
        # Otherwise the compiler was edited after the name was made.
        if compiler_digest() == DIGEST:
            _write(path, code)
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), _target())
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    _engines.append(engine)
    if not (address := engine.get_function_address(ENTRY)):
        raise LookupError(f"{path} holds no kernel")
    return ctypes.CFUNCTYPE(ctypes.c_int)(address)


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
    try:
        path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
        path.write_bytes(_checksum(code) + code)
    except OSError:
        note_unusable_cache()
