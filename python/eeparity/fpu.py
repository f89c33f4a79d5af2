"""The Emotion Engine's single floats, for ports written in Python.

`manual`, `console` and `ieee` are the three float models. Their methods take and give Python floats:

    from eeparity.fpu import console as f

    height = f.madd(base, scale, f.from_int(roll))

A Python float holds every EE float exactly, so nothing is lost between two operations. Any other number, such as
the literal 0.1, is first rounded to the nearest single, as the compiler did. The EE has no infinities or NaNs: an
exponent field of 255 is an ordinary exponent, and the largest number is `MAX`, just under 2**129.
"""

from __future__ import annotations

import ctypes
import math
import operator
import struct
from collections.abc import Callable
from typing import Any

from . import _native

__all__ = ["MAX", "Model", "console", "from_bits", "ieee", "manual", "model", "to_bits"]

MAX = (2 - 2.0**-23) * 2.0**128
"""The largest EE float, 0x7FFFFFFF, which is the result of an overflow or a division by zero."""

_SINGLE = struct.Struct("<f")
_WORD = struct.Struct("<I")
_EXPONENT = 0x7F800000
_EXPONENT_ONE = 0x00800000


def from_bits(bits: int) -> float:
    """The number that 32 bits stand for. It is always finite, and `to_bits` gives the same bits back.

    0x7F800000 is 2**128. A denormal has its IEEE value, although the EE computes with it as zero.
    """
    if not 0 <= operator.index(bits) <= 0xFFFFFFFF:
        raise ValueError(f"a float has 32 bits, from 0 to 0xffffffff; got {bits:#x}")
    if bits & _EXPONENT == _EXPONENT:
        return 2 * from_bits(bits - _EXPONENT_ONE)
    value: float = _SINGLE.unpack(_WORD.pack(bits))[0]
    return value


def to_bits(value: float) -> int:
    """The bits of the EE float nearest to `value`, with ties to even. Anything finite above `MAX` gives `MAX`.

    The infinities have their IEEE bits, and every NaN is 0x7FC00000.
    """
    if abs(value) < 2.0**127:
        bits: int = _WORD.unpack(_SINGLE.pack(value))[0]
        return bits
    if value != value:
        return 0x7FC00000
    sign = 0x80000000 if value < 0 else 0
    if abs(value) == math.inf:
        return sign | _EXPONENT
    # An eighth of it is in the host's range, and has the same digits.
    return sign | to_bits(math.ldexp(min(abs(value), MAX), -3)) + 3 * _EXPONENT_ONE


def _declare(name: str, result: Any, *arguments: Any) -> Callable[..., int]:
    return ctypes.PYFUNCTYPE(result, *arguments)((f"eep_f32_{name}", _native.lib))


# An eep_f32 is a struct of one uint32_t, which 64-bit Linux passes and returns like that integer.
_F32, _MODEL = ctypes.c_uint32, ctypes.c_int
_add, _sub, _mul, _div, _rsqrt = (
    _declare(name, _F32, _MODEL, _F32, _F32) for name in ("add", "sub", "mul", "div", "rsqrt"))
_madd, _msub = (_declare(name, _F32, _MODEL, _F32, _F32, _F32) for name in ("madd", "msub"))
_eq, _lt, _le = (_declare(name, ctypes.c_bool, _MODEL, _F32, _F32) for name in ("eq", "lt", "le"))
_abs, _neg = (_declare(name, _F32, _F32) for name in ("abs", "neg"))
_min, _max = (_declare(name, _F32, _F32, _F32) for name in ("min", "max"))
_sqrt = _declare("sqrt", _F32, _MODEL, _F32)
_from_fixed = _declare("from_fixed", _F32, _MODEL, ctypes.c_int32, ctypes.c_uint)
_to_fixed = _declare("to_fixed", ctypes.c_int32, _F32, ctypes.c_uint)


def _fraction_bits(point: int) -> int:
    if not 0 <= point <= 31:
        raise ValueError(f"a fixed-point number has 0 to 31 fraction bits; got {point}")
    return point


