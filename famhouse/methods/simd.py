"""SIMD vectors as values inside kernels. LLVM lowers them to whatever the processor has, with the same results.

The number of lanes follows from the type of the elements. Arrays are C-contiguous, and offsets count elements.
"""

from collections.abc import Callable, Iterable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import models, register_model

from famhouse.core.jit import intrinsic

# A wide vector of bytes fills eight registers, for loops with little else to hold.
BYTE_LANES, WIDE_LANES, INTEGER_LANES, FLOAT_LANES = 32, 256, 16, 16
_LANES = {types.int8: BYTE_LANES, types.int16: INTEGER_LANES, types.int32: INTEGER_LANES, types.float32: FLOAT_LANES}
_INDEX = ir.IntType(32)


class Vector(types.Type):
    """Numba's type for a vector."""

    def __init__(self, dtype: Any, lanes: int | None = None) -> None:
        self.dtype, self.lanes = dtype, lanes or _LANES[dtype]
        super().__init__(f"Vector({dtype}, {self.lanes})")


@register_model(Vector)
class _InRegisters(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Vector) -> None:
        held_as = ir.VectorType(manager.lookup(kind.dtype).get_value_type(), kind.lanes)
        super().__init__(manager, kind, held_as)  # type: ignore[no-untyped-call]


def _pointer(context: Any, builder: Any, kind: Any, arguments: Any, lanes: int) -> Any:
    array, offset = arguments[:2]
    first = builder.gep(context.make_array(kind)(context, builder, array).data, [offset])
    return builder.bitcast(first, ir.VectorType(context.get_value_type(kind.dtype), lanes).as_pointer())


def _call(builder: Any, name: str, result: Any, *values: Any) -> Any:
    """Call one of LLVM's intrinsics. `{}` in its name stands for the type of the first value."""
    kind = values[0].type
    name = name.format(f"v{kind.count}{kind.element.intrinsic_name}") if "{}" in name else name
    signature = ir.FunctionType(result, [value.type for value in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, signature, f"llvm.{name}"), values)


def _shuffle(builder: Any, first: Any, second: Any, sources: Iterable[int]) -> Any:
    """The lanes that `sources` names, counting through `first` and on into `second`."""
    lanes = list(sources)
    return builder.shuffle_vector(first, second, ir.VectorType(_INDEX, len(lanes))(lanes))


def _loading(lanes: int | None) -> Callable[..., Any]:
    def operation(typing: Any, array: Any, offset: Any) -> Any:
        kind = Vector(array.dtype, lanes)

        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            return builder.load(_pointer(context, builder, array, arguments, kind.lanes), align=1)

        return kind(array, types.intp), generate

    return intrinsic(operation)


def _spreading(lanes: int | None) -> Callable[..., Any]:
    def operation(typing: Any, value: Any) -> Any:
        kind = Vector(value, lanes)

        def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
            first = builder.insert_element(context.get_value_type(kind)(ir.Undefined), arguments[0], _INDEX(0))
            return _shuffle(builder, first, first, [0] * kind.lanes)

        return kind(value), generate

    return intrinsic(operation)


# load(array, offset): the elements from `offset` on. spread(value): `value` in every lane.
load, load_wide, spread, spread_wide = _loading(None), _loading(WIDE_LANES), _spreading(None), _spreading(WIDE_LANES)


@intrinsic
def load_widened(typing: Any, array: Any, offset: Any, like: Any) -> Any:
    """Bytes from `offset` on, as a vector of the same type as `like`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        narrow = builder.load(_pointer(context, builder, array, arguments, like.lanes), align=1)
        return builder.sext(narrow, arguments[2].type)

    return like(array, types.intp, like), generate


@intrinsic
def store(typing: Any, array: Any, offset: Any, vector: Any) -> Any:
    """Write a vector from `offset` on."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _pointer(context, builder, array, arguments, vector.lanes), align=1)

    return types.void(array, types.intp, Vector(array.dtype, vector.lanes)), generate


@intrinsic
def prefetch(typing: Any, array: Any, offset: Any) -> Any:
    """Start to bring an element into the cache."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = builder.bitcast(_pointer(context, builder, array, arguments, 1), cgutils.voidptr_t)
        _call(builder, "prefetch.p0", ir.VoidType(), address, _INDEX(0), _INDEX(3), _INDEX(1))

    return types.void(array, types.intp), generate


def _on_vectors(operation: Callable[..., Any]) -> Callable[..., Any]:
    """Make an intrinsic of `operation(builder, vector)` or `operation(builder, first, second)`, all of one type."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return operation(builder, *arguments)

    if operation.__code__.co_argcount == 2:
        return intrinsic(lambda typing, vector: (vector(vector), generate))
    return intrinsic(lambda typing, first, second: (first(first, first), generate))


def _lanewise(name: str) -> Callable[..., Any]:
    return _on_vectors(lambda builder, first, second: _call(builder, name + ".{}", first.type, first, second))


# For integers. Sums stop at the ends of the type's range, and differences of non-negative numbers at zero.
saturating_add, floored_minus = _lanewise("sadd.sat"), _lanewise("usub.sat")
larger, smaller = _lanewise("smax"), _lanewise("smin")
low_nibbles = _on_vectors(lambda builder, vector: builder.and_(vector, vector.type([15] * vector.type.count)))
high_nibbles = _on_vectors(lambda builder, vector: builder.lshr(vector, vector.type([4] * vector.type.count)))


