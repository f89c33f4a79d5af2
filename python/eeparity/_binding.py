"""A Target as the library's eep_target, for one command."""

from __future__ import annotations

import array
import ctypes
import os
import pickle
import shlex
import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from ctypes import POINTER, c_bool, c_char_p, c_int, c_int64, c_size_t, c_uint, c_uint32, c_void_p
from functools import partial
from pathlib import Path
from typing import Any

from . import _keys, _native, fpu
from ._fields import FLOATS, TEXTS, BadResult, Field, flatten
from ._sources import describe
from .errors import Error, Fault, Hang, is_hosts_trouble
from .machine import Machine
from .target import Kind, Rng, Target

_TARGET_VERSION = 2
_HANG, _FAULT = 1, 2
_I64, _F32, _TEXT, _U64 = 6, 7, 8, 9
_BAD_INPUT = 1
_NO_BOUND = 0xFFFFFFFF
_CASE_TEXT = 1024
_MODELS = ("manual", "console", "ieee")

_Prepare = ctypes.CFUNCTYPE(None, c_void_p, c_void_p)
_Original = ctypes.CFUNCTYPE(None, c_void_p, c_void_p, c_void_p, c_void_p)
_Holds = ctypes.CFUNCTYPE(c_bool, c_void_p, c_void_p, c_void_p, c_void_p)
_Edges = ctypes.CFUNCTYPE(c_bool, c_void_p, c_void_p, c_void_p, c_void_p)
_Title = ctypes.CFUNCTYPE(c_bool, c_void_p, c_void_p, c_void_p)
_Derive = ctypes.CFUNCTYPE(None, c_void_p, c_void_p, c_void_p, c_void_p)
_Abandon = ctypes.CFUNCTYPE(None)


def _unused(*names: str) -> list[tuple[str, Any]]:
    return [(name, c_void_p) for name in names]


class _Invariant(ctypes.Structure):
    _fields_ = [("name", c_char_p), ("holds", _Holds), ("reads", c_char_p)]


class _FieldDef(ctypes.Structure):
    _fields_ = [("name", c_char_p), ("type", c_int), ("scalar", c_bool), ("inner", c_uint32 * 2)]


class _Kind(ctypes.Structure):
    _fields_ = [("name", c_char_p), ("example", c_char_p), ("keys", POINTER(_keys.Row)), *_unused("other_keys"),
                ("fields", POINTER(_FieldDef)), *_unused("validate", "resolve", "symbols", "stubs"),
                ("prepare", _Prepare), ("original", _Original), *_unused("port"),
                ("invariants", POINTER(_Invariant)), *_unused("rates", "study", "draw", "mark")]


class _Rng(ctypes.Structure):
    _fields_ = [("state", c_char_p), ("state_size", c_uint), ("counter", c_char_p), ("function", c_char_p),
                ("bound_register", c_uint)]


class _Target(ctypes.Structure):
    _fields_ = [("version", c_uint32), ("name", c_char_p), ("kinds", POINTER(_Kind)), ("fpu", c_int),
                ("lenient", c_bool), ("rng", _Rng), ("program", c_char_p),
                *_unused("open", "close", "count", "list", "expand", "selects", "tables", "examine", "confirm",
                         "import", "headings"), ("edges", _Edges), ("title", _Title), ("derive", _Derive)]


class _Supplied(ctypes.Structure):
    _fields_ = [("target", POINTER(_Target)), ("file", c_char_p), ("id", c_char_p), ("port_command", c_char_p),
                ("symbol_files", POINTER(c_char_p)), ("overlay", c_char_p), ("state", c_char_p), ("abandon", _Abandon)]


class _Result(ctypes.Structure):
    _fields_ = [("status", c_int), ("json", c_char_p), ("text", c_char_p)]


def _declare(name: str, result: Any, *arguments: Any) -> Callable[..., Any]:
    return ctypes.PYFUNCTYPE(result, *arguments)((f"eep_{name}", _native.lib))


