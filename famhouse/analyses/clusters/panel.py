"""The inner operations of MCL, on a panel of columns at once, as SIMD instructions.

Numba will not vectorise a short loop over two arrays that might overlap, so these say it outright.
"""

from typing import Any

from llvmlite import ir
from numba import types

from famhouse.core.jit import intrinsic

WIDTH = 32
_VECTOR = ir.VectorType(ir.FloatType(), WIDTH)


def _row_pointer(context: Any, builder: Any, kind: Any, array: Any, row: Any) -> Any:
    data = context.make_array(kind)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [builder.mul(row, row.type(WIDTH))]), _VECTOR.as_pointer())


def _spread(builder: Any, value: Any) -> Any:
    first = builder.insert_element(_VECTOR(ir.Undefined), value, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), WIDTH)(None))


@intrinsic
def add_scaled(typing: Any, target: Any, i: Any, source: Any, k: Any, factor: Any) -> Any:
    """`target[i] += factor * source[k]`, for C-contiguous float32 arrays of WIDTH columns."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        into = _row_pointer(context, builder, target, *arguments[0:2])
        added = builder.load(_row_pointer(context, builder, source, *arguments[2:4]), align=4)
        scaled = builder.fmul(added, _spread(builder, arguments[4]))
        builder.store(builder.fadd(builder.load(into, align=4), scaled), into, align=4)

    return types.void(target, types.intp, source, types.intp, types.float32), generate


@intrinsic
def lanes_at_least(typing: Any, array: Any, i: Any, least: Any) -> Any:
    """A bit for each entry of `array[i]` that is `least` or more."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        row = builder.load(_row_pointer(context, builder, array, *arguments[0:2]), align=4)
        passing = builder.fcmp_ordered(">=", row, _spread(builder, arguments[2]))
        return builder.zext(builder.bitcast(passing, ir.IntType(WIDTH)), ir.IntType(64))

    return types.int64(array, types.intp, types.float32), generate


@intrinsic
def lowest_lane(typing: Any, lanes: Any) -> Any:
    """The place of the lowest bit that is set."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], ir.IntType(1)(0))

    return types.int64(types.int64), generate
