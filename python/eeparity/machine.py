"""The machine: calls, stepping, hooks and watches.

No Python runs inside the library. A hook is a breakpoint: the library returns, the function is called here, and
the guest is resumed. So exceptions, Ctrl-C and calls from hooks behave as in any other Python code.
"""

from __future__ import annotations

import ctypes
import operator
import os
import weakref
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Literal, overload

from . import _native
from ._guest import Address, Guest, size_of
from ._native import BREAKPOINT, FAILED, FINISHED, WATCHPOINT, lib
from .errors import Error, Fault, SymbolError
from .fpu import Model
from .values import MASK64, RESULTS, RETURNED_SIZE, Number, pack_value, register_bits

Path = str | os.PathLike[str]
Argument = Number | str | bytes | bytearray | None
IntegerType = Literal["i32", "u32", "i64", "u64", "u128"]
FloatType = Literal["f32", "f64"]

# Instructions between two chances for signals and other threads: a few milliseconds.
_SLICE = 1 << 20
_RAM_SIZE, _MIRROR = 0x02000000, 0x10000000
# Without a prototype, and with arguments converted beforehand: converting them would be a third of a hook's time.
_resume = lib["eep_machine_resume"]
_WHOLE_SLICE = ctypes.c_uint64.from_param(_SLICE)
# What follows a buffer: its NUL, then bytes that show if the guest writes past its end.
_GUARD = b"\0" + b"\xa5" * 31
_CALL_FLAGS = _native.KEEP_REGISTERS | _native.FROM_STATE
_Returned = ctypes.c_char * RETURNED_SIZE


def _paths(paths: Path | Iterable[Path] | None) -> ctypes.Array[ctypes.c_char_p]:
    listed = [] if paths is None else [paths] if isinstance(paths, (str, os.PathLike)) else list(paths)
    encoded = [os.fsencode(path) for path in listed]
    if any(b"\0" in path for path in encoded):
        raise ValueError("embedded null byte")
    return (ctypes.c_char_p * (len(encoded) + 1))(*encoded)


def _budget(budget: int | None) -> int:
    if budget is not None and not 0 < operator.index(budget) <= MASK64:
        raise ValueError(f"the budget is {budget}; expected a positive number of instructions, or None")
    return budget or 0


def _result(returns: str) -> Callable[[bytes], int | float]:
    if returns not in RESULTS:
        raise ValueError(f"returns={returns!r}; expected one of {', '.join(RESULTS)}")
    return RESULTS[returns]


def _destroy(pointer: int, program: int) -> None:
    lib.eep_machine_destroy(pointer)
    lib.eep_program_destroy(program)


class Handle:
    """A hook, a stub or a watch. It stays until `remove`, or until the end of a `with` block."""

    def __init__(self, machine: Machine, handles: list[int]) -> None:
        self._machine, self._handles = machine, handles

    def remove(self) -> None:
        """Takes it away. Doing so twice is harmless."""
        self._machine._remove(self._handles)

    def __enter__(self) -> Handle:
        return self

    def __exit__(self, *exception: object) -> None:
        self.remove()


_ENGINES = ("auto", "interpreter", "native")


