"""Run a PlayStation 2 executable's functions from Python, and check ports against them.

    m = eeparity.Machine("game.elf")
    m.call("strtol", b"0x1f", 0, 16)    # 31
"""

from . import fpu
from ._port import draw
from .errors import Error, Fault, GuestError, Hang, SymbolError
from .machine import Handle, Machine
from .target import Kind, Rng, Target, Verdict
from .values import Double, Int64, Int128
from .views import Array

__all__ = ["Array", "Double", "Error", "Fault", "GuestError", "Handle", "Hang", "Int64", "Int128", "Kind",
           "Machine", "Rng", "SymbolError", "Target", "Verdict", "draw", "fpu"]
