"""Turning a kernel into an object file with numba."""

from collections.abc import Callable
from types import FunctionType
from typing import Any

import llvmlite.binding as llvm
import numba
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from semtools import kernels
from semtools.kernels import lanes

_OPTIONS: dict[str, Any] = {
    "_nrt": False,
    "error_model": "numpy",
    # Lets sums vectorise and multiply-adds fuse, yet keeps infinities and NaN.
    "fastmath": {"reassoc", "contract", "nsz"},
    "no_cpython_wrapper": True,
    "no_cfunc_wrapper": True,
}
_SCALARS = {int: types.int64, float: types.float64, None: types.none}


def compile_kernel(function: Callable[..., Any], layout: Any, target: Any, entry: str) -> bytes:
    arguments = tuple(map(_numba_type, layout))
    dispatcher = _jitted(function)
    dispatcher.compile(_SCALARS[function.__annotations__["return"]](*arguments))
    module = llvm.parse_assembly(dispatcher.inspect_llvm(arguments))
    for needed in module.functions:
        if needed.is_declaration and needed.name.startswith(("numba_", "NRT_", "Py")):
            raise TypeError(f"the kernel {function.__name__} needs numba's runtime: {needed.name}")
    module.get_function(dispatcher.overloads[arguments].fndesc.llvm_func_name).name = entry
    return bytes(target.emit_object(module))


def _numba_type(layout: Any) -> Any:
    if not isinstance(layout, tuple):
        return _SCALARS[layout]
    kind, detail = layout
    if isinstance(detail, int):
        return types.Array(numba.from_dtype(kind), detail, "C")
    return types.BaseTuple.from_types([_numba_type(member) for member in detail], kind)


_dispatchers: dict[Any, Any] = {}


def _jitted(function: Callable[..., Any]) -> Any:
    """A numba copy of the function that sees numba copies of its helpers."""
    if function not in _dispatchers:
        names = dict(function.__globals__)
        for name in function.__code__.co_names:
            if isinstance(helper := names.get(name), FunctionType):
                names[name] = _INSTRUCTIONS.get(helper) or _jitted(helper)
        copy = FunctionType(function.__code__, names)
        _dispatchers[function] = numba.njit(
            copy, forceinline=hasattr(function, "inlined"), **_OPTIONS
        )
    return _dispatchers[function]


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


def _trailing_zeros(_: Any, bits: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.cttz(args[0], ir.IntType(1)(0))

    return types.int64(types.uint64), emit


_INSTRUCTIONS: dict[Any, Any] = {
    kernels.prefetch: intrinsic(_prefetch),
    kernels.load_eight: intrinsic(_load_eight),
    kernels.trailing_zeros: intrinsic(_trailing_zeros),
    kernels.zero_lanes: intrinsic(lanes.zero_lanes),
    kernels.add_row: intrinsic(lanes.add_row),
    kernels.store_row: intrinsic(lanes.store_row),
}
