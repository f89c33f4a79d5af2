"""Reads the stand-in's tables."""

from collections import defaultdict
from pathlib import Path

TABLES = Path(__file__).resolve().parents[1] / "tables"

Row = dict[str, str]

# The columns of dummies.tsv, and the name that each counts in a scene file; * is any ending.
DUMMIES = {
    "ppi": "OBJ_0ppi*", "ppm": "OBJ_0ppm*", "ppg": "OBJ_0ppg", "fountain": "OBJ_o_fountain_l0_",
    "ps0": "OBJ_0ps0*", "ps1": "OBJ_0ps1*", "ps2": "OBJ_0ps2*", "ps3": "OBJ_0ps3*",
}


def read(name: str) -> list[Row]:
    header, *lines = (TABLES / f"{name}.tsv").read_text("ascii").splitlines()
    return [dict(zip(header.split("\t"), line.split("\t"))) for line in lines]


def grouped(rows: list[Row], *columns: str) -> dict[tuple[str, ...], list[Row]]:
    """Groups rows by some of their columns, keeping their order. A missing group is empty."""
    groups: dict[tuple[str, ...], list[Row]] = defaultdict(list)
    for row in rows:
        groups[tuple(row[column] for column in columns)].append(row)
    return groups
