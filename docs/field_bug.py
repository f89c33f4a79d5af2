"""The port behind field.svg: the built-in one, but with its tallest ground one ulp too low and a key astray."""

import json
import subprocess
import sys

HEIGHT_400 = 0x43C80000

for line in sys.stdin:
    dump = [sys.argv[1], "dump", "--side", "port", json.loads(line)["case"]]
    reply = json.loads(subprocess.check_output(dump))
    fields = reply["fields"]
    fields["heights"] = [bits - (bits > HEIGHT_400) for bits in fields["heights"]]
    fields["objects.cell_x"][fields["objects.kind"].index(1)] += 6
    print(json.dumps(reply), flush=True)
