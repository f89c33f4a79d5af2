"""A port for tests: replay_port.py DUMP [STATEMENT] answers from the lines of a dump.

The statement runs before each reply, and may change `reply` or `fields` after looking at `request`,
`params` and `number`, which counts this process's requests from 1.

This file must not name the program: the search for a port's files would then read its whole Python package
at each start.
"""

import json
import os
import sys
import time


def main():
    with open(sys.argv[1]) as dump:
        lines = {line.split('"', 4)[3]: line for line in dump}
    statement = compile(sys.argv[2] if len(sys.argv) > 2 else "", "statement", "exec")
    for number, line in enumerate(sys.stdin, 1):
        request = json.loads(line)
        known = lines.get(request["case"])
        reply = {"outcome": "ok", "fields": json.loads(known)["fields"]} if known else {"outcome": "unsupported"}
        exec(statement, {"request": request, "params": request["params"], "reply": reply, "number": number,
                         "fields": reply.get("fields"), "os": os, "sys": sys, "time": time})
        print(json.dumps(reply), flush=True)


main()
