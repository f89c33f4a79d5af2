"""The exceptions that eeparity raises."""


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
