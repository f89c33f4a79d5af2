"""How Python's values become a guest's arguments, and its results become Python's."""

import operator
import struct
from collections.abc import Callable
from dataclasses import dataclass
from typing import SupportsIndex

from .fpu import from_bits, to_bits

MASK64 = (1 << 64) - 1


@dataclass(frozen=True)
class Double:
    """A C `double`. A plain Python float is passed as a C `float`."""

    value: float


@dataclass(frozen=True)
class Int64:
    """A 64-bit integer. A plain int from 2**31 to 2**32 - 1 is taken for an unsigned 32-bit one."""

    value: int


@dataclass(frozen=True)
class Int128:
    """A 128-bit integer, which fills a whole register."""

    value: int


Number = SupportsIndex | float | Double | Int64 | Int128


def within(value: SupportsIndex, bits: int) -> int:
    """The unsigned form of a signed or unsigned integer that fits in this many bits."""
    number = operator.index(value)
    if not -(1 << bits - 1) <= number < 1 << bits:
        raise OverflowError(f"{number:#x} does not fit in {bits} bits")
    return number & ((1 << bits) - 1)


def register_bits(value: Number) -> tuple[int, bool]:
    """What a register holds for this value, and whether that is a float register."""
    if isinstance(value, float):
        return to_bits(value), True
    if isinstance(value, Double):
        return int.from_bytes(struct.pack("<d", value.value), "little"), False
    if isinstance(value, (Int64, Int128)):
        return within(value.value, 64 if isinstance(value, Int64) else 128), False
    number = within(value, 64)
    return (number | 0xFFFFFFFF00000000 if number >> 31 == 1 else number), False


pack_value = struct.Struct("<QQ?7x").pack  # eep_value
RETURNED_SIZE = 24  # eep_returned: $v0, then $f0


def _field(layout: str) -> Callable[[bytes], int | float]:
    unpack = struct.Struct(layout).unpack_from
    return lambda returned: unpack(returned)[0]  # type: ignore[no-any-return]


RESULTS: dict[str, Callable[[bytes], int | float]] = {
    "i32": _field("<i"),
    "u32": _field("<I"),
    "i64": _field("<q"),
    "u64": _field("<Q"),
    "f64": _field("<d"),
    "u128": lambda returned: int.from_bytes(returned[:16], "little"),
    "f32": lambda returned: from_bits(int.from_bytes(returned[16:20], "little")),
}
