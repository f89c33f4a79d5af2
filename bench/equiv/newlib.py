"""Builds newlib's string, stdlib and maths code for the R5900. Products stay in a work folder and are reused."""

import hashlib
import subprocess
import threading
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TypeVar

CROSS = "mipsel-linux-gnu-"
FLAGS = """-march=r5900 -mabi=eabi -mgp64 -mlong32 -msingle-float -mhard-float -G8 -mno-abicalls -fno-pic
    -mdivide-breaks -fwrapv -fno-strict-aliasing -fno-builtin -ffp-contract=off -fno-stack-protector
    -fno-asynchronous-unwind-tables -std=gnu11 -w -nostdinc -isystem newlib/libc/include -Inewlib/libm/common
    -U__linux__ -Ulinux -U__unix__ -Uunix -D_COMPILING_NEWLIB -D_MB_LEN_MAX=1 -D_ATEXIT_DYNAMIC_ALLOC
    -D_WANT_IO_C99_FORMATS -DHAVE_INIT_FINI -D_LDBL_EQ_DBL""".split()

# Folder in the work folder: (Debian package, archive, what to unpack).
ARCHIVES = {
    "newlib": ("newlib-source", "newlib/newlib-*.tar.xz", ["*/newlib/libc/*", "*/newlib/libm/*"]),
    "libgcc": ("gcc-12-source", "gcc-12/gcc-12*.tar.xz",
               ["*/libgcc/soft-fp", "*/libgcc/config/mips/sfp-machine.h", "*/include/longlong.h"]),
}
MEASURED = ["libc/string/*.c", "libc/stdlib/*.c", "libm/math/*.c", "libm/common/s_*.c", "libm/common/sf_*.c"]
# These are for long double, need a source of entropy, or are built several times with different macros.
LEFT_OUT = """el_hypot ldtoa strtodg strtold strtorx wcstold arc4random arc4random_uniform mallocr
    nano-mallocr""".split()
# Only linked, because the measured code calls them.
SUPPORT = """ctype/ctype_ ctype/categories ctype/iswcntrl ctype/iswcntrl_l ctype/iswspace ctype/iswspace_l
    ctype/iswprint ctype/iswprint_l ctype/tolower ctype/toupper ctype/tolower_l ctype/towlower ctype/towlower_l
    ctype/towctrans_l errno/errno locale/lnumeric locale/locale locale/localeconv misc/ffs reent/impure reent/signgam
    ../libm/common/math_err ../libm/common/math_errf""".split()
MALLOC = "MALLOC FREE REALLOC CALLOC MEMALIGN VALLOC PVALLOC MALLINFO MALLOC_USABLE_SIZE MALLOPT".split()
SOFT_FLOAT = """adddf3 subdf3 muldf3 divdf3 negdf2 eqdf2 gedf2 ledf2 unorddf2 extendsfdf2 truncdfsf2 fixdfsi fixdfdi
    fixsfdi fixunsdfsi fixunsdfdi fixunssfdi floatsidf floatdidf floatdisf floatunsidf floatundidf
    floatundisf""".split()
# Without the two macros, libgcc uses neither 64-bit products nor the FPU's status register.
SOFT_FLOAT_FLAGS = ["-U__mips64", "-U__mips_hard_float", "-Ilibgcc/config/mips", "-Iinclude"]
# Shorter functions only pass their arguments on, and would flatter the result.
LEAST_BYTES = 12 * 4
ADDRESS, SHIFTED_ADDRESS = 0x101000, 0x105320

T = TypeVar("T")
R = TypeVar("R")


class BenchError(Exception):
    """A tool failed, or something that the benchmark needs is missing."""


def digest(text: str) -> int:
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:8], "big")


@dataclass(frozen=True)
class Function:
    name: str
    source: Path

    @property
    def half(self) -> str:
        return "held-out" if digest(self.source.name) % 2 else "development"


