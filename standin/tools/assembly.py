"""Writes tables as assembler source, which unlike C says exactly which of them have a symbol."""

from collections.abc import Iterable, Sequence
from pathlib import Path

Word = int | str


class Assembly:
    def __init__(self) -> None:
        self._lines = [".section .rodata"]
        self._texts: dict[str, str] = {}
        self._unnamed = 0

    def text(self, value: str) -> Word:
        """Returns a pointer to the text, or null for an empty one."""
        return self._texts.setdefault(value, f".Ltext{len(self._texts)}") if value else 0

    def table(self, rows: Iterable[Sequence[Word]], name: str = "") -> str:
        """Adds rows of 32-bit words and returns their label. Without a name they get no symbol."""
        self._unnamed += 1
        label = name or f".Ltable{self._unnamed}"
        self._lines += [".balign 16", f"{label}:"]
        self._lines += [".word " + ", ".join(map(str, row)) for row in rows]
        if name:
            self._describe(name)
        return label

    def texts(self, values: Sequence[str], name: str = "") -> str:
        return self.table(([self.text(value)] for value in values), name)

    def variable(self, name: str, value: int) -> None:
        """Adds a word that code reaches through $gp."""
        self._lines += [".section .sdata", ".balign 4", f"{name}:", f".word {value}"]
        self._describe(name)
        self._lines.append(".previous")

    def _describe(self, name: str) -> None:
        self._lines += [f".globl {name}", f".type {name}, @object", f".size {name}, . - {name}"]

    def save(self, path: Path) -> None:
        # Half of the texts fall on a quadword, so the string routines take both of their paths.
        texts = [f'.balign 8\n{label}: .asciz "{value}"' for value, label in self._texts.items()]
        path.write_text("\n".join(self._lines + texts) + "\n")
