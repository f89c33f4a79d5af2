#!/usr/bin/env python3
"""Scores the default `eeparity check` and `eeparity bisect` on the faults that are planted in a Rust port."""

import argparse
import csv
import json
import shlex
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from statistics import median
from typing import Any

HERE = Path(__file__).resolve().parent


@dataclass
class Score:
    caught: bool = False
    function: bool = False  # the one named is the faulty one
    cause: bool = False  # one is given, and the faulty function is the one named
    listed: bool = False  # one is given in another function, but an edit in the faulty one is listed with it
    wrong: bool = False  # one is given, and the faulty function does not come up
    seconds: float = 0
    said: str = "not caught"


def run_json(*command: str) -> Any:
    return json.loads(subprocess.run([*command, "--json"], capture_output=True, text=True).stdout)


def score(program: str, port: list[str], functions: list[str], options: list[str]) -> Score:
    """Bisects the simplest case of the largest group, as a user who follows the report would."""
    sides = ["--port-cmd", shlex.join(port)]
    with tempfile.TemporaryDirectory() as folder:
        run_json(program, "check", *sides, "--db", f"{folder}/runs.db")
        groups = run_json(program, "report", "--db", f"{folder}/runs.db")["groups"]
    if not groups:
        return Score()
    start = time.monotonic()
    found = run_json(program, "bisect", groups[0]["simplest"], *sides, *options)
    named = found["function"] in functions
    listed = any(place["function"] in functions for edit in found["edits"] for place in [edit, *edit["with"]])
    given = found["cause"] != "unknown"
    return Score(True, named, given and named, given and listed and not named, given and not named and not listed,
                 time.monotonic() - start, f"{found['cause']}, {found['function']}: {found['explanation']}")


def summarise(scores: list[Score]) -> None:
    print(f"\n{len(scores)} faults")
    for label, count in [
        ("caught by the default check", sum(s.caught for s in scores)),
        ("right function", sum(s.function for s in scores)),
        ("cause shown, in the right function", sum(s.cause for s in scores)),
        ("cause shown elsewhere, with an equal edit in the right function", sum(s.listed for s in scores)),
        ("cause shown only in another function", sum(s.wrong for s in scores)),
    ]:
        print(f"{count:4}  {count / len(scores):6.1%}  {label}")
    times = [s.seconds for s in scores if s.caught] or [0]
    print(f"bisect took {median(times):.1f} s at the median, and {max(times):.1f} s at most")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("--set", choices=["development", "held-out"], default="held-out")
    parser.add_argument("--no-trace", action="store_true", help="the port does not report its draws")
    parser.add_argument("--time-limit", default="20", help="for each bisect")
    parser.add_argument("names", nargs="*", help="only these faults")
    args = parser.parse_args()
    program = str(args.build.resolve() / "eeparity")
    with open(HERE / "faults.tsv") as table:
        rows = [row for row in csv.DictReader((line for line in table if line[0] != "#"), delimiter="\t")
                if (row["name"] in args.names if args.names else row["set"] == args.set)]
    scores = []
    with tempfile.TemporaryDirectory() as folder:
        port = [f"{folder}/port", f"{folder}/tables.json", *["--no-trace"] * args.no_trace]
        subprocess.run(["rustc", "-O", "--edition", "2021", str(HERE / "port/main.rs"), "-o", port[0]], check=True)
        Path(port[1]).write_bytes(subprocess.run([program, "tables"], capture_output=True, check=True).stdout)
        for row in rows:
            got = score(program, [*port, "--fault", row["name"]], row["function"].split("|"),
                        ["--time-limit", args.time_limit])
            mark = "cause" if got.cause else "listed" if got.listed else "WRONG" if got.wrong else \
                "function" if got.function else "missed"
            print(f"{row['name']} {mark:8} {got.seconds:4.1f} s  {got.said}", flush=True)
            scores.append(got)
    summarise(scores)


if __name__ == "__main__":
    main()
