"""The dict that a side returns, as flat fields. Nothing is rounded or cut, since that could hide a difference."""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, TypeGuard

from . import fpu
from .errors import Error
from .views import Array

INTEGERS, FLOATS, TEXTS = "integers", "floats", "texts"
_SEQUENCES = (list, tuple, bytes, bytearray)


class BadResult(Error):
    """A side returned something that cannot be compared."""


class Source(NamedTuple):
    """Where in the guest's memory the `length` values from index `first` were read."""

    first: int
    length: int
    address: int
    stride: int
    size: int


@dataclass
class Field:
    """One field. A float is held as its bits."""

    name: str
    scalar: bool
    sort: str = INTEGERS
    unsigned: bool = False
    values: list[Any] = field(default_factory=list)
    sources: list[Source] = field(default_factory=list)

    def add(self, value: object) -> None:
        if isinstance(value, Array) and value.intact:
            size = int(value.type[1:]) // 8
            self.sources.append(Source(len(self.values), len(value), value.address, value.stride, size))
            self._extend(*((FLOATS, list(value.raw)) if value.type == "f32" else (INTEGERS, value)))
        elif isinstance(value, list | tuple) and not all(type(item) is int for item in value):
            for item in value:
                self.add(item)
        elif isinstance(value, list | tuple | bytes | bytearray):
            self._extend(INTEGERS, list(value))
        elif isinstance(bits := getattr(value, "bits", None), int) and 0 <= bits < 2**32:
            self._extend(FLOATS, [int(bits)])
        elif isinstance(value, int):
            self._extend(INTEGERS, [int(value)])
        elif isinstance(value, float):
            self._extend(FLOATS, [self._float_bits(value)])
        elif isinstance(value, str):
            if "\0" in value or any("\ud800" <= c <= "\udfff" for c in value):
                raise self._refusal(f"{value!r:.80} has a NUL or is not Unicode; return it as bytes")
            self._extend(TEXTS, [value])
        else:
            raise self._refusal(f"{value!r:.80} is {type(value).__name__}; expected int, bool, float, str, bytes, "
                                "or lists or tuples of them")

    def settle_sign(self) -> None:
        if self.sort == INTEGERS and self.values:
            low, high = min(self.values), max(self.values)
            self.unsigned = high >= 2**63
            if low < -2**63 or high >= 2**64:
                raise self._refusal("a number has more than 64 bits; split it, or return it as bytes")
            if self.unsigned and low < 0:
                raise self._refusal(f"{low} and {high} do not fit in one 64-bit type")

    def _extend(self, sort: str, values: list[Any]) -> None:
        if values:
            if self.values and sort != self.sort:
                raise self._refusal(f"it has both {self.sort} and {sort}; return them as two fields")
            self.sort = sort
            self.values += values

    def _float_bits(self, value: float) -> int:
        if not math.isfinite(value):
            raise self._refusal(f"the EE has no {value}; compute with eeparity.fpu, or return the bits")
        bits = fpu.to_bits(value)
        if fpu.from_bits(bits) != value:
            raise self._refusal(f"{value!r} is not exactly a 32-bit float. Compute with eeparity.fpu, or, for a "
                                'double, return struct.pack("<d", x)')
        return bits

    def _refusal(self, why: str) -> BadResult:
        return BadResult(f"field {self.name}: {why}")


def _is_nested(value: object) -> TypeGuard[list[object] | tuple[object, ...]]:
    return isinstance(value, list | tuple) and any(isinstance(item, _SEQUENCES) for item in value)


def _shape(rows: Iterable[object]) -> Iterator[int]:
    """Each row's length, or a value could be in the wrong row and still match. A row of rows counts negative."""
    for row in rows:
        if _is_nested(row):
            yield -len(row)
            yield from _shape(row)
        else:
            yield len(row) if isinstance(row, _SEQUENCES) else 1


def flatten(result: object) -> list[Field]:
    """Raises BadResult unless `result` is a dict of at least one field."""
    if not isinstance(result, Mapping) or not result:
        raise BadResult(f'the function returned {result!r:.80}; expected a dict of fields, such as {{"count": 3}}')
    fields = []
    for name, value in result.items():
        if not isinstance(name, str) or not name.isprintable() or not 0 < len(name.encode()) < 64:
            raise BadResult(f"a field is named {name!r:.80}; expected a str of 1 to 63 bytes")
        fields.append(Field(name, scalar=not isinstance(value, _SEQUENCES)))
        fields[-1].add(value)
        fields[-1].settle_sign()
        if _is_nested(value):
            shape = f"{name}.shape"
            if shape in result or len(shape.encode()) >= 64:
                raise BadResult(f"field {name} has rows, whose lengths cannot be named {shape}; rename it")
            fields.append(Field(shape, scalar=False, values=list(_shape(value))))
    return fields
