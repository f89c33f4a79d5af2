"""Targets in Python: what `eeparity check --target FILE.py` runs.

    target = eeparity.Target("chests", program="game.elf")

    @target.kind(seed=range(65536))
    def roll(m, seed):
        m.u32["rng_state"] = seed
        return {"value": m.call("roll", 6)}

    @roll.port
    def _(seed):
        return {"value": ((seed * 1664525 + 1013904223) % 2**32 >> 16) % 6}
"""

from __future__ import annotations

import inspect
import json
import os
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from . import _sources
from ._keys import Key
from .errors import Error
from .machine import Machine

__all__ = ["Kind", "Rng", "Target", "Verdict"]

_Side = Callable[..., Mapping[str, object]]
_Port = TypeVar("_Port", bound=_Side)
_Prepare = TypeVar("_Prepare", bound=Callable[[Machine], object])
_Rule = TypeVar("_Rule", bound=Callable[..., object])
_File = str | os.PathLike[str]


@dataclass(frozen=True)
class Rng:
    """Where the original's random number generator lives, by symbol, so that `bisect` can trace its draws."""

    state: str | None = None
    """The state. Each store to it is a draw, unless there is a `counter`."""
    function: str | None = None
    """The function that draws. A draw is then credited to its caller."""
    counter: str | None = None
    """A 32-bit count of draws."""
    state_size: int = 4
    """1, 2, 4 or 8 bytes."""
    bound_register: str | int | None = "a0"
    """The register in which `function` gets the draw's bound, or None if it takes no bound."""


@dataclass(frozen=True, repr=False)
class Verdict:
    """How a check ended. It is true if the check passed, so `assert target.check()` is a whole test."""

    status: int
    """As `eeparity check` exits: 0 all matched, 1 a mismatch, 2 an error or nothing checked."""
    json: dict[str, Any]
    """What `check --json` prints: "verdict", "cases", "matched", "mismatched", "errors" and more."""
    text: str
    """What `check` prints."""

    def __bool__(self) -> bool:
        return self.status == 0

    def __repr__(self) -> str:
        return self.text.rstrip()


def _require_call(function: Callable[..., object], first: int, keys: Iterable[str], what: str) -> None:
    """Finds now, and not in every case, that the function cannot take these arguments."""
    try:
        inspect.signature(function).bind(*[None] * first, **dict.fromkeys(keys))
    except TypeError as error:
        raise TypeError(f"{what}: {error}") from None


class Kind:
    """A kind of case, made by `Target.kind`. Calling it runs the original's side on a machine of your own."""

    def __init__(self, name: str, original: _Side, keys: Mapping[str, Iterable[int] | Iterable[str]]) -> None:
        _require_call(original, 1, keys, f"kind {name} gets the machine and then its keys")
        parameters = inspect.signature(original).parameters
        defaults = {key: p.default for key, p in parameters.items() if p.default is not p.empty}
        self.name = name.lower()
        self._original = original
        self._keys = [Key(key, values, defaults) for key, values in keys.items()]
        self._port: _Side | None = None
        self._port_takes_fpu = False
        self._prepare: list[Callable[[Machine], object]] = []
        self._invariants: list[Callable[..., object]] = []
        self._edges: list[str] = []
        self._derivers: list[_Side] = []
        self._title: Callable[..., object] | None = None

    def __call__(self, m: Machine, /, *args: object, **keys: object) -> Mapping[str, object]:
        return self._original(m, *args, **keys)

    def port(self, function: _Port) -> _Port:
        """Decorates the port: it gets the keys, and returns the same fields as the original's side.

        It runs in processes of its own. A parameter `fpu`, unless that is a key, gets the check's float model.
        """
        if self._port:
            raise ValueError(f"kind {self.name} has a port already")
        names = [key.name for key in self._keys]
        self._port_takes_fpu = "fpu" in inspect.signature(function).parameters and "fpu" not in names
        _require_call(function, 0, names + ["fpu"] * self._port_takes_fpu, f"the port of {self.name} gets its keys")
        self._port = function
        return function

    def prepare(self, function: _Prepare) -> _Prepare:
        """Decorates a function that sets up a machine, once. Every case starts from the memory and hooks it leaves."""
        _require_call(function, 1, (), f"the preparation of {self.name} gets the machine")
        self._prepare.append(function)
        return function

    def invariant(self, function: _Rule) -> _Rule:
        """Decorates a rule that every port's result keeps. It gets a dict of flat fields, and then the keys.

        To say that the rule is broken, it returns False or raises an exception, as `assert` does.
        """
        _require_call(function, 1, [key.name for key in self._keys],
                      f"an invariant of {self.name} gets the fields and then the keys")
        self._invariants.append(function)
        return function

    def derive(self, function: _Port) -> _Port:
        """Decorates a function that gives `search --where` more values to use, as a dict like that of the fields.

        It gets a dict of flat fields, and then the keys.
        """
        _require_call(function, 1, [key.name for key in self._keys],
                      f"the derived values of {self.name} get the fields and then the keys")
        self._derivers.append(function)
        return function

    def title(self, function: _Rule) -> _Rule:
        """Decorates a function of the keys that gives what players call a case, or None. Reports show it."""
        _require_call(function, 0, [key.name for key in self._keys], f"the title of {self.name} gets its keys")
        self._title = function
        return function

    def edge(self, /, **keys: int | str) -> None:
        """Adds a case to `--edges`, and so to the default check: one that you know to be awkward."""
        pairs = (f"{key}={int(value) if isinstance(value, int) else value}" for key, value in keys.items())
        self._edges.append(" ".join([self.name, *pairs]))

    def _arguments(self, params: Mapping[str, str | int]) -> dict[str, object]:
        return {key.name: key.read(params[key.name.lower()]) for key in self._keys}


