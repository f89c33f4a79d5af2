"""The exceptions that eeparity raises."""

import errno


class Error(Exception):
    """A file, a name or a request is not what it should be. The message says which, and why."""


class SymbolError(Error, LookupError):
    """The program has no such symbol, or several."""


class GuestError(Error):
    """The guest could not go on. The message has the instruction and the call stack; the machine stays usable."""

    def __init__(self, message: str, pc: int = 0, cause: str = "", function: str = "") -> None:
        super().__init__(message)
        self.pc = pc
        """The instruction's address, or 0 if no guest code was running."""
        self.cause = cause
        """The message's first line."""
        self.function = function
        """The readable name of the function at pc, or ""."""


class Fault(GuestError):
    """A bad address, a trap, or hardware that is not emulated."""


class Hang(GuestError):
    """A call spent its budget of instructions."""


def is_hosts_trouble(error: BaseException) -> bool:
    """Whether the computer ran short of something, which says nothing about the code that noticed."""
    shortages = errno.ENOMEM, errno.EMFILE, errno.ENFILE, errno.ENOSPC, errno.EDQUOT
    return isinstance(error, MemoryError) or isinstance(error, OSError) and error.errno in shortages
