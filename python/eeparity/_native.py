"""libeeparity's structs and prototypes, as its headers give them."""

import ctypes
from ctypes import POINTER, c_bool, c_char, c_char_p, c_int, c_size_t, c_uint, c_uint32, c_uint64, c_void_p
from pathlib import Path
from typing import Any

PATH = Path(__file__).with_name("libeeparity.so")

# The interpreter lock is held throughout each call, so no two threads are ever inside one machine.
lib = ctypes.PyDLL(str(PATH))


def text(raw: bytes) -> str:
    """Text from the library, which may quote a file's bytes."""
    return raw.decode(errors="backslashreplace")


class ErrorBuffer(ctypes.Structure):
    """eep_error."""

    _fields_ = [("status", c_int), ("message", c_char * 1024)]

    def __str__(self) -> str:
        return text(self.message)


class Failure(ctypes.Structure):
    """eep_failure."""

    _fields_ = [("hang", c_bool), ("pc", c_uint32), ("cause", c_char * 160), ("function", c_char * 96),
                ("message", c_char * 1024)]


class Hit(ctypes.Structure):
    """eep_hit."""

    _fields_ = [("handle", c_uint64), ("address", c_uint32), ("size", c_uint32), ("access", c_int)]


class Symbol(ctypes.Structure):
    """eep_symbol."""

    _fields_ = [("name", c_char_p), ("readable", c_char_p), ("address", c_uint32), ("size", c_uint32),
                ("type", c_int)]


FINISHED, STEPPED, BREAKPOINT, WATCHPOINT, INTERRUPTED, FAILED = range(6)
KEEP_REGISTERS, FROM_STATE = 1, 2
READ, WRITE = 1, 2
REG_V0, REG_F0, REG_VF0, REG_VI0, REG_VU_ACC, REG_HI, REG_LO, REG_PC, REG_ACC = 2, 32, 64, 96, 128, 129, 130, 132, 134

_PROTOTYPES: dict[str, tuple[Any, ...]] = {
    "program_open_with": (c_void_p, c_char_p, POINTER(c_char_p), POINTER(c_char_p), POINTER(ErrorBuffer)),
    "program_open_state": (c_bool, c_void_p, c_char_p, POINTER(ErrorBuffer)),
    "program_destroy": (None, c_void_p),
    "program_abi": (c_int, c_void_p),
    "program_address": (c_bool, c_void_p, c_char_p, POINTER(c_uint32), POINTER(ErrorBuffer)),
    "program_find_all": (c_size_t, c_void_p, c_char_p, POINTER(POINTER(Symbol)), c_size_t),
    "program_symbol_at": (POINTER(Symbol), c_void_p, c_uint32),
    "instruction_text": (c_size_t, c_void_p, c_uint32, c_uint32, c_char_p, c_size_t),
    "fpu_parse": (c_bool, c_char_p, POINTER(c_int)),
    "register_find": (c_int, c_char_p),
    "machine_create": (c_void_p, c_void_p, POINTER(ErrorBuffer)),
    "machine_destroy": (None, c_void_p),
    "machine_program": (c_void_p, c_void_p),
    "machine_set_fpu": (None, c_void_p, c_int),
    "machine_set_engine": (None, c_void_p, c_int),
    "machine_set_lenient": (None, c_void_p, c_bool),
    "machine_checkpoint": (None, c_void_p),
    "machine_reset": (None, c_void_p),
    "machine_failure": (POINTER(Failure), c_void_p),
    "machine_clear_failure": (None, c_void_p),
    "machine_view": (c_void_p, c_void_p, c_uint32, c_size_t),
    "machine_text": (c_char_p, c_void_p, c_uint32),
    "machine_write": (c_bool, c_void_p, c_uint32, c_char_p, c_size_t),
    "machine_reserve": (None, c_void_p, c_uint32, c_uint32),
    "machine_alloc": (c_uint32, c_void_p, c_uint32),
    "machine_temporary": (c_uint32, c_void_p, c_char_p, c_size_t),
    "machine_place_heap": (c_bool, c_void_p, c_uint32, c_uint32),
    "machine_place_stack": (c_bool, c_void_p, c_uint32, c_uint32),
    "machine_begin": (c_bool, c_void_p, c_uint32, c_char_p, c_size_t, c_uint64, c_uint),
    "machine_return": (c_bool, c_void_p),
    "machine_end": (c_bool, c_void_p, c_char_p),
    "machine_call_depth": (c_uint, c_void_p),
    "machine_output": (c_void_p, c_void_p, POINTER(c_size_t)),
    "machine_get_register": (None, c_void_p, c_uint, c_char_p),
    "machine_set_register": (None, c_void_p, c_uint, c_char_p),
    "machine_add_hook": (c_uint64, c_void_p, c_uint32, c_void_p, c_void_p),
    "machine_add_watch": (c_uint64, c_void_p, c_uint32, c_uint32, c_uint, c_void_p, c_void_p),
    "machine_remove": (c_bool, c_void_p, c_uint64),
    "machine_instructions": (c_uint64, c_void_p),
    "machine_warnings": (c_uint64, c_void_p),
    "machine_stack": (c_size_t, c_void_p, POINTER(c_uint32), c_size_t),
}

for _name, (_result, *_arguments) in _PROTOTYPES.items():
    _function = getattr(lib, f"eep_{_name}")
    _function.restype, _function.argtypes = _result, _arguments
