"""What a machine holds: the library's handle, its symbols and its memory. machine.py adds running."""

from __future__ import annotations

import ctypes
import operator
import threading
from typing import Any, NoReturn, SupportsIndex

from . import _native
from ._native import lib, text
from .errors import Error, Fault, GuestError, Hang, SymbolError
from .values import within
from .views import Array, ByteView, Registers, TypedView, element

Address = SupportsIndex | str
"""A number, or a symbol's name with an optional offset: "table+4"."""


def size_of(size: SupportsIndex) -> int:
    """A count of bytes that the library can take."""
    number = operator.index(size)
    if not 0 <= number < 1 << 32:
        raise ValueError(f"{number} is not a size in bytes")
    return number


def c_name(name: str) -> bytes:
    """A symbol's name for the library, which would stop at a NUL."""
    if "\0" in name:
        raise SymbolError(f"the program has no symbol {name!r}")
    return name.encode()


class Guest:
    """The symbols, memory and registers of a Machine."""

    def __init__(self, pointer: int) -> None:
        self._pointer = pointer
        self._program: int = lib.eep_machine_program(pointer)
        self._symbols: dict[str, int] = {}
        self._quad = (ctypes.c_int64 * 2)()  # where a register is read into
        # Held while the pointer is in use, and for the whole of a call.
        self._lock = threading.RLock()

    def __reduce__(self) -> NoReturn:
        raise TypeError("a Machine cannot be copied or pickled; make another from the same file")

    def _open(self) -> int:
        if not self._pointer:
            raise Error("this machine is closed; a target's machine lasts only as long as its case")
        return self._pointer

    def _failure(self) -> GuestError:
        """Takes the machine's failure, so that it can go on."""
        failure = lib.eep_machine_failure(self._pointer).contents
        lib.eep_machine_clear_failure(self._pointer)
        kind = Hang if failure.hang else Fault
        return kind(text(failure.message), failure.pc, text(failure.cause), text(failure.function))

    def _do(self, function: Any, *arguments: object) -> Any:
        """Calls a function of the library that gives false, 0 or NULL when it fails the machine."""
        with self._lock:
            result = function(self._open(), *arguments)
            if not result and lib.eep_machine_failure(self._pointer):
                raise self._failure()
            return result

    def symbol(self, name: Address) -> int:
        """The address of a linker name or a readable one, perhaps with an offset. A number stands for itself."""
        if not isinstance(name, str):
            return within(name, 32)
        if name not in self._symbols:
            address, error = ctypes.c_uint32(), _native.ErrorBuffer()
            with self._lock:
                self._open()
                if not lib.eep_program_address(self._program, c_name(name), address, error):
                    raise SymbolError(str(error))
            self._symbols[name] = address.value
        return self._symbols[name]

    def _functions(self, name: Address) -> list[int]:
        """Every static function of this name, or else the one address."""
        with self._lock:
            self._open()
            count = lib.eep_program_find_all(self._program, c_name(name), None, 0) if isinstance(name, str) else 0
            if count < 2 or not isinstance(name, str):
                return [self.symbol(name)]
            found = (ctypes.POINTER(_native.Symbol) * count)()
            lib.eep_program_find_all(self._program, c_name(name), found, count)
            return [symbol.contents.address for symbol in found]

    def name(self, address: Address) -> str:
        """An address as people read it: "M_Random+0x8", or in hexadecimal if no symbol holds it."""
        number = self.symbol(address)
        with self._lock:
            self._open()
            symbol = lib.eep_program_symbol_at(self._program, number)
            if not symbol:
                return f"{number:#010x}"
            offset = number - symbol.contents.address
            return text(symbol.contents.readable) + (f"+{offset:#x}" if offset else "")

    def disassemble(self, address: Address) -> str:
        """The text of the instruction that is now at this address."""
        number, out = self.symbol(address), ctypes.create_string_buffer(1024)
        with self._lock:
            lib.eep_instruction_text(self._program, number, self.u32[number], out, len(out))
        return text(out.value)

    def read(self, address: Address, size: SupportsIndex) -> bytes:
        """The bytes at an address. Raises Fault outside the guest's memory."""
        number, count = self.symbol(address), size_of(size)
        with self._lock:
            return ctypes.string_at(self._do(lib.eep_machine_view, number, count), count)

    def string(self, address: Address) -> bytes:
        """The bytes from an address up to the first NUL."""
        return bytes(self._do(lib.eep_machine_text, self.symbol(address)))

    def write(self, address: Address, data: bytes | bytearray | memoryview) -> None:
        """Writes bytes. The heap and the stack then keep clear of them. Watches do not see this."""
        number, raw = self.symbol(address), memoryview(data).tobytes()
        self._do(lib.eep_machine_write, number, raw, len(raw))
        self._do(lib.eep_machine_reserve, number, len(raw))

    def alloc(self, size: SupportsIndex) -> int:
        """The address of a zeroed, 16-aligned block, which lasts until the next reset."""
        return int(self._do(lib.eep_machine_alloc, size_of(size)))

    def array(self, type: str, address: Address, count: SupportsIndex, stride: SupportsIndex | None = None) -> Array:
        """`count` values of a type ("u8" to "u64", "i8" to "i64", or "f32") that lie `stride` bytes apart."""
        one, start, length = element(type), self.symbol(address), size_of(count)
        step = one.size if stride is None else size_of(stride) or one.size
        data = self.read(start, (length - 1) * step + one.size if length else 0)
        return Array(type, start, step, (one.unpack_from(data, i * step)[0] for i in range(length)))

    def place(self, *, heap: tuple[Address, int] | None = None, stack: tuple[Address, int] | None = None) -> None:
        """Moves the heap of `alloc`, the stack, or both. Each is its lowest address and its size."""
        for put, region in (lib.eep_machine_place_heap, heap), (lib.eep_machine_place_stack, stack):
            if region is not None:
                address, size = region
                self._do(put, self.symbol(address), size_of(size))

    @property
    def abi(self) -> str:
        """The program's calling convention: "eabi" or "n32"."""
        with self._lock:
            self._open()
            return "n32" if lib.eep_program_abi(self._program) else "eabi"

    @property
    def regs(self) -> Registers:
        """The registers: `m.regs.a0`."""
        return Registers(self)

    @property
    def mem(self) -> ByteView:
        """Memory by slices: `m.mem[block:block + 4]`."""
        return ByteView(self)

    # Each view is made on use, so that nothing refers back to a machine and it is freed as soon as it is dropped.

    @property
    def u8(self) -> TypedView[int]:
        """Memory as unsigned 8-bit integers, by address."""
        return TypedView(self, "u8")

    @property
    def i8(self) -> TypedView[int]:
        """Memory as signed 8-bit integers, by address."""
        return TypedView(self, "i8")

    @property
    def u16(self) -> TypedView[int]:
        """Memory as unsigned 16-bit integers, by address."""
        return TypedView(self, "u16")

    @property
    def i16(self) -> TypedView[int]:
        """Memory as signed 16-bit integers, by address."""
        return TypedView(self, "i16")

    @property
    def u32(self) -> TypedView[int]:
        """Memory as unsigned 32-bit integers, by address."""
        return TypedView(self, "u32")

    @property
    def i32(self) -> TypedView[int]:
        """Memory as signed 32-bit integers, by address."""
        return TypedView(self, "i32")

    @property
    def u64(self) -> TypedView[int]:
        """Memory as unsigned 64-bit integers, by address."""
        return TypedView(self, "u64")

    @property
    def i64(self) -> TypedView[int]:
        """Memory as signed 64-bit integers, by address."""
        return TypedView(self, "i64")

    @property
    def f32(self) -> TypedView[float]:
        """Memory as 32-bit floats, by address."""
        return TypedView(self, "f32")
