"""embed.py ROOT OUTPUT: writes prelude.h, with the project's headers in place, as a C string.

With it goes a hash of everything that decides what generated code means.
"""

import hashlib
import json
import re
import sys
from pathlib import Path


def expand(root: Path, path: Path, seen: set[Path]) -> str:
    def included(match: re.Match[str]) -> str:
        return expand(root, root / (match[1] or f"include/{match[2]}"), seen)

    if path in seen and path.suffix == ".h":
        return ""
    seen.add(path)
    return re.sub(r'^#include (?:"(.*)"|<(eeparity/.*)>)$', included, path.read_text(), flags=re.M)


def main() -> None:
    root = Path(sys.argv[1])
    text = expand(root, root / "emu/native/prelude.h", set())
    sources = [path for part in ("native", "engines", "instructions") for path in sorted(root.glob(f"emu/{part}/*.c"))]
    version = hashlib.sha256("".join([text, *(path.read_text() for path in sources)]).encode()).hexdigest()
    lines = "\n".join(json.dumps(line) for line in text.splitlines(keepends=True))
    Path(sys.argv[2]).write_text(f'static const char version[] = "{version}";\n'
                                 f'static const char prelude[] =\n{lines};\n')


if __name__ == "__main__":
    main()
