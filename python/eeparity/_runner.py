"""The script that the eeparity program runs for `--target FILE.py`, and that each process of its port runs.

    _runner.py command FILE WORD...
    _runner.py port DESCRIPTOR
"""

from __future__ import annotations

import gc
import importlib.util
import os
import sys


def _import_package() -> None:
    """Imports the package that this file is in, with neither it nor its neighbours on the path."""
    folder = os.path.dirname(os.path.abspath(__file__))
    sys.path[:] = [entry for entry in sys.path if os.path.realpath(entry) != os.path.realpath(folder)]
    spec = importlib.util.spec_from_file_location("eeparity", os.path.join(folder, "__init__.py"))
    assert spec and spec.loader
    sys.modules["eeparity"] = package = importlib.util.module_from_spec(spec)
    # What imports make lives to the end, so searching it for garbage would only slow each start and exit.
    gc.disable()
    spec.loader.exec_module(package)
    gc.freeze()
    gc.enable()


def _run_command(file: str, words: list[str]) -> int:
    import signal

    from eeparity._binding import Binding
    from eeparity._sources import Sources, describe
    from eeparity.errors import Error
    from eeparity.target import Target

    # As in the program: Python's own handlers would wait for the library to return.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    sys.stdout = sys.stderr  # standard output is for the command's results
    try:
        sources = Sources.of_file(file)
    except OSError as error:
        raise Error(error.strerror) from None
    try:
        module = sources.run()
    except BaseException as error:
        raise Error(f"the file did not load\n{describe(error)}") from None
    target = vars(module).get("target")
    if not isinstance(target, Target):
        raise Error('expected a global variable `target = eeparity.Target("name", program="game.elf")`')
    target._globals = {"target": target}
    sources.seal()
    return Binding(target).command(words)


def _run_port(handover: int) -> None:
    import pickle

    from eeparity._port import serve
    from eeparity._sources import describe

    # The protocol moves out of the port's way: it reads nothing, and prints to standard error.
    requests, replies = open(os.dup(0), "rb"), open(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    sources, name, ported = pickle.loads(os.pread(handover, os.fstat(handover).st_size, 0))
    try:
        target = vars(sources.run())[name]
        if missing := set(ported) - set(target._ported()):
            target = f"importing {sources.file} does not define the port of {', '.join(sorted(missing))}"
    except BaseException as error:
        target = describe(error)
    serve(target, requests, replies)


def _main(mode: str, subject: str, *words: str) -> int:
    """Python's own status for an exception is 1, which would mean a mismatch."""
    try:
        _import_package()
        if mode == "command":
            return _run_command(subject, list(words))
        _run_port(int(subject))
        return 0
    except Exception as error:
        print(f"eeparity: {subject}: {error}", file=sys.stderr)
        return 125 if "--git-bisect" in words else 2


if __name__ == "__main__":
    sys.exit(_main(*sys.argv[1:]))
