"""Scanning 64 rows at a time, with machine instructions that numba does not expose.

Nothing is sorted and no heap is kept. A query's distances lie in one array of integers (or of
non-negative floats, whose bits order alike), and the k-th is found by bisection and counting.
"""

from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import intrinsic

from featsift.numeric.kernel import subkernel

LANES = 64


def padded(n_rows: int) -> int:
    """Round up to whole words."""
    return -(-n_rows // LANES) * LANES


@subkernel
def kth_bound(keys: np.ndarray, length: int, k: int, low: int, high: int, excess: int) -> int:
    """A limit in [low, high] that admits the k least keys and their ties.

    It admits no others but those within `excess` of the k-th.
    """
    while high - low > excess:
        middle, count = (low + high) >> 1, 0
        for first in range(0, length, LANES):
            count += count_bits(at_most(keys, first, middle))
        if count == k:
            return middle
        low = low if count > k else middle + 1
        high = middle if count > k else high
    return high


@subkernel
def append_rows(word: int, first: int, rows: np.ndarray, count: int) -> int:
    """Append first + i for each bit i of the word, and return the new count.

    Most words have one bit or none. Writing one row in any case spares a branch that the processor
    cannot foresee, so `rows` needs a place to spare.
    """
    end = count + count_bits(word)
    while True:
        rows[np.uint64(count)] = first + lowest_bit(word)
        word &= word - 1
        count += 1
        if not word:
            return end


@intrinsic
def at_most(_: Any, values: Any, first: Any, limit: Any) -> Any:
    """Bit i says whether values[first + i] <= limit, for 64 contiguous signed integers."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        array, offset, bound = arguments
        loaded = builder.load(_address(context, builder, values, array, offset), align=1)
        one = builder.insert_element(loaded.type(None), bound, ir.IntType(32)(0))
        bounds = builder.shuffle_vector(one, one, ir.VectorType(ir.IntType(32), LANES)(None))
        return builder.bitcast(builder.icmp_signed("<=", loaded, bounds), ir.IntType(LANES))

    return types.int64(values, types.intp, values.dtype), emit


@intrinsic
def lower(_: Any, minima: Any, place: Any, values: Any, first: Any) -> Any:
    """Lower minima[place + i] to values[first + i], for 64 contiguous signed integers."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        target = _address(context, builder, minima, *arguments[:2])
        old = builder.load(target, align=1)
        new = builder.load(_address(context, builder, values, *arguments[2:]), align=1)
        builder.store(builder.select(builder.icmp_signed("<", new, old), new, old), target, align=1)
        return context.get_dummy_value()

    return types.void(minima, types.intp, values, types.intp), emit


@intrinsic
def key_of(_: Any, number: Any) -> Any:
    """The bits of a float32. If floats are not negative, their keys order as they do."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.bitcast(arguments[0], ir.IntType(32))

    return types.int32(types.float32), emit


@intrinsic
def float_of(_: Any, key: Any) -> Any:
    """The float32 that has this key."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.bitcast(arguments[0], ir.FloatType())

    return types.float32(types.int32), emit


@intrinsic
def count_bits(_: Any, word: Any) -> Any:
    """The number of ones."""
    return word(word), lambda context, builder, signature, words: builder.ctpop(words[0])


@intrinsic
def lowest_bit(_: Any, word: Any) -> Any:
    """The position of the lowest one, or 64 if there is none."""
    nonzero = ir.IntType(1)(0)  # a promise that is not made
    return word(word), lambda context, builder, signature, words: builder.cttz(words[0], nonzero)


def _address(context: Any, builder: Any, array_type: Any, array: Any, offset: Any) -> Any:
    """A pointer to 64 elements of an array."""
    vector = ir.VectorType(ir.IntType(array_type.dtype.bitwidth), LANES)
    data = context.make_array(array_type)(context, builder, array).data
    return builder.bitcast(builder.gep(data, [offset]), vector.as_pointer())
