"""Plants a one-token fault in a function's source."""

import random
import re
from dataclasses import dataclass
from pathlib import Path

from newlib import CROSS, BenchError, Function, Newlib

OPERATORS = {
    "<": ["<=", ">"], "<=": ["<", ">="], ">": [">=", "<"], ">=": [">", "<="], "==": ["!="], "!=": ["=="],
    "+": ["-"], "-": ["+"], "*": ["+"], "/": ["*"], "%": ["/"], "++": ["--"], "--": ["++"],
    "+=": ["-="], "-=": ["+="], "*=": ["+="], "/=": ["*="],
    "&&": ["||"], "||": ["&&"], "!": [""], "~": [""],
    "&": ["|"], "|": ["&"], "^": ["|"], "<<": [">>"], ">>": ["<<"],
    "&=": ["|="], "|=": ["&="], "^=": ["|="], "<<=": [">>="], ">>=": ["<<="],
}
TOKEN = re.compile(r"""/\*.*?\*/ | //[^\n]* | "(?:\\.|[^"\\\n])*" | '(?:\\.|[^'\\\n])+' | \.?\d(?:[eEpP][+-]|[\w.])*
                       | \w+ | -> | \+\+ | -- | && | \|\| | (?:<<|>>|[-+*/%&|^<>=!~])=?""", re.S | re.X)
INTEGER = re.compile(r"(0x[0-9a-f]+|[1-9]\d*|0)([ul]*)", re.I)
DECIMAL = re.compile(r"(\d+)(\.\d*f?)", re.I)


@dataclass(frozen=True)
class Fault:
    function: Function
    change: str
    object: Path


def replacements(token: str) -> list[str]:
    if number := INTEGER.fullmatch(token) or DECIMAL.fullmatch(token):
        hexadecimal = number[1].lower().startswith("0x")
        value = int(number[1], 16 if hexadecimal else 10)
        return [f"{other:{'#x' if hexadecimal else 'd'}}{number[2]}" for other in (value + 1, value - 1) if other >= 0]
    return OPERATORS.get(token, [])


def lines_with_code(newlib: Newlib, function: Function) -> set[int]:
    """Asks the compiler, which knows about macros and #if."""
    debug = newlib.compile(f"lines/{function.source.stem}.o", function.source, "-O0", "-g1")
    listing = newlib.run(f"{CROSS}objdump", "-l", f"--disassemble={function.name}", debug)
    return set(map(int, re.findall(rf"/{re.escape(function.source.name)}:(\d+)", listing)))


def plant(newlib: Newlib, function: Function, seed: int) -> Fault | None:
    """Tries the function's tokens in random order, and takes the first change that compiles to other code."""
    text = (newlib.work / function.source).read_text("latin-1")
    lines = lines_with_code(newlib, function)
    sites = [(token, line) for token in TOKEN.finditer(text)
             if replacements(token[0]) and (line := text.count("\n", 0, token.start()) + 1) in lines]
    chance = random.Random(f"{seed} {function.name}")
    chance.shuffle(sites)
    original = (newlib.work / newlib.object(function.source, "O2")).read_bytes()
    for token, line in sites:
        new = chance.choice(replacements(token[0]))
        column = token.start() - text.rfind("\n", 0, token.start())
        change = f"{function.source.name}:{line}:{column} '{token[0]}' to '{new}'"
        folder = Path(f"faults/{seed}/{function.source.stem}-{line}-{column}")
        source = folder / function.source.name
        (newlib.work / folder).mkdir(parents=True, exist_ok=True)
        # With the same file name, unchanged code gives the same object byte for byte.
        (newlib.work / source).write_text(
            f'#line 1 "{function.source}"\n{text[:token.start()]} {new} {text[token.end():]}', "latin-1")
        try:
            product = newlib.compile(str(source.with_suffix(".o")), source, "-O2", f"-iquote{function.source.parent}")
        except BenchError:
            continue
        if (newlib.work / product).read_bytes() != original:
            return Fault(function, change, product)
    return None


def harmless() -> set[str]:
    """The changes that are labelled as not changing behaviour."""
    lines = Path(__file__).with_name("harmless.txt").read_text().splitlines()
    return {line.partition("  #")[0] for line in lines if line and not line.startswith("#")}
