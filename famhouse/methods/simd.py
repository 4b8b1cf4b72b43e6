"""SIMD vectors as values inside kernels. LLVM lowers them to whatever the processor has.

The number of lanes follows from the type of the elements. Arrays are C-contiguous, and offsets count elements.
"""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import models, register_model

from famhouse.core.jit import intrinsic

BYTE_LANES, SHORT_LANES, FLOAT_LANES = 256, 64, 16
_LANES = {types.int8: BYTE_LANES, types.int16: SHORT_LANES, types.float32: FLOAT_LANES}
_INDEX = ir.IntType(32)


class Vector(types.Type):
    """Numba's type for a vector."""

    def __init__(self, dtype: Any) -> None:
        self.dtype, self.lanes = dtype, _LANES[dtype]
        super().__init__(f"Vector({dtype})")


@register_model(Vector)
class _InRegisters(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Vector) -> None:
        held_as = ir.VectorType(manager.lookup(kind.dtype).get_value_type(), kind.lanes)
        super().__init__(manager, kind, held_as)  # type: ignore[no-untyped-call]


def _pointer(context: Any, builder: Any, kind: Any, arguments: Any, lanes: int) -> Any:
    array, offset = arguments[:2]
    first = builder.gep(context.make_array(kind)(context, builder, array).data, [offset])
    return builder.bitcast(first, ir.VectorType(context.get_value_type(kind.dtype), lanes).as_pointer())


def _call(builder: Any, name: str, result: Any, *vectors: Any) -> Any:
    kind = vectors[0].type
    signature = ir.FunctionType(result, [kind] * len(vectors))
    element = kind.element.intrinsic_name
    function = cgutils.get_or_insert_function(builder.module, signature, f"llvm.{name}.v{kind.count}{element}")
    return builder.call(function, vectors)


@intrinsic
def load(typing: Any, array: Any, offset: Any) -> Any:
    """The elements from `offset` on."""
    kind = Vector(array.dtype)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_pointer(context, builder, array, arguments, kind.lanes), align=1)

    return kind(array, types.intp), generate


@intrinsic
def load_widened(typing: Any, array: Any, offset: Any) -> Any:
    """Bytes from `offset` on, as a vector of int16."""
    kind = Vector(types.int16)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        narrow = builder.load(_pointer(context, builder, array, arguments, kind.lanes), align=1)
        return builder.sext(narrow, context.get_value_type(kind))

    return kind(array, types.intp), generate


@intrinsic
def store(typing: Any, array: Any, offset: Any, vector: Any) -> Any:
    """Write a vector from `offset` on."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _pointer(context, builder, array, arguments, vector.lanes), align=1)

    return types.void(array, types.intp, Vector(array.dtype)), generate


@intrinsic
def spread(typing: Any, value: Any) -> Any:
    """`value` in every lane."""
    kind = Vector(value)

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        first = builder.insert_element(context.get_value_type(kind)(ir.Undefined), arguments[0], _INDEX(0))
        return builder.shuffle_vector(first, first, ir.VectorType(_INDEX, kind.lanes)(None))

    return kind(value), generate


@intrinsic
def shifted(typing: Any, vector: Any, places: Any, filler: Any) -> Any:
    """Lane k moved to k + `places`, which is a constant. The lanes left empty come from `filler`."""
    if not isinstance(places, types.IntegerLiteral):
        return None
    lanes = vector.lanes
    sources = [
        k if 0 <= k < lanes else lanes + k % lanes for k in range(-places.literal_value, lanes - places.literal_value)
    ]

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.shuffle_vector(arguments[0], arguments[2], ir.VectorType(_INDEX, lanes)(sources))

    return vector(vector, places, vector), generate


@intrinsic
def highest(typing: Any, vector: Any) -> Any:
    """The largest lane of a vector of integers."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _call(builder, "vector.reduce.smax", arguments[0].type.element, *arguments)

    return vector.dtype(vector), generate


def _lanewise(name: str) -> Callable[..., Any]:
    def operation(typing: Any, first: Any, second: Any) -> Any:
        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            if name in ("fadd", "fmul"):
                return getattr(builder, name)(*arguments)
            return _call(builder, name, arguments[0].type, *arguments)

        return first(first, first), generate

    return intrinsic(operation)


# For integers. Sums stop at the ends of the type's range.
saturating_add, larger, smaller = _lanewise("sadd.sat"), _lanewise("smax"), _lanewise("smin")
# For floats.
plus, times = _lanewise("fadd"), _lanewise("fmul")


@intrinsic
def times_plus(typing: Any, first: Any, second: Any, third: Any) -> Any:
    """`first * second + third`, for floats."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _call(builder, "fmuladd", arguments[0].type, *arguments)

    return first(first, first, first), generate


@intrinsic
def lanes_at_least(typing: Any, vector: Any, least: Any) -> Any:
    """A bit for each lane of a vector of floats that is no less than that of `least`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        passing = builder.fcmp_ordered(">=", *arguments)
        return builder.zext(builder.bitcast(passing, ir.IntType(vector.lanes)), ir.IntType(64))

    return types.int64(vector, vector), generate


@intrinsic
def lowest_lane(typing: Any, lanes: Any) -> Any:
    """The place of the lowest bit that is set."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], ir.IntType(1)(0))

    return types.int64(types.int64), generate
