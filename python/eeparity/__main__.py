"""`python -m eeparity` is the eeparity program, with this Python for its Python targets."""

import os
import signal
import sys

from ._binding import program_path


def main() -> None:
    """Replaces this process with the program."""
    os.environ.setdefault("EEPARITY_PYTHON", sys.executable)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and the program would inherit that
    os.execv(program_path(), ["eeparity", *sys.argv[1:]])


if __name__ == "__main__":
    main()