_case_get = _declare("case_get", c_char_p, c_void_p, c_char_p)
_cases_add = _declare("cases_add", c_bool, c_void_p, c_void_p, c_char_p)
_register_find = _declare("register_find", c_int, c_char_p)
_snapshot_fail = _declare("snapshot_fail", None, c_void_p, c_int, c_char_p)
_snapshot_halt = _declare("snapshot_halt", None, c_void_p, c_char_p)
_machine_fail = _declare("machine_fail", c_bool, c_void_p, c_char_p)
_fail = _declare("fail", c_bool, c_void_p, c_int, c_char_p)
_snapshot_add = _declare("snapshot_add", c_void_p, c_void_p, c_char_p, c_int, c_void_p, c_size_t, c_size_t)
_set_scalar = _declare("field_set_scalar", None, c_void_p)
_note_source = _declare("field_note_source", None, c_void_p, c_size_t, c_uint32, c_uint32, c_uint32)
_snapshot_count = _declare("snapshot_count", c_size_t, c_void_p)
_snapshot_at = _declare("snapshot_at", c_void_p, c_void_p, c_size_t)
_field_name = _declare("field_name", c_char_p, c_void_p)
_field_type = _declare("field_type", c_int, c_void_p)
_field_is_scalar = _declare("field_is_scalar", c_bool, c_void_p)
_field_count = _declare("field_count", c_size_t, c_void_p)
_field_int = _declare("field_int", c_int64, c_void_p, c_size_t)
_field_text = _declare("field_text", c_char_p, c_void_p, c_size_t)
_result_free = _declare("check_result_free", None, POINTER(_Result))

# These release the interpreter's lock, which the library's threads need to call back.
_library = ctypes.CDLL(os.fspath(_native.PATH))
_library.eep_check.restype = c_bool
_library.eep_command_path.restype = c_char_p

# The user's code was not written for threads.
_one_at_a_time = threading.Lock()


def _ended(row: Any, rows: Sequence[object]) -> Any:
    """An array that ends with a zeroed row."""
    return (row * (len(rows) + 1))(*rows)


def _encode(text: str | os.PathLike[str] | None) -> bytes | None:
    return None if text is None else os.fsencode(text)


def _words(words: Sequence[str | os.PathLike[str]]) -> Any:
    if any("\0" in os.fspath(word) for word in words):
        raise ValueError("an option or a path has a NUL")
    return _ended(c_char_p, [os.fsencode(word) for word in words])


def _as_format(text: str) -> bytes:
    return text.replace("%", "%%").encode(errors="backslashreplace")


def _write_field(snapshot: int, field: Field) -> None:
    def add(values: list[Any]) -> Any:
        if field.sort == TEXTS:
            return _snapshot_add(snapshot, name, _TEXT, _ended(c_char_p, [v.encode() for v in values]), len(values), 0)
        code, sort = ("I", _F32) if field.sort == FLOATS else ("Q", _U64) if field.unsigned else ("q", _I64)
        return _snapshot_add(snapshot, name, sort, array.array(code, values).tobytes(), len(values), 0)

    name, done = field.name.encode(), 0
    for source in field.sources:
        end = source.first + source.length
        _note_source(add(field.values[done:end]), source.length, source.address, source.stride, source.size)
        done = end
    written = add(field.values[done:])
    if field.scalar:
        _set_scalar(written)


def _read_field(field: int) -> object:
    sort, indices = _field_type(field), range(_field_count(field))
    values = [_field_text(field, i).decode(errors="replace") if sort == _TEXT else _field_int(field, i)
              for i in indices]
    if sort in (_F32, _U64):
        values = [fpu.from_bits(value) if sort == _F32 else value % 2**64 for value in values]
    return values[0] if _field_is_scalar(field) else values


def _read_snapshot(snapshot: int) -> dict[str, object]:
    fields = [_snapshot_at(snapshot, i) for i in range(_snapshot_count(snapshot))]
    return {_field_name(field).decode(errors="replace"): _read_field(field) for field in fields}


def _rng_row(rng: Rng) -> _Rng:
    register = rng.bound_register
    number = _register_find(register.encode()) if isinstance(register, str) else register
    if number is not None and number not in range(1, 32):
        raise Error(f'the RNG\'s bound_register is {register!r}; expected a general register such as "a1", or None')
    if rng.state_size not in (1, 2, 4, 8):
        raise Error(f"the RNG's state_size is {rng.state_size!r}; expected 1, 2, 4 or 8")
    return _Rng(_encode(rng.state), rng.state_size, _encode(rng.counter), _encode(rng.function), number or _NO_BOUND)


