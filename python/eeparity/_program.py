"""The `eeparity` command that pip installs: it starts the program, which a wheel keeps in this folder."""

import os
import signal
import sys
from pathlib import Path
from typing import NoReturn


def main() -> NoReturn:
    # A Python target must see the packages of the environment that eeparity was installed into.
    os.environ.setdefault("EEPARITY_PYTHON", sys.executable)
    # Python ignores these, and the program would inherit that.
    for number in signal.SIGPIPE, signal.SIGXFSZ:
        signal.signal(number, signal.SIG_DFL)
    os.execv(Path(__file__).with_name("eeparity"), sys.argv)
