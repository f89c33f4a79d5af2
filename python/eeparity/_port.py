"""The process in which `@kind.port` functions run. It answers the JSON protocol of any outside port."""

from __future__ import annotations

import json
import operator
import os
import sys
from collections.abc import Iterable
from typing import IO, Any

from . import fpu
from ._fields import FLOATS, BadResult, flatten
from ._sources import describe
from .errors import is_hosts_trouble
from .target import Kind, Target

_draws: list[tuple[int | None, str | None]] | None = None


def draw(bound: int | None = None, function: str | None = None) -> None:
    """Reports that the port drew a random number below `bound`, so that `bisect` can name the first wrong draw.

    `bound` is None if the generator takes none. `function` is the original's function that makes this draw.
    """
    if bound is not None and not -2**31 <= operator.index(bound) < 2**64:
        raise ValueError(f"a draw's bound is {bound}; expected a number that fits in a register")
    if function is not None and not isinstance(function, str):
        raise TypeError(f"a draw's function is its name, not {type(function).__name__}")
    if _draws is not None:
        _draws.append((bound and int(bound if bound > 0 else bound + 2**32), function))


def _run(kind: Kind, request: dict[str, Any]) -> dict[str, object]:
    if not kind._port:
        return {"outcome": "unsupported", "message": f"kind {kind.name} has no port"}
    arguments = kind._arguments(request["params"])
    if kind._port_takes_fpu:
        arguments["fpu"] = fpu.model(request["fpu"])
    fields = flatten(kind._port(**arguments))
    return {"outcome": "ok", "floats": [field.name for field in fields if field.sort == FLOATS],
            "fields": {field.name: field.values[0] if field.scalar else field.values for field in fields}}


def serve(target: Target | str, requests: Iterable[bytes], replies: IO[bytes]) -> None:
    """Answers until the requests end. A str in place of the target is why it did not load."""
    global _draws
    for line in requests:
        request = json.loads(line)
        _draws = [] if request["trace"] else None
        reply: dict[str, object] = {"outcome": "fault", "message": target}
        try:
            if isinstance(target, Target):
                reply = _run(target.kinds[request["kind"]], request)
        except BaseException as error:
            if is_hosts_trouble(error):
                print(describe(error), file=sys.stderr, flush=True)
                os._exit(os.EX_OSERR)
            reply["message"] = str(error) if isinstance(error, BadResult) else describe(error)
        if _draws:
            reply["draws"] = _draws
        replies.write(json.dumps({"case": request["case"], **reply}).encode() + b"\n")
        replies.flush()