def _arithmetic(name: str) -> Callable[..., Any]:
    def operation(builder: Any, first: Any, second: Any) -> Any:
        return getattr(builder, name if isinstance(first.type.element, ir.IntType) else f"f{name}")(first, second)

    return _on_vectors(operation)


# For floats, and for integers, which wrap around.
plus, minus, times = _arithmetic("add"), _arithmetic("sub"), _arithmetic("mul")


@_on_vectors
def where_positive(builder: Any, condition: Any, vector: Any) -> Any:
    """`vector` in the lanes where `condition` is above zero, and zero in the rest."""
    zero = vector.type(None)
    return builder.select(builder.icmp_signed(">", condition, zero), vector, zero)


@_on_vectors
def slid(builder: Any, vector: Any, following: Any) -> Any:
    """Lane k + 1 in lane k. The last lane is the first of `following`."""
    return _shuffle(builder, vector, following, range(1, vector.type.count + 1))


@_on_vectors
def spread_last(builder: Any, vector: Any) -> Any:
    """The last lane in every lane."""
    return _shuffle(builder, vector, vector, [vector.type.count - 1] * vector.type.count)


@_on_vectors
def running_max(builder: Any, vector: Any) -> Any:
    """In lane k the largest of lanes 0 to k, of 16 non-negative integers. Only the last step crosses the halves."""
    zero = vector.type(None)
    steps = [[k - step if k % 8 >= step else 16 for k in range(16)] for step in (1, 2, 4)]
    for sources in [*steps, [16] * 8 + [7] * 8]:
        vector = _call(builder, "smax.{}", vector.type, vector, _shuffle(builder, vector, zero, sources))
    return vector


@intrinsic
def look_up(typing: Any, table: Any, offset: Any, indices: Any) -> Any:
    """`table[offset + index]` for each lane of a vector of bytes from 0 to 15."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        entries, chosen = builder.load(_pointer(context, builder, table, arguments, 16), align=1), arguments[2]
        triple, _, features = context.codegen().magic_tuple()
        if "+avx2" in features:
            return _call(
                builder, "x86.avx2.pshuf.b", chosen.type, _shuffle(builder, entries, entries, range(32)), chosen
            )
        if "+ssse3" in features or triple.startswith(("aarch64", "arm64")):
            name = "x86.ssse3.pshuf.b.128" if "+ssse3" in features else "aarch64.neon.tbl1.{}"
            halves = (_shuffle(builder, chosen, chosen, range(first, first + 16)) for first in (0, 16))
            low, high = (_call(builder, name, entries.type, entries, half) for half in halves)
            return _shuffle(builder, low, high, range(32))
        found = chosen
        for lane in map(_INDEX, range(BYTE_LANES)):
            entry = builder.extract_element(entries, builder.extract_element(chosen, lane))
            found = builder.insert_element(found, entry, lane)
        return found

    return indices(table, types.intp, indices), generate


@intrinsic
def transpose_into(typing: Any, target: Any, at: Any, source: Any, offset: Any, places: Any, first: Any) -> Any:
    """Write 16 vectors of bytes from `at` on: lane k of vector c is `source[offset + places[first + k] + c]`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        to, to_offset, rows, row_offset, starts, first_start = arguments
        starts = builder.gep(context.make_array(places)(context, builder, starts).data, [first_start])

        def row(k: int) -> Any:
            start = builder.sext(builder.load(builder.gep(starts, [_INDEX(k)])), row_offset.type)
            return builder.load(_pointer(context, builder, source, (rows, builder.add(start, row_offset)), 16), align=1)

        vectors = [_shuffle(builder, row(k), row(k + 16), range(32)) for k in range(16)]
        # Interleaving vector k with vector k + 8, four times over, transposes each half.
        zips = [[half + part + k // 2 + k % 2 * 32 for half in (0, 16) for k in range(16)] for part in (0, 8)]
        for _ in range(4):
            vectors = [_shuffle(builder, vectors[k], vectors[k + 8], lanes) for k in range(8) for lanes in zips]
        for k, vector in enumerate(vectors):
            place = builder.add(to_offset, to_offset.type(k * BYTE_LANES))
            builder.store(vector, _pointer(context, builder, target, (to, place), BYTE_LANES), align=1)

    return types.void(target, types.intp, source, types.intp, places, types.intp), generate


@intrinsic
def highest(typing: Any, vector: Any) -> Any:
    """The largest lane of a vector of integers."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _call(builder, "vector.reduce.smax.{}", arguments[0].type.element, *arguments)

    return vector.dtype(vector), generate


@intrinsic
def times_plus(typing: Any, first: Any, second: Any, third: Any) -> Any:
    """`first * second + third`, for floats."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _call(builder, "fmuladd.{}", arguments[0].type, *arguments)

    return first(first, first, first), generate


@intrinsic
def lanes_at_least(typing: Any, vector: Any, least: Any) -> Any:
    """A bit for each lane of a vector that is no less than that of `least`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        passing = (builder.fcmp_ordered if vector.dtype == types.float32 else builder.icmp_signed)(">=", *arguments)
        return builder.zext(builder.bitcast(passing, ir.IntType(vector.lanes)), ir.IntType(64))

    return types.int64(vector, vector), generate


@intrinsic
def lowest_lane(typing: Any, lanes: Any) -> Any:
    """The place of the lowest bit that is set."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], ir.IntType(1)(0))

    return types.int64(types.int64), generate
