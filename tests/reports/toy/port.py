"""A port of the toy target. TOY_BUG holds Python statements that may change `reply`, given `n` and `type`."""

import json
import os
import sys

bug = compile(os.environ.get("TOY_BUG", ""), "TOY_BUG", "exec")
for line in sys.stdin:
    request = json.loads(line)
    params = request["params"]
    if request["kind"] == "sum":
        fields = {"total": params["n"] + params["type"], "echo": params["n"]}
    else:
        fields = {"side": params["n"] % 2}
    reply = {"outcome": "ok", "fields": fields}
    exec(bug, {"reply": reply, "fields": fields, "os": os, "type": None, **params})
    print(json.dumps(reply), flush=True)