class Model:
    """One way to compute with floats. Use `manual`, `console` or `ieee`; each method is one instruction."""

    def __init__(self, name: str, number: int) -> None:
        self.name = name
        self._number = number

    def __repr__(self) -> str:
        return f"eeparity.fpu.{self.name}"

    def add(self, a: float, b: float) -> float:
        """a + b"""
        return from_bits(_add(self._number, to_bits(a), to_bits(b)))

    def sub(self, a: float, b: float) -> float:
        """a - b"""
        return from_bits(_sub(self._number, to_bits(a), to_bits(b)))

    def mul(self, a: float, b: float) -> float:
        """a * b. On the console that is not always b * a: keep the order of the instruction (fs, ft)."""
        return from_bits(_mul(self._number, to_bits(a), to_bits(b)))

    def div(self, a: float, b: float) -> float:
        """a / b"""
        return from_bits(_div(self._number, to_bits(a), to_bits(b)))

    def sqrt(self, a: float) -> float:
        """The square root. The EE ignores the operand's sign."""
        return from_bits(_sqrt(self._number, to_bits(a)))

    def rsqrt(self, a: float, b: float) -> float:
        """a / sqrt(b)"""
        return from_bits(_rsqrt(self._number, to_bits(a), to_bits(b)))

    def madd(self, acc: float, a: float, b: float) -> float:
        """acc + a * b, not fused, for an accumulator that was not itself written by an overflow."""
        return from_bits(_madd(self._number, to_bits(acc), to_bits(a), to_bits(b)))

    def msub(self, acc: float, a: float, b: float) -> float:
        """acc - a * b, like `madd`."""
        return from_bits(_msub(self._number, to_bits(acc), to_bits(a), to_bits(b)))

    def eq(self, a: float, b: float) -> bool:
        """a == b. On the EE all zeros are equal, and a denormal is a zero."""
        return bool(_eq(self._number, to_bits(a), to_bits(b)))

    def lt(self, a: float, b: float) -> bool:
        """a < b"""
        return bool(_lt(self._number, to_bits(a), to_bits(b)))

    def le(self, a: float, b: float) -> bool:
        """a <= b"""
        return bool(_le(self._number, to_bits(a), to_bits(b)))

    def abs(self, a: float) -> float:
        """`a` with its sign cleared, the same in every model."""
        return from_bits(_abs(to_bits(a)))

    def neg(self, a: float) -> float:
        """`a` with its sign flipped, the same in every model."""
        return from_bits(_neg(to_bits(a)))

    def min(self, a: float, b: float) -> float:
        """The smaller, the same in every model. -0.0 is below 0.0."""
        return from_bits(_min(to_bits(a), to_bits(b)))

    def max(self, a: float, b: float) -> float:
        """The larger, the same in every model. 0.0 is above -0.0."""
        return from_bits(_max(to_bits(a), to_bits(b)))

    def from_int(self, n: int) -> float:
        """cvt.s.w: a signed 32-bit integer as a float."""
        return self.from_fixed(n, 0)

    def to_int(self, a: float) -> int:
        """cvt.w.s: truncates toward zero and saturates at 32 bits, in every model."""
        return self.to_fixed(a, 0)

    def from_fixed(self, n: int, point: int) -> float:
        """Like `from_int`, for a number with `point` fraction bits, as VU0's vitof does with 0, 4, 12 and 15."""
        if not -2**31 <= operator.index(n) < 2**31:
            raise ValueError(f"the EE converts signed 32-bit integers; got {n}")
        return from_bits(_from_fixed(self._number, n, _fraction_bits(point)))

    def to_fixed(self, a: float, point: int) -> int:
        """Like `to_int`, for a number with `point` fraction bits, as VU0's vftoi does."""
        return _to_fixed(to_bits(a), _fraction_bits(point))


manual = Model("manual", 0)
"""The exact result, truncated toward zero."""

console = Model("console", 1)
"""The bits that the silicon gives."""

ieee = Model("ieee", 2)
"""What a port gets from plain floats: IEEE 754, rounded to nearest.

This model reads an exponent field of 255 as an infinity or a NaN. Its results come through `from_bits` like all
others, and like a machine's, so an infinity shows as 2**128 and a NaN as 1.5 * 2**128.
"""


def model(name: str) -> Model:
    """The model called "manual", "console" or "ieee", in any letter case."""
    for candidate in manual, console, ieee:
        if candidate.name == name.lower():
            return candidate
    raise ValueError(f"no float model is called {name!r}; there are manual, console and ieee")
