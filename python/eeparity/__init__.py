"""Run a PlayStation 2 executable's functions from Python, and check ports against them.

    m = eeparity.Machine("game.elf")
    m.call("strtol", b"0x1f", 0, 16)    # 31
"""

from . import fpu
from .errors import Error, Fault, GuestError, Hang, SymbolError
from .machine import Handle, Machine
from .values import Double, Int64, Int128
from .views import Array

__all__ = ["Array", "Double", "Error", "Fault", "GuestError", "Handle", "Hang", "Int64", "Int128", "Machine",
           "SymbolError", "fpu"]