class Target:
    """One game: its executable and its kinds of case. A target's file has one, named `target`.

    `program`, `symbols`, `overlay` (FILE or FILE@ADDRESS) and `state` (a savestate or a dump of RAM) are relative to
    that file. `--disc`, `--overlay` and `--state` replace theirs, and `--symbols` adds to its. `fpu` is the default of
    `--fpu`. A `lenient` machine allows misaligned accesses and overflowing adds. A call that runs more than `budget`
    instructions is a hang.
    """

    def __init__(self, name: str, *, program: _File | None = None, rng: Rng | None = None,
                 symbols: _File | Sequence[_File] = (), overlay: _File | None = None, fpu: str = "console",
                 lenient: bool = False, budget: int = 10**9, state: _File | None = None) -> None:
        if not isinstance(name, str):
            raise TypeError(f"a target's name is a str, not {type(name).__name__}")
        if not isinstance(rng, Rng | None):
            raise TypeError(f"rng is an eeparity.Rng, not {type(rng).__name__}")
        if not isinstance(budget, int) or not 0 < budget < 2**64:
            raise ValueError(f"budget is {budget!r}; expected a whole number of instructions, from 1")
        self.name = name
        self.program = program
        self.rng = rng or Rng()
        self.symbols = [symbols] if isinstance(symbols, str | os.PathLike) else list(symbols)
        self.overlay = overlay
        self.state = state
        self.fpu = fpu
        self.lenient = lenient
        self.budget = budget
        self.kinds: dict[str, Kind] = {}
        self._globals = sys._getframe(1).f_globals
        # Read now, as the files may be edited between their import and a check.
        self._sources = _sources.running or _sources.Sources.of_module(self._globals)

    def kind(self, name: str | None = None, /, **keys: Iterable[int] | Iterable[str]) -> Callable[[_Side], Kind]:
        """Decorates the original's side of a kind of case, which is named after the function unless `name` is given.

        Each key is a range, or a list of whole numbers or of words. The function gets a reset machine and one value
        of each key, and returns a dict of fields. A key whose parameter has a default may be left out of a case.
        """
        if not isinstance(name, str | None):
            raise TypeError("kind needs its parentheses, as in @target.kind(seed=range(256))")

        def add(function: _Side) -> Kind:
            kind = Kind(name or function.__name__, function, keys)
            if self.kinds.setdefault(kind.name, kind) is not kind:
                raise ValueError(f"target {self.name} has a kind {kind.name} already")
            return kind

        return add

    def _ported(self) -> list[str]:
        return [kind.name for kind in self.kinds.values() if kind._port]

    def check(self, *words: object) -> Verdict:
        """Runs `eeparity check` with these options, as in `check("--random", 500)`, and prints nothing.

        The results are kept only if `--db` is given. Raises `Error` if the check cannot start.
        """
        import tempfile

        from ._binding import Binding

        if _sources.running:
            raise Error('check() ran while eeparity loaded its file; put it under `if __name__ == "__main__":`')
        with tempfile.TemporaryDirectory() as folder:
            status, verdict, text = Binding(self).check(["--db", str(Path(folder, "eeparity.db")), *map(str, words)])
        return Verdict(status, json.loads(verdict), text)
