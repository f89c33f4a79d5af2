#!/usr/bin/env python3
"""Counts how much the float models disagree about .hack fields, and prints the table in docs/floats.md."""

import argparse
import itertools
import json
import subprocess
from pathlib import Path

MODELS = ("manual", "console", "ieee")
Field = dict[str, list[int]]


def dump_fields(program: str, model: str, options: list[str]) -> list[Field]:
    command = [program, "dump", "--fpu", model, "--kind", "field", *options]
    lines = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout.splitlines()
    snapshots = [json.loads(line) for line in lines]
    unfinished = [snapshot["case"] for snapshot in snapshots if snapshot["outcome"] != "ok"]
    if unfinished or not snapshots:
        raise SystemExit(f"nothing to compare under {model}: {unfinished or 'no fields'}")
    return [snapshot["fields"] for snapshot in snapshots]


def placements(field: Field) -> list[list[int]]:
    """What stands where, leaving out the heights."""
    columns = itertools.product(("objects", "scenery"), ("kind", "row", "cell_x", "cell_y"))
    return [field[f"{table}.{column}"] for table, column in columns]


def compare(first: list[Field], second: list[Field]) -> str:
    pairs = list(zip(first, second, strict=True))
    cells = [sum(x != y for x, y in zip(a["heights"], b["heights"], strict=True)) for a, b in pairs]
    moved = sum(placements(a) != placements(b) for a, b in pairs)
    return (f"{sum(map(bool, cells))} of {len(pairs)} | {sum(cells) / len(pairs):,.0f} "
            f"({min(cells):,} to {max(cells):,}) | {moved} of {len(pairs)}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--program", default=str(Path(__file__).resolve().parents[1] / "build" / "eeparity"))
    parser.add_argument("--side", choices=("ref", "port"), default="port")
    parser.add_argument("--addresses", type=int, default=300, help="how many random addresses")
    args = parser.parse_args()

    options = ["--side", args.side, "--random", str(args.addresses), "--seed", "1"]
    fields = {model: dump_fields(args.program, model, options) for model in MODELS}
    print("| models | height maps that differ | cells of 6,400 that differ: mean (range) "
          "| fields whose objects differ |")
    print("| --- | --- | --- | --- |")
    for a, b in itertools.combinations(MODELS, 2):
        print(f"| `{a}`, `{b}` | {compare(fields[a], fields[b])} |")


if __name__ == "__main__":
    main()
