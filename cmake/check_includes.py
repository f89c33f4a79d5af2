"""Holds every #include to the table of folders in docs/maintaining.md, and keeps games out of the general code."""

import re
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
# These have a folder for each game, and one game's may not use another's.
BY_GAME = ("port", "ref", "targets")
# Only words that can mean nothing but one game's concept.
GAME_WORD = re.compile(r"(?i)(?<![a-z])(dungeon|keyword|psz|hack(?![a-z])|fieldrand|infection|gcmn|story.area|world::)")


def read_table() -> dict[str, set[str]]:
    """The folders that each may use, with itself and base."""
    allowed: dict[str, set[str]] = {}
    rows = re.findall(r"(?m)^\| ((?:`\w+/`,? )+)\|.*\|(.*)\|$", (ROOT / "docs/maintaining.md").read_text())
    for folders, uses in rows:
        named = set(allowed) if "all above" in uses else set(re.findall(r"`(\w+)`", uses))
        allowed.update({folder: named | {folder, "base"} for folder in re.findall(r"\w+", folders)})
    return allowed


def game_of(path: Path) -> str | None:
    return path.parts[1] if path.parts[0] in BY_GAME and len(path.parts) > 2 else None


def may_include(source: Path, header: Path, allowed: dict[str, set[str]]) -> bool:
    if header.parts[0] not in allowed:
        return len(header.parts) == 1  # a generated file
    if game_of(header):
        return header.parts[0] in allowed[source.parts[0]] and (
            game_of(source) == game_of(header) or source == Path("targets/builtin.c"))
    # A game's target is written against the public headers.
    private = source.parts[0] == "targets" and header.parts[0] in BY_GAME[:2]
    # Of fpu/, a port has only the public header too.
    private |= source.parts[0] == "port" and header.parts[0] == "fpu"
    return header.parts[0] in allowed[source.parts[0]] and not private


def game_words(folders: list[str]) -> list[str]:
    """A complaint for each line of the general code that names a game's concept."""
    games = {path.name for path in (ROOT / "targets").iterdir() if path.is_dir()}
    files = [path.relative_to(ROOT) for folder in folders if folder not in ("port", "targets")
             for path in sorted((ROOT / folder).rglob("*")) if path.suffix in (".c", ".h", ".def", ".py", ".bash")]
    return [f"{file}:{number}: \"{found[0]}\" belongs in a game's own folder"
            for file in files if not game_of(file) and file.stem not in games
            for number, line in enumerate((ROOT / file).read_text().splitlines(), 1)
            if (found := GAME_WORD.search(line))]


def main() -> int:
    allowed = read_table()
    sources = [path.relative_to(ROOT) for folder in allowed for path in (ROOT / folder).rglob("*.[ch]")]
    wrong = [f"{source}: may not include {header}" for source in sources
             for header in re.findall(r'(?m)^#include "(.+)"', (ROOT / source).read_text())
             if not may_include(source, Path(header), allowed)]
    wrong += game_words([*allowed, "include", "python"])
    if not sources:
        wrong.append("docs/maintaining.md has no table of folders")
    print(*wrong, sep="\n", end="\n" * bool(wrong), file=sys.stderr)
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main())