class Machine(Guest):
    """An R5900 with a PlayStation 2 executable loaded.

    `symbols` is one file or several. `overlay` is a Metrowerks overlay, or "FILE@ADDRESS" for raw code. `fpu` is
    "console", "manual" or "ieee". A `lenient` machine carries out misaligned accesses and overflowing adds.
    `budget` is the default for calls. `heap` and `stack` are as for `place`. `engine` is "auto", "interpreter" or
    "native". `state` is a PCSX2 savestate or a dump of RAM to start from. If it was saved at a function's first
    instruction, a call of that function gets its registers.

    Threads that share a machine take turns, a call at a time.
    """

    def __init__(self, program: Path, *, symbols: Path | Iterable[Path] | None = None, overlay: Path | None = None,
                 fpu: str | Model = "console", lenient: bool = False, budget: int | None = None,
                 heap: tuple[Address, int] | None = None, stack: tuple[Address, int] | None = None,
                 engine: str | None = None, state: Path | None = None) -> None:
        if hasattr(self, "_pointer"):
            raise Error("this machine has a program already")
        model, error, default_budget = ctypes.c_int(), _native.ErrorBuffer(), _budget(budget)
        if not lib.eep_fpu_parse(str(getattr(fpu, "name", fpu)).encode(), model):
            raise ValueError(f"fpu={fpu!r}; expected console, manual or ieee")
        if engine is not None and engine not in _ENGINES:
            raise ValueError(f"engine={engine!r}; expected auto, interpreter or native")
        saved = _paths(None if state is None else [state])[0]
        loaded = lib.eep_program_open_with(_paths([program])[0], _paths(overlay), _paths(symbols), error)
        ready = loaded and (saved is None or lib.eep_program_open_state(loaded, saved, error))
        pointer = ready and lib.eep_machine_create(loaded, error)
        if not pointer:
            lib.eep_program_destroy(loaded)
            raise Error(str(error))
        self._attach(pointer, default_budget)
        self._destroy = weakref.finalize(self, _destroy, pointer, loaded)
        self._destroy.atexit = False  # another exit handler, or a daemon thread, may still be using it
        lib.eep_machine_set_fpu(pointer, model)
        lib.eep_machine_set_lenient(pointer, bool(lenient))
        if engine is not None:
            lib.eep_machine_set_engine(pointer, _ENGINES.index(engine))
        self.place(heap=heap, stack=stack)
        self.checkpoint()

    def _attach(self, pointer: int, budget: int) -> None:
        super().__init__(pointer)
        self._budget = budget
        self._hit = _native.Hit()
        self._handlers: dict[int, Callable[..., object]] = {}
        self._depth = 0  # of loops in _go, which is more than 0 in a hook
        self._stopping = False
        self._started: list[tuple[bytearray, int]] | None = None  # the buffers of the call that `start` began
        self._borrowed = False

    @classmethod
    @contextmanager
    def _borrow(cls, pointer: int, budget: int, preparing: bool = False) -> Iterator[Machine]:
        """A target's machine, for one of its functions. What `prepare` hooks stays, and a case's hooks go."""
        m = _prepared.get(pointer) if not preparing else None
        if m is None:
            m = cls.__new__(cls)
            m._attach(pointer, budget)
            m._borrowed = True
            _prepared[pointer] = m
        m._pointer = pointer
        kept = set(m._handlers)
        try:
            yield m
        finally:
            with m._lock:
                m._abandon()
                m._remove([] if preparing else [handle for handle in m._handlers if handle not in kept])
                m._pointer = 0

    def close(self) -> None:
        """Frees the machine now, rather than when it is no longer referred to."""
        with self._lock:
            if self._pointer:
                self._refuse("close", in_target=True)
                self._pointer = 0
                self._destroy()

    def __enter__(self) -> Machine:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()

    def _refuse(self, method: str, in_target: bool = False) -> None:
        if self._depth:
            raise Error(f"{method}() cannot be used in a hook")
        if in_target and self._borrowed:
            raise Error(f"{method}() cannot be used in a target: it would change the cases that follow")

    def checkpoint(self) -> None:
        """Makes the present memory and heap the state that `reset` returns to."""
        with self._lock:
            self._refuse("checkpoint", in_target=True)
            lib.eep_machine_checkpoint(self._open())

    def reset(self) -> None:
        """Undoes every write since the checkpoint and clears the registers. Hooks, stubs and watches stay."""
        with self._lock:
            self._refuse("reset")
            self._started = None
            lib.eep_machine_reset(self._open())

    # Calls

    def _pack(self, arguments: tuple[Argument, ...]) -> tuple[bytes, list[tuple[bytearray, int]]]:
        """The arguments as eep_values, and each bytearray with its address."""
        block = b""
        offsets = {}  # by identity, so that a buffer passed twice is one buffer
        for argument in arguments:
            if isinstance(argument, (bytes, bytearray)) and id(argument) not in offsets:
                offsets[id(argument)] = len(block)
                block += argument + _GUARD[:32 - len(argument) % 16]
        base = self._do(lib.eep_machine_temporary, block, len(block)) if block else 0
        packed, buffers = b"", []
        for argument in arguments:
            if isinstance(argument, (bytes, bytearray)):
                bits, is_float = base + offsets[id(argument)], False
                if isinstance(argument, bytearray):
                    buffers.append((argument, bits))
            elif isinstance(argument, str):
                try:
                    bits, is_float = register_bits(self.symbol(argument))
                except SymbolError as error:
                    raise SymbolError(f'{error}. A str is a symbol; pass text as bytes, as in b"text"') from None
            else:
                bits, is_float = register_bits(0 if argument is None else argument)
            packed += pack_value(bits & MASK64, bits >> 64, is_float)
        return packed, buffers

    def _go(self, steps: int | None = None) -> bool:
        """Runs the guest and its hooks. Returns whether the call has finished."""
        pointer, hit, handlers = ctypes.c_void_p.from_param(self._pointer), self._hit, self._handlers
        at_hit = ctypes.byref(hit)
        until = None if steps is None else self.instructions + steps
        outer_stopping = self._stopping
        self._depth += 1
        try:
            self._stopping = False
            while not self._stopping:
                if until is None:
                    stop = _resume(pointer, _WHOLE_SLICE, at_hit)
                else:
                    left = max(until - self.instructions, 0)
                    stop = _resume(pointer, ctypes.c_uint64(min(left, _SLICE)), at_hit)
                    if stop == _native.STEPPED and left <= _SLICE:
                        return False
                if stop == BREAKPOINT:
                    handlers[hit.handle](self)
                elif stop == WATCHPOINT:
                    handlers[hit.handle](self, hit.address, hit.size)
                elif stop == FINISHED:
                    break
                elif stop == FAILED:
                    raise self._failure()
            return True
        finally:
            self._depth -= 1
            self._stopping = outer_stopping

    def _copy_back(self, buffers: list[tuple[bytearray, int]]) -> None:
        for buffer, address in buffers:
            size = len(buffer)
            data = self.read(address, size + 16)
            buffer[:] = data[:size]
            if data[size:] != _GUARD[:16]:
                cause = f"the guest wrote past the end of a bytearray of {size} bytes"
                raise Fault(cause, cause=cause)

    @overload
    def call(self, function: Address, *arguments: Argument, returns: IntegerType = "i32",
             budget: int | None = None) -> int: ...

    @overload
    def call(self, function: Address, *arguments: Argument, returns: FloatType,
             budget: int | None = None) -> float: ...

    def call(self, function: Address, *arguments: Argument, returns: str = "i32",
             budget: int | None = None) -> int | float:
        """Runs a function, by the program's own convention, and gives its result as the type `returns`.

        An argument is an int, a float, a Double, Int64 or Int128, None for a null pointer, or a symbol's name for
        its address. Bytes are copied in with a NUL after them, and a bytearray is also copied back. Other registers
        keep what they hold; a call from a hook puts them all back afterwards.

        Raises Fault if the guest faults, and Hang after `budget` instructions.
        """
        convert, address, limit = _result(returns), self.symbol(function), _budget(budget) or self._budget
        returned = _Returned()
        with self._lock:
            pointer = self._open()
            packed, buffers = self._pack(arguments)
            level = lib.eep_machine_call_depth(pointer)
            try:
                if not lib.eep_machine_begin(pointer, address, packed, len(arguments), limit, _CALL_FLAGS):
                    raise self._failure()
                self._go()
            finally:
                while lib.eep_machine_call_depth(pointer) > level:  # Ctrl-C may have come before it began
                    lib.eep_machine_end(pointer, returned)
            self._copy_back(buffers)
        return convert(returned.raw)

    def _abandon(self) -> None:
        self._started = None
        lib.eep_machine_end(self._open(), None)

    def start(self, function: Address, *arguments: Argument, budget: int | None = None) -> None:
        """Sets up a call as `call` does, and pauses before its first instruction, for `step` and `run`."""
        address, limit = self.symbol(function), _budget(budget) or self._budget
        with self._lock:
            self._refuse("start")
            self._abandon()
            packed, buffers = self._pack(arguments)
            self._do(lib.eep_machine_begin, address, packed, len(arguments), limit, _CALL_FLAGS)
            self._started = buffers

    def _proceed(self, method: str, steps: int | None) -> bool:
        with self._lock:
            self._open()
            self._refuse(method)
            if self._started is None and not 0 < self.regs.pc % _MIRROR < _RAM_SIZE:
                raise Error(f"there is nothing to {method}: use start(), or set m.regs.pc")
            finished = True
            try:
                finished = self._go(steps)
                if finished:
                    self._copy_back(self._started or [])
            finally:
                if finished or self._started is None:
                    self._abandon()
            return finished

    def step(self, count: int = 1) -> bool:
        """Runs `count` instructions from the pc, with their hooks. False once the call of `start` has returned."""
        if operator.index(count) < 1:
            raise ValueError(f"cannot step {count} instructions")
        return not self._proceed("step", count)

    @overload
    def run(self, *, returns: IntegerType = "i32") -> int: ...

    @overload
    def run(self, *, returns: FloatType) -> float: ...

    def run(self, *, returns: str = "i32") -> int | float:
        """Runs on from the pc until the call of `start` returns or a hook uses `stop`, and gives the result."""
        convert = _result(returns)
        with self._lock:
            self._proceed("run", None)
            return convert((self.regs["v0"] | self.regs["f0"] << 128).to_bytes(RETURNED_SIZE, "little"))

    def stop(self) -> None:
        """In a hook, a stub or a watch: ends the call there, as if the function had returned."""
        with self._lock:
            if not self._depth:
                raise Error("stop() can only be used in a hook")
            self._stopping = True

    @property
    def instructions(self) -> int:
        """How many instructions the machine has run."""
        return int(self._do(lib.eep_machine_instructions))

    @property
    def warnings(self) -> int:
        """How many misaligned accesses and overflowing adds a lenient machine has allowed."""
        return int(self._do(lib.eep_machine_warnings))

    @property
    def output(self) -> bytes:
        """What the guest printed during the last call, up to 1 MB."""
        size = ctypes.c_size_t()
        with self._lock:
            return ctypes.string_at(self._do(lib.eep_machine_output, size), size.value)

    def backtrace(self) -> list[int]:
        """In a hook or between steps: the pc, then the address of each call that led to it, up to 256."""
        pcs = (ctypes.c_uint32 * 256)()
        return list(pcs[:self._do(lib.eep_machine_stack, pcs, len(pcs))])

    # Hooks

    def _add(self, function: Callable[..., object], add: object, places: list[tuple[int, ...]]) -> Handle:
        if not callable(function):
            raise TypeError(f"expected a function, not {function!r}")
        handles = []
        with self._lock:
            for place in places:
                handles.append(self._do(add, *place, None, None))
                self._handlers[handles[-1]] = function
        return Handle(self, handles)

    def _remove(self, handles: list[int]) -> None:
        with self._lock:
            for handle in handles:
                if self._pointer and handle in self._handlers:
                    lib.eep_machine_remove(self._pointer, handle)
                    del self._handlers[handle]

    def hook(self, address: Address, function: Callable[[Machine], object]) -> Handle:
        """Calls `function(m)` before the instruction at `address`, or at every static function of that name.

        Of several hooks and stubs at one address, the newest goes first. An exception ends the call.
        """
        return self._add(function, lib.eep_machine_add_hook, [(each,) for each in self._functions(address)])

    def stub(self, function: Address, result: Argument | Callable[[Machine], Argument] = 0) -> Handle:
        """Replaces a guest function. `result` is what it returns, or a function of the machine that gives that.

        It takes the forms of an argument, and must have the function's own type: 2.0 for a C float, Double(2) for a
        double. Bytes go to a new block. With None the registers stay as they are.
        """
        if isinstance(result, str):
            result = self.symbol(result)
        elif not (result is None or callable(result) or isinstance(result, (bytes, bytearray))):
            register_bits(result)  # refuses now what would be refused at the first call

        def answer(m: Machine) -> None:
            value = result(m) if callable(result) else result
            if isinstance(value, (bytes, bytearray)):
                data, value = value, m.alloc(len(value) + 1)
                m.write(value, data)
            if value is not None:
                bits, is_float = register_bits(m.symbol(value) if isinstance(value, str) else value)
                lib.eep_machine_set_register(m._pointer, _native.REG_F0 if is_float else _native.REG_V0,
                                             bits.to_bytes(16, "little"))
            if not lib.eep_machine_return(m._pointer):
                raise m._failure()

        return self.hook(function, answer)

    def watch(self, address: Address, size: int, function: Callable[[Machine, int, int], object],
              access: Literal["w", "r", "rw"] = "w") -> Handle:
        """Calls `function(m, address, size)` after each guest store that touches these bytes, with its own range.

        `access` is "r" for loads, or "rw" for both. `m.regs.pc` is then the instruction that made the access.
        """
        kinds = {"r": _native.READ, "w": _native.WRITE, "rw": _native.READ | _native.WRITE}
        if access not in kinds:
            raise ValueError(f"access={access!r}; expected w, r or rw")
        return self._add(function, lib.eep_machine_add_watch, [(self.symbol(address), size_of(size), kinds[access])])


# The wrapper of each machine that a target has prepared, by its pointer.
_prepared: dict[int, Machine] = {}
