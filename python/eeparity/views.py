"""A machine's memory and registers as Python objects."""

from __future__ import annotations

import ctypes
import functools
import struct
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Generic, SupportsIndex, TypeVar

from . import _native
from ._native import lib
from .fpu import from_bits, to_bits
from .values import register_bits, within

if TYPE_CHECKING:
    from ._guest import Address, Guest

T = TypeVar("T", int, float)

_TYPES = {name: struct.Struct("<" + code) for name, code in [
    ("u8", "B"), ("i8", "b"), ("u16", "H"), ("i16", "h"), ("u32", "I"), ("i32", "i"), ("u64", "Q"), ("i64", "q"),
    ("f32", "I")]}


def element(type: str) -> struct.Struct:
    """How a value of this type lies in memory; a float is its bits."""
    if type not in _TYPES:
        raise ValueError(f"{type!r} is not a type; the types are {', '.join(_TYPES)}")
    return _TYPES[type]


class Array(list[Any]):
    """A list that remembers where in the guest its values lay, so that `bisect` can name what wrote one."""

    def __init__(self, type: str, address: int, stride: int, raw: Iterable[int]) -> None:
        self.type, self.address, self.stride = type, address, stride
        self.raw = tuple(raw)
        """The values as they were read; floats as their bits."""
        super().__init__(map(from_bits, self.raw) if type == "f32" else self.raw)
        self._read = tuple(self)

    @property
    def intact(self) -> bool:
        """Whether the list still holds the values that were read."""
        return len(self) == len(self._read) and all(now is read for now, read in zip(self, self._read))


class TypedView(Generic[T]):
    """Memory as values of one type: `m.u32["seed"] = 7`. The index is an address in bytes."""

    __iter__ = None

    def __init__(self, machine: Guest, type: str) -> None:
        self._machine, self._is_float, self._element = machine, type == "f32", element(type)

    def __getitem__(self, address: Address) -> T:
        (value,) = self._element.unpack(self._machine.read(address, self._element.size))
        return from_bits(value) if self._is_float else value  # type: ignore[no-any-return]

    def __setitem__(self, address: Address, value: T) -> None:
        size = self._element.size
        bits = to_bits(value) if self._is_float else within(value, 8 * size)  # type: ignore[arg-type]
        self._machine.write(address, bits.to_bytes(size, "little"))


class ByteView:
    """Memory by slices: `m.mem[block:block + 4]`."""

    __iter__ = None

    def __init__(self, machine: Guest) -> None:
        self._machine = machine

    def _range(self, where: slice) -> tuple[int, int]:
        if not isinstance(where, slice) or where.start is None or where.stop is None or where.step is not None:
            raise TypeError("m.mem takes a slice with a start and a stop; m.u8 gives single bytes")
        start = self._machine.symbol(where.start)
        return start, self._machine.symbol(where.stop) - start

    def __getitem__(self, where: slice) -> bytes:
        return self._machine.read(*self._range(where))

    def __setitem__(self, where: slice, data: bytes | bytearray | memoryview) -> None:
        start, size = self._range(where)
        if memoryview(data).nbytes != size:
            raise ValueError(f"the slice has {size} bytes, and the data {memoryview(data).nbytes}")
        self._machine.write(start, data)


@functools.cache
def _find(name: str) -> int:
    index: int = lib.eep_register_find(name.encode())
    if index < 0 or "\0" in name:
        raise AttributeError(f"there is no register {name!r}")
    return index


def _kind(index: int) -> str:
    if index < _native.REG_F0 or index in (_native.REG_HI, _native.REG_LO):
        return "integer"
    if index < _native.REG_VF0 or index == _native.REG_ACC:
        return "float"
    return "vector" if index < _native.REG_VI0 or index == _native.REG_VU_ACC else "word"


_get_register = lib["eep_machine_get_register"]  # without a prototype, which is faster
_as_pointer = ctypes.c_void_p.from_param


def _integer_register(index: int) -> property:
    def read(registers: Registers) -> Any:
        machine = registers._machine
        with machine._lock:
            _get_register(_as_pointer(machine._open()), index, machine._quad)
            return machine._quad[0]

    return property(read)


class Registers:
    """The registers by name.

    As attributes, the general registers, `hi` and `lo` are signed 64-bit integers; `f0` to `f31` and `acc` are
    floats; `vf0` to `vf31` and `vu_acc` are four floats; and `pc`, `sa`, `fcr31`, `vi0` to `vi15`, `vu_status`,
    `vu_mac`, `vu_clip`, `vu_r`, `vu_i` and `vu_q` are unsigned. `m.regs["v0"]` is all of a register's bits.
    """

    __iter__ = None
    _machine: Guest

    def __init__(self, machine: Guest) -> None:
        self.__dict__["_machine"] = machine

    def __getitem__(self, name: str) -> int:
        quad = ctypes.create_string_buffer(16)
        with self._machine._lock:
            lib.eep_machine_get_register(self._machine._open(), _find(name), quad)
        return int.from_bytes(quad.raw, "little")

    def __setitem__(self, name: str, bits: SupportsIndex) -> None:
        quad = within(bits, 128).to_bytes(16, "little")
        with self._machine._lock:
            lib.eep_machine_set_register(self._machine._open(), _find(name), quad)

    def __getattr__(self, name: str) -> Any:
        kind, bits = _kind(_find(name)), self[name]
        if kind == "integer":
            # Hooks read these all the time, and a property is several times faster than coming here.
            setattr(Registers, name, _integer_register(_find(name)))
            return getattr(self, name)
        if kind == "vector":
            return tuple(from_bits(bits >> shift & 0xFFFFFFFF) for shift in range(0, 128, 32))
        return from_bits(bits) if kind == "float" else bits

    def __setattr__(self, name: str, value: Any) -> None:
        kind = _kind(_find(name))
        if isinstance(value, str) and kind != "float":
            value = self._machine.symbol(value)
        if kind == "vector":
            x, y, z, w = map(to_bits, value)
            self[name] = x | y << 32 | z << 64 | w << 96
        elif kind == "integer":
            bits, is_float = register_bits(value)
            if is_float:
                raise TypeError(f"{name} takes an integer or a Double, not a float")
            self[name] = bits if bits >> 64 else self[name] >> 64 << 64 | bits
        else:
            self[name] = to_bits(value) if kind == "float" else within(value, 32)
