"""Builds the programs in programs/, each for the R5900 and for MIPS32 Linux."""

import sys
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.append(str(HERE.parent / "equiv"))
from newlib import CROSS, BenchError, Newlib  # noqa: E402

__all__ = ["PROGRAMS", "BenchError", "Program", "build_programs"]


@dataclass(frozen=True)
class Program:
    name: str
    work: str
    rounds: int  # for about half a second under qemu-user
    tuned_on: bool = False


PROGRAMS = [
    Program("hash", "integer", 1500, tuned_on=True),
    Program("noise", "float", 600, tuned_on=True),
    Program("deflate", "integer", 150),
    Program("sort", "integer", 100),
    Program("strings", "integer", 500),
    Program("maths", "float", 600),
    Program("jpeg", "float", 100),
    Program("geometry", "float", 250),
]
FLAGS = """-O2 -G0 -mno-abicalls -fno-pic -mhard-float -mdivide-breaks -fno-builtin -fno-math-errno -ffp-contract=off
    -fsingle-precision-constant -fno-strict-aliasing -fno-stack-protector -ffunction-sections
    -fvisibility=hidden -std=gnu11 -w -nostdinc
    -isystem newlib/libc/include -Inewlib/libm/common -idirafter /usr/include -U__linux__ -Ulinux -U__unix__ -Uunix
    -DNDEBUG -D_COMPILING_NEWLIB -D_IEEE_LIBM -D__OBSOLETE_MATH=1""".split()
MACHINES = {"r5900": "-march=r5900 -mabi=eabi -mgp64 -mlong32 -msingle-float".split(),
            "mips32": "-march=mips32r2 -mabi=32".split()}
LIBRARY = {
    "libc/string": "memchr memcmp memcpy memmove memset strchr strcpy strcspn strlen strncmp strnlen strrchr strstr "
                   "strtok_r",
    "libc/search": "qsort bsearch",
    "libc/stdlib": "abs",
    "libm/math": "sf_sin sf_cos sf_tan kf_sin kf_cos kf_tan ef_rem_pio2 kf_rem_pio2 ef_exp ef_log ef_pow ef_atan2 "
                 "ef_sqrt sf_atan sf_fabs sf_floor wf_exp wf_log wf_pow wf_atan2 wf_sqrt",
    "libm/common": "sf_scalbn sf_copysign sf_finite sf_nan",
}


def build_programs(work: Path) -> None:
    """Makes work/MACHINE/NAME for each program."""
    tools = Newlib(work, 2, archives=["newlib"])
    own_headers = tools.run(f"{CROSS}gcc", "-print-file-name=include").strip()
    library = [Path("newlib", folder, f"{name}.c") for folder, names in LIBRARY.items() for name in names.split()]
    for machine, flags in MACHINES.items():
        compiler = [f"{CROSS}gcc", *flags, *FLAGS, "-isystem", own_headers]
        objects = tools.each(lambda c: tools.make(f"{machine}/{c.stem}.o", *compiler, "-c", c, "-o"), library)
        start = ["-e", "run"] if machine == "r5900" else ["-e", "_start", str(HERE / "programs/linux.c")]
        tools.each(lambda p: tools.make(f"{machine}/{p.name}", *compiler, "-nostdlib", "-static", "-no-pie",
                                        "-Wl,--gc-sections", *start, HERE / f"programs/{p.name}.c", *objects, "-o"),
                   PROGRAMS)