class Newlib:
    """Paths are relative to the work folder, where every tool runs."""

    def __init__(self, work: Path, jobs: int, archives: Iterable[str] = ARCHIVES) -> None:
        self.work = work
        self.jobs = jobs
        work.mkdir(parents=True, exist_ok=True)
        for folder in archives:
            package, pattern, members = ARCHIVES[folder]
            if not (work / folder).exists():
                archive = max(Path("/usr/src").glob(pattern), default=None)
                if archive is None:
                    raise BenchError(f"/usr/src/{pattern} is missing; on Debian it is in the package {package}")
                self.run("tar", "xf", archive, "--strip-components=1", "--wildcards", *members)
        self.sources = sorted(path.relative_to(work) for pattern in MEASURED for path in (work / "newlib").glob(pattern)
                              if path.stem not in LEFT_OUT)

    def run(self, *command: str | Path) -> str:
        result = subprocess.run(command, cwd=self.work, capture_output=True, encoding="latin-1", check=False)
        if result.returncode != 0:
            raise BenchError(f"{' '.join(map(str, command))[:1000]} failed:\n{result.stderr}")
        return result.stdout

    def each(self, job: Callable[[T], R], items: Iterable[T]) -> list[R]:
        with ThreadPoolExecutor(self.jobs) as pool:
            return list(pool.map(job, items))

    def make(self, product: str, *command: str | Path) -> Path:
        """Unless the product exists, runs the command with the name of its output added."""
        path = self.work / product
        if not path.exists():
            path.parent.mkdir(parents=True, exist_ok=True)
            # Two threads may want the same product, and an interrupted tool must not leave half of one.
            partial = path.with_suffix(f".{threading.get_native_id()}")
            self.run(*command, partial)
            partial.rename(path)
        return Path(product)

    @cached_property
    def compiler(self) -> list[str]:
        return [f"{CROSS}gcc", *FLAGS, "-isystem", self.run(f"{CROSS}gcc", "-print-file-name=include").strip()]

    def compile(self, product: str, source: Path, *flags: str) -> Path:
        return self.make(product, *self.compiler, *flags, "-c", source, "-o")

    def object(self, source: Path, level: str) -> Path:
        return self.compile(f"{level}/{source.stem}.o", source, f"-{level}")

    def symbols(self, objects: Iterable[Path], *options: str) -> list[list[str]]:
        """Rows of nm: the file and a colon, the name, its type, and perhaps its value and size."""
        return [line.split() for line in self.run(f"{CROSS}nm", "-AP", *options, *objects).splitlines()]

    @cached_property
    def support(self) -> list[Path]:
        units = [(Path(name).name, Path(f"newlib/libc/{name}.c"), ["-D__OBSOLETE_MATH=0"]) for name in SUPPORT]
        units += [(name.lower(), Path("newlib/libc/stdlib/mallocr.c"),
                   ["-DINTERNAL_NEWLIB", "-DHAVE_MMAP=0", f"-DDEFINE_{name}"]) for name in MALLOC]
        units += [(name, Path(f"libgcc/soft-fp/{name}.c"), SOFT_FLOAT_FLAGS) for name in SOFT_FLOAT]
        units += [("runtime", Path(__file__).resolve().with_name("runtime.c"), [])]
        objects = self.each(lambda unit: self.compile(f"support/{unit[0]}.o", unit[1], "-O2", *unit[2]), units)

        # What is still missing lies outside the measured code, such as output and signals. Each reports failure.
        rows = self.symbols([*objects, *self.objects("O2")], "--extern-only")
        missing = {row[1] for row in rows if row[2] == "U"} - {row[1] for row in rows if row[2] != "U"}
        (self.work / "system.c").write_text("".join(f"int {name}() {{ return -1; }}\n" for name in sorted(missing)))
        return [*objects, self.compile("support/system.o", Path("system.c"), "-O2", "-fno-ipa-icf")]

    def objects(self, level: str) -> list[Path]:
        return self.each(lambda source: self.object(source, level), self.sources)

    def link(self, product: str, objects: list[Path], address: int = ADDRESS) -> Path:
        return self.make(product, f"{CROSS}gcc", *FLAGS, "-nostdlib", "-static", "-no-pie",
                         f"-Wl,--build-id=none,-e,_exit,-Ttext-segment=0x100000,-Ttext={address:#x}",
                         *objects, *self.support, "-o")

    @cached_property
    def original(self) -> Path:
        return self.link("O2.elf", self.objects("O2"))

    def shifted(self, level: str) -> Path:
        return self.link(f"{level}-shifted.elf", self.objects(level), SHIFTED_ADDRESS)

    @cached_property
    def functions(self) -> list[Function]:
        """Every external function that is long enough at -O2, in an order unrelated to name and folder."""
        sources = {f"{path}:": source for path, source in zip(self.objects("O2"), self.sources)}
        found = [Function(row[1], sources[row[0]]) for row in self.symbols(self.objects("O2"))
                 if row[2] == "T" and int(row[4], 16) >= LEAST_BYTES]
        return sorted(found, key=lambda function: digest(function.name))
