"""The keys of a kind of case: from a range or a list to the library's eep_key, and from a case back to a value."""

from __future__ import annotations

import ctypes
import re
from collections.abc import Iterable, Mapping

_OPTIONAL, _WIDE, _SWEPT, _NUMBERS = 1, 4, 16, 32
_STEP_SHIFT, _STEP_LIMIT = 8, 2**24
_MOST_LISTED = 65536
_INT64 = range(-2**63, 2**63)


class Row(ctypes.Structure):
    """eep_key"""

    _fields_ = [("name", ctypes.c_char_p), ("min", ctypes.c_int64), ("max", ctypes.c_int64),
                ("fallback", ctypes.c_int64), ("flags", ctypes.c_uint), ("length", ctypes.c_uint),
                ("choices", ctypes.POINTER(ctypes.c_char_p)), ("fallback_of", ctypes.c_void_p),
                ("parse", ctypes.c_void_p)]


class Key:
    """One key. `defaults` are those of the function's parameters."""

    def __init__(self, name: str, values: Iterable[int] | Iterable[str], defaults: Mapping[str, object]) -> None:
        if isinstance(values, str | bytes) or not isinstance(values, Iterable):
            raise TypeError(f"key {name} is {values!r}; expected a range, or a list of whole numbers or of words")
        self.name = name
        self.row = Row(name=name.lower().encode())
        self._listed: dict[str, object] = {}
        if isinstance(values, range) and values and abs(values.step) < _STEP_LIMIT:
            self._take_range(values if values.step > 0 else values[::-1])
            self.example = str(values[0])
        else:
            # A set's order differs from run to run, and shards must agree on it.
            self._take_list(sorted(values, key=str) if isinstance(values, set | frozenset) else values)
            self.example = next(iter(self._listed))
        if name in defaults:
            self._take_default(defaults[name], values)

    def read(self, value: str | int) -> object:
        """The function's argument for a case's value."""
        if self._listed:
            return self._listed[str(value)]
        return int(value, 0) if isinstance(value, str) else value

    def _take_range(self, values: range) -> None:
        if values == range(2**64):
            self.row.flags = _WIDE
        elif values[0] in _INT64 and values[-1] in _INT64:
            self.row.min, self.row.max, self.row.flags = values[0], values[-1], values.step << _STEP_SHIFT
        else:
            raise ValueError(f"key {self.name}: a range stays within 64 signed bits, or is range(2**64)")

    def _take_list(self, values: Iterable[object]) -> None:
        for count, value in enumerate(values):
            if count == _MOST_LISTED:
                raise ValueError(f"key {self.name} has more than {_MOST_LISTED} values; only a range with a step "
                                 "below 2**24 may")
            self._listed.setdefault(self._text(value), value)
        sorts = {isinstance(value, str) for value in self._listed.values()}
        if len(sorts) != 1:
            raise ValueError(f"key {self.name} has {'both numbers and words' if sorts else 'no values'}")
        if len({text.lower() for text in self._listed}) < len(self._listed):
            raise ValueError(f"key {self.name} has words that differ only in letter case, which a case ignores")
        texts = [text.encode() for text in self._listed]
        self.row.choices = (ctypes.c_char_p * (len(texts) + 1))(*texts)
        self.row.flags = 0 if True in sorts else _NUMBERS

    def _text(self, value: object) -> str:
        if isinstance(value, int) and int(value) in _INT64:
            return str(int(value))
        if isinstance(value, str) and re.fullmatch(r"[^\s\0\"'\\=]+", value) and len(value.encode()) < 160:
            return value
        raise ValueError(f"key {self.name} has the value {value!r}; expected a whole number of 64 signed bits, or a "
                         "word of up to 159 bytes with no space, quote, backslash or =")

    def _take_default(self, default: object, values: Iterable[object]) -> None:
        self.row.flags |= _OPTIONAL | _SWEPT
        if self._listed and default in self._listed.values():
            self.row.fallback = list(self._listed.values()).index(default)
            self.example = list(self._listed)[self.row.fallback]
        elif not self._listed and isinstance(default, int) and int(default) in values:
            self.row.fallback = default
            self.example = str(int(default))
        else:
            raise ValueError(f"the default of {self.name}, {default!r}, is not among the key's values")