def program_path() -> str:
    """The eeparity program that belongs to the package's library."""
    path = _library.eep_command_path()
    if not path:
        raise Error(f"the eeparity program is missing from beside {_native.PATH}")
    return os.fsdecode(path)


class Binding:
    def __init__(self, target: Target) -> None:
        self._target = target
        self._thread: int | None = None  # that runs the user's code
        self._abandoned = False
        self._quiet = False
        self._failure: BaseException | None = None  # that keeps the command from starting

    def command(self, words: Sequence[str]) -> int:
        """Runs a command line, and returns its exit status."""
        with self._supplied() as supplied:
            status: int = _library.eep_command(ctypes.byref(supplied), _words(words))
        return status

    def check(self, words: Sequence[str]) -> tuple[int, str, str]:
        """Runs a check, and returns its status, JSON and text."""
        result, error = _Result(), _native.ErrorBuffer()
        self._quiet = True
        try:
            with self._supplied() as supplied:
                ok = _library.eep_check(ctypes.byref(supplied), _words(words), ctypes.byref(result),
                                        ctypes.byref(error))
            if isinstance(self._failure, KeyboardInterrupt):
                raise self._failure
            if not ok:
                raise Error(str(error)) from self._failure
            return result.status, result.json.decode(), result.text.decode(errors="replace")
        finally:
            _result_free(result)

    @contextmanager
    def _supplied(self) -> Iterator[_Supplied]:
        target, sources = self._target, self._target._sources
        if target.fpu not in _MODELS:
            raise Error(f"the target's fpu is {target.fpu!r}; expected manual, console or ieee")
        folder = Path(sources.path).parent if sources else Path.cwd()
        file, identity = (sources.file, sources.id) if sources else (None, None)
        row = _Target(_TARGET_VERSION, _encode(target.name),
                      _ended(_Kind, [self._kind_row(kind) for kind in target.kinds.values()]),
                      _MODELS.index(target.fpu), target.lenient, _rng_row(target.rng),
                      _encode(target.program and folder / target.program), edges=_Edges(self._edges),
                      derive=_Derive(self._derive))
        if any(kind._title for kind in target.kinds.values()):
            row.title = _Title(self._title)
        # The port's processes inherit this file, which holds the code as it was loaded.
        with open(os.memfd_create("eeparity-target", 0), "wb") as handover:
            yield _Supplied(ctypes.pointer(row), _encode(file), _encode(identity),
                            _encode(self._port_command(handover)), _words([folder / path for path in target.symbols]),
                            _encode(target.overlay and folder / target.overlay),
                            _encode(target.state and folder / target.state), _Abandon(self._abandon))

    def _port_command(self, handover: Any) -> str | None:
        target = self._target
        if not target._ported():
            return None
        names = [name for name, value in target._globals.items() if value is target]
        if not target._sources or not names:
            raise Error(f"target {target.name} must be a global variable of a file, as its port's processes import it")
        pickle.dump((target._sources, names[0], target._ported()), handover)
        handover.flush()
        runner = Path(__file__).with_name("_runner.py")
        return "exec " + shlex.join([sys.executable, str(runner), "port", str(handover.fileno())])

    def _kind_row(self, kind: Kind) -> _Kind:
        example = " ".join([kind.name, *(f"{key.name.lower()}={key.example}" for key in kind._keys)])
        names = [getattr(rule, "__name__", "rule") for rule in kind._invariants]
        rules = [_Invariant((name if names.count(name) == 1 else f"{name} {number + 1}").encode(),
                            _Holds(partial(self._holds, kind, rule)))
                 for number, (name, rule) in enumerate(zip(names, kind._invariants))]
        return _Kind(name=kind.name.encode(), example=example.encode(), fields=_ended(_FieldDef, []),
                     keys=_ended(_keys.Row, [key.row for key in kind._keys]),
                     prepare=_Prepare(partial(self._prepare, kind)), original=_Original(partial(self._original, kind)),
                     invariants=_ended(_Invariant, rules) if rules else None)

    def _attempt(self, work: Callable[[], None]) -> BaseException | None:
        """Runs the user's code. An exception must not reach the library, which would take it for a return."""
        try:
            with _one_at_a_time:
                try:
                    self._thread = threading.get_ident()
                    if self._abandoned:
                        raise KeyboardInterrupt
                    work()
                finally:
                    self._thread = None
        except BaseException as error:
            if isinstance(error, KeyboardInterrupt) and threading.current_thread() is threading.main_thread():
                self._failure, self._abandoned = error, True
            return error
        return None

    def _abandon(self) -> None:
        self._abandoned = True
        if thread := self._thread:
            ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(KeyboardInterrupt))

    @staticmethod
    def _arguments(kind: Kind, case: int) -> dict[str, object]:
        return {key.name: key.read(_case_get(case, key.row.name).decode()) for key in kind._keys}

    def _edges(self, _game: int, _worker: int, cases: int, error: int) -> bool:
        lines = (line for kind in self._target.kinds.values() for line in kind._edges)
        return all(_cases_add(cases, error, _as_format(line)) for line in lines)

    def _prepare(self, kind: Kind, _game: int, machine: int) -> None:
        def work() -> None:
            with Machine._borrow(machine, self._target.budget, preparing=True) as m:
                for function in kind._prepare:
                    function(m)

        if (error := self._attempt(work)) is not None:
            if not self._failure and not self._quiet:
                print(describe(error), file=sys.stderr)
            self._failure = self._failure or error
            _machine_fail(machine, _as_format(f"prepare raised {type(error).__name__}"))

    def _original(self, kind: Kind, _game: int, machine: int, case: int, snapshot: int) -> None:
        def work() -> None:
            with Machine._borrow(machine, self._target.budget) as m:
                fields = flatten(kind._original(m, **self._arguments(kind, case)))
            for field in fields:
                _write_field(snapshot, field)

        error = self._attempt(work)
        if error is None:
            return
        if is_hosts_trouble(error):
            _snapshot_halt(snapshot, describe(error).encode())
            return
        # Reports group cases by the first line, so it has nothing that varies.
        if isinstance(error, Hang):
            summary = "the original hangs"
        elif isinstance(error, Fault):
            summary = "the original faults" + (f" in {error.function}" if error.function else "")
        elif isinstance(error, BadResult):
            summary = "the original's side returned what cannot be compared"
        else:
            summary = f"the original's side raised {type(error).__name__}"
        outcome = _HANG if isinstance(error, Hang) else _FAULT
        _snapshot_fail(snapshot, outcome, _as_format(f"{summary}\n{describe(error)}"))

    def _holds(self, kind: Kind, rule: Callable[..., object], _game: int, case: int, snapshot: int, why: int) -> bool:
        answers = []

        def work() -> None:
            answer = rule(_read_snapshot(snapshot), **self._arguments(kind, case))
            answers.append(answer is None or bool(answer))

        if (error := self._attempt(work)) is not None:
            _fail(why, _BAD_INPUT, _as_format(describe(error)))
        return error is None and answers[0]

    def _kind_of(self, case: int) -> Kind:
        return self._target.kinds[ctypes.string_at(case).decode()]  # an eep_case begins with its kind

    def _derive(self, _game: int, case: int, snapshot: int, out: int) -> None:
        def work() -> None:
            kind = self._kind_of(case)
            for function in kind._derivers:
                for field in flatten(function(_read_snapshot(snapshot), **self._arguments(kind, case))):
                    _write_field(out, field)

        if (error := self._attempt(work)) is not None:
            _snapshot_fail(out, _FAULT, _as_format(describe(error)))

    def _title(self, _game: int, case: int, out: int) -> bool:
        """A title is no part of a verdict, so an exception only takes its place."""
        titles: list[object] = []

        def work() -> None:
            kind = self._kind_of(case)
            titles.append(str(kind._title and kind._title(**self._arguments(kind, case)) or ""))

        error = self._attempt(work)
        title = f"(the title raised {type(error).__name__})" if error else str(titles[0])
        encoded = title.encode(errors="backslashreplace")[:_CASE_TEXT - 1] + b"\0"
        ctypes.memmove(out, encoded, len(encoded))
        return bool(title)
