"""Instructions on a row of LANES numbers, which numba alone would not keep in registers."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import models, register_model

from semtools.kernels import LANES


class _Lanes(types.Type):
    def __init__(self, element: Any) -> None:
        self.element = element
        super().__init__(f"lanes({element})")


@register_model(_Lanes)
class _Model(models.PrimitiveModel):
    def __init__(self, manager: Any, lanes: _Lanes) -> None:
        element = manager.lookup(lanes.element).get_value_type()
        super().__init__(manager, lanes, ir.VectorType(element, LANES))  # type: ignore[no-untyped-call]


def _row(context: Any, builder: Any, signature: Any, args: Any) -> Any:
    matrix = context.make_array(signature.args[0])(context, builder, args[0])
    lanes = context.get_value_type(_Lanes(signature.args[0].dtype))
    return builder.gep(builder.bitcast(matrix.data, lanes.as_pointer()), [args[1]])


def spread(builder: Any, number: Any, vector: Any) -> Any:
    """A vector with the number in every lane."""
    empty, word = ir.Constant(vector, None), ir.IntType(32)
    first = builder.insert_element(empty, number, word(0))
    return builder.shuffle_vector(first, empty, ir.VectorType(word, vector.count)(None))


def zero_lanes(_: Any, panel: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return context.get_constant_null(signature.return_type)

    return _Lanes(panel.dtype)(panel), emit


def add_row(_: Any, panel: Any, start: Any, factor: Any, sums: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        address = builder.gep(context.make_array(panel)(context, builder, args[0]).data, [args[1]])
        lanes = context.get_value_type(_Lanes(panel.dtype))
        values = builder.load(builder.bitcast(address, lanes.as_pointer()), align=4)
        if panel.dtype != sums.element:
            values = builder.fpext(values, args[3].type)
        scaled = builder.fmul(spread(builder, args[2], args[3].type), values, flags=["contract"])
        return builder.fadd(args[3], scaled, flags=["contract"])

    return sums(panel, types.int64, sums.element, sums), emit


def store_row(_: Any, panel: Any, row: Any, sums: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        builder.store(args[2], _row(context, builder, signature, args), align=4)
        return context.get_dummy_value()

    return types.none(panel, types.int64, sums), emit
