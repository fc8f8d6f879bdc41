"""Turning a kernel into an object file with numba, or failing that into a numba function."""

from collections.abc import Callable
from functools import cache
from types import FunctionType
from typing import Any

import llvmlite.binding as llvm
import numba
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from semtools import kernels
from semtools.kernels import lanes
from semtools.kernels.fingerprint import globals_in, read_compiler_digest
from semtools.kernels.interpreter import as_typed

DIGEST = read_compiler_digest()

_OPTIONS: dict[str, Any] = {
    "nogil": True,
    "error_model": "numpy",
    # Lets sums vectorise and multiply-adds fuse, yet keeps infinities and NaN.
    "fastmath": {"reassoc", "contract", "nsz"},
}
# Code that stands alone: it counts no references and is never called with Python objects.
_STANDALONE = {"_nrt": False, "no_cpython_wrapper": True, "no_cfunc_wrapper": True}
_SCALARS = {int: types.int64, float: types.float64, None: types.none}


def compile_kernel(function: Callable[..., Any], layout: Any, target: Any, entry: str) -> bytes:
    arguments = tuple(map(_numba_type, layout))
    dispatcher = _jitted(function, True)
    dispatcher.compile(_SCALARS[function.__annotations__["return"]](*arguments))
    module = llvm.parse_assembly(dispatcher.inspect_llvm(arguments))
    for needed in module.functions:
        if needed.is_declaration and needed.name.startswith(("numba_", "NRT_", "Py")):
            raise TypeError(f"the kernel {function.__name__} needs numba's runtime: {needed.name}")
    compiled = module.get_function(dispatcher.overloads[arguments].fndesc.llvm_func_name)
    # Before the arguments come places for the result and for a failure.
    if len(list(compiled.arguments)) != 2 + sum(map(_machine_words, layout)):
        raise TypeError("numba passes arguments in a way that semtools does not know")
    compiled.name = entry
    return bytes(target.emit_object(module))


def through_numba(function: Callable[..., Any]) -> Callable[..., Any]:
    """The kernel by numba's public interface alone, compiled anew in every process."""
    dispatcher = _jitted(function, False)
    return lambda *arguments: dispatcher(*as_typed(arguments))


def _machine_words(layout: Any) -> int:
    if not isinstance(layout, tuple):
        return 1
    _, detail = layout
    return 5 + 2 * detail if isinstance(detail, int) else sum(map(_machine_words, detail))


def _numba_type(layout: Any) -> Any:
    if not isinstance(layout, tuple):
        return _SCALARS[layout]
    kind, detail = layout
    if isinstance(detail, int):
        return types.Array(numba.from_dtype(kind), detail, "C")
    return types.BaseTuple.from_types([_numba_type(member) for member in detail], kind)


@cache
def _jitted(function: Callable[..., Any], standalone: bool) -> Any:
    """A numba copy of the function that sees numba copies of its helpers."""
    names = dict(function.__globals__)
    for name in globals_in(function.__code__):
        if isinstance(helper := names.get(name), FunctionType):
            names[name] = _INSTRUCTIONS.get(helper) or _jitted(helper, standalone)
    copy = FunctionType(function.__code__, names, None, function.__defaults__, function.__closure__)
    options = _OPTIONS | _STANDALONE if standalone else _OPTIONS
    return numba.njit(copy, forceinline=hasattr(function, "inlined"), **options)


def _address(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, args[0])
    return builder.gep(array.data, [args[1]])


def _prefetch(_: Any, array: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        pointer, word = ir.IntType(8).as_pointer(), ir.IntType(32)
        shape = ir.FunctionType(ir.VoidType(), [pointer, word, word, word])
        fetch = builder.module.declare_intrinsic("llvm.prefetch", [pointer], shape)
        address = builder.bitcast(_address(context, builder, signature, args), pointer)
        builder.call(fetch, [address, word(0), word(3), word(1)])
        return context.get_dummy_value()

    return types.none(array, types.int64), emit


def _load_eight(_: Any, text: Any, offset: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        address = _address(context, builder, signature, args)
        return builder.load(builder.bitcast(address, ir.IntType(64).as_pointer()), align=1)

    return types.uint64(text, types.int64), emit


def _bytes_between(_: Any, text: Any, offset: Any, low: Any, high: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        vector = ir.VectorType(ir.IntType(8), kernels.WINDOW)
        address = builder.bitcast(_address(context, builder, signature, args), vector.as_pointer())
        window = builder.load(address, align=1)
        least, most = (lanes.spread(builder, bound, vector) for bound in args[2:])
        tests = (
            builder.icmp_unsigned(">=", window, least),
            builder.icmp_unsigned("<=", window, most),
        )
        return builder.bitcast(builder.and_(*tests), ir.IntType(kernels.WINDOW))

    return types.uint64(text, types.int64, types.uint8, types.uint8), emit


def _trailing_zeros(_: Any, bits: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.cttz(args[0], ir.IntType(1)(0))

    return types.int64(types.uint64), emit


_INSTRUCTIONS: dict[Any, Any] = {
    kernels.prefetch: intrinsic(_prefetch),
    kernels.load_eight: intrinsic(_load_eight),
    kernels.bytes_between: intrinsic(_bytes_between),
    kernels.trailing_zeros: intrinsic(_trailing_zeros),
    kernels.zero_lanes: intrinsic(lanes.zero_lanes),
    kernels.add_row: intrinsic(lanes.add_row),
    kernels.store_row: intrinsic(lanes.store_row),
}
