"""The native engine as a user meets it, and on Csmith's random programs against qemu-user."""

import json
import os
import shutil
import subprocess
import sys
import unittest

import harness

CROSS = "mipsel-linux-gnu-gcc"
FLAGS = "-w -G0 -mno-abicalls -fno-pic -ffreestanding -nostdlib -static -no-pie -mhard-float".split()
R5900 = "-march=r5900 -mabi=eabi -mgp64 -mlong32 -msingle-float".split()
LINUX = harness.SOURCE / "bench" / "speed" / "programs" / "linux.c"

GUEST = """
unsigned table[64];
__attribute__((noinline)) unsigned step(unsigned x) { return x * 1664525 + 1013904223; }
unsigned run(unsigned rounds) {
    unsigned x = 1;
    while (rounds--) table[(x = step(x)) >> 26] += x;
    return x + table[3];
}
/* Rounded to nearest, as a compiler would fold it, this would end in ab. */
unsigned third(void) {
    unsigned bits;
    __asm__("li $8, 1; mtc1 $8, $f0; cvt.s.w $f0, $f0; lui $8, 0x4040; mtc1 $8, $f1; div.s $f0, $f0, $f1; mfc1 %0, $f0"
            : "=r"(bits) : : "$8", "$f0", "$f1");
    return bits;
}
unsigned patched(unsigned rounds) {
    unsigned before = run(rounds);
    ((volatile unsigned *)step)[0] = 0x03e00008; /* jr $ra */
    ((volatile unsigned *)step)[1] = 0x24820001; /* addiu $v0, $a0, 1 */
    return before + run(rounds);
}
/* Only the low half of a register is an address. */
unsigned halves(void) {
    unsigned sum;
    table[0] = 5, table[4] = 6;
    __asm__("dsll32 $8, %1, 0; or $8, $8, %1; addiu $9, $8, 16; lw $9, 0($9); lw $8, 0($8); addu %0, $8, $9"
            : "=r"(sum) : "r"(table) : "$8", "$9", "memory");
    return sum;
}
unsigned deep(unsigned n) { return n ? step(deep(n - 1)) ^ n : 0; }
"""


def model_of_run(rounds, step=lambda x: (x * 1664525 + 1013904223) % 2**32, table=None):
    table, x = table or [0] * 64, 1
    for _ in range(rounds):
        x = step(x)
        table[x >> 26] += x
    return (x + table[3]) % 2**32


@unittest.skipUnless(shutil.which(CROSS), "there is no cross compiler")
class Case(harness.CommandTest):
    def compile(self, product, *words):
        subprocess.run([CROSS, *FLAGS, *map(str, words), "-o", product], cwd=self.dir, check=True)


class Engine(Case):
    def setUp(self):
        super().setUp()
        self.compile("guest.elf", *R5900, "-O2", "-fno-ipa-ra", "-e", "run", self.write("guest.c", GUEST))
        self.cache = self.dir / "cache" / "eeparity"

    def call(self, *words, engine="native", status=0, **variables):
        env = {**os.environ, "XDG_CACHE_HOME": str(self.cache.parent), **variables}
        done = self.eeparity("call", "guest.elf", *words, "--engine", engine, "--json", env=env, status=status)
        self.said = done.stderr
        return json.loads(done.stdout) if status == 0 else None

    def expect_run(self, native, **options):
        got = self.call("run", 5000, **options)
        self.assertEqual(int(got["v0"], 16) % 2**32, model_of_run(5000))
        self.assertEqual(got["native_instructions"] > got["instructions"] / 2, native)

    def test_code_is_compiled_once_for_the_user_alone(self):
        self.expect_run(True)
        self.assertEqual(self.cache.stat().st_mode & 0o777, 0o700)
        self.assertEqual({path.suffix for path in self.cache.iterdir()}, {".so"})
        self.expect_run(True, EEPARITY_CC="absent")
        self.assertEqual(self.said, "")

    def test_another_model_or_hook_is_other_code(self):
        self.expect_run(True)
        for words in [["--fpu", "manual"], ["--stub", "step=7"]]:
            self.assertEqual(self.call("run", 5000, *words, EEPARITY_CC="absent")["native_instructions"], 0)
        self.assertEqual(int(self.call("run", 5000, "--stub", "step=7")["v0"], 16), 7)

    def test_a_short_job_touches_nothing(self):
        self.expect_run(False, engine="auto")
        self.assertFalse(self.cache.exists())

    def test_hot_code_gets_compiled_by_itself(self):
        for _ in range(20):  # until the compiler has been done in time
            if self.call("run", 100_000_000, engine="auto")["native_instructions"]:
                break
        self.assertGreater(self.call("run", 10_000_000, engine="auto", EEPARITY_CC="absent")["native_instructions"], 0)
        self.assertEqual(list(self.cache.glob("new-*")), [])

    def test_without_a_compiler_it_says_so_once(self):
        for compiler, cause in [("absent", "cannot run the C compiler absent"), ("false", "compiler false failed")]:
            self.expect_run(False, EEPARITY_CC=compiler)
            self.assertRegex(self.said, rf"\Aeeparity: .*{cause}.*the interpreter does the work.*\n\Z")

    def test_a_cache_that_is_no_use_is_named(self):
        self.write("cache/eeparity", "a file")
        self.expect_run(False)
        self.assertRegex(self.said, r"\A.*cache/eeparity is not a folder.*\n\Z")
        self.cache.unlink()
        self.cache.mkdir()
        self.cache.chmod(0o777)
        self.expect_run(False)
        self.assertIn("only you can write to", self.said)

    def test_a_damaged_file_is_not_loaded(self):
        self.expect_run(True)
        for path in self.cache.iterdir():
            content = bytearray(path.read_bytes())
            content[0x1000:0x1100] = b"\xcc" * 0x100
            path.write_bytes(content)
        self.expect_run(False, EEPARITY_CC="absent")
        self.assertRegex(self.said, r"\A.*could not be loaded.*\n\Z")
        self.expect_run(True)

    def test_the_cache_drops_its_oldest(self):
        self.cache.mkdir(0o700, parents=True)
        for age in range(1, 4):
            with open(self.cache / f"{age}.so", "wb") as file:
                file.truncate(30 << 20)
            os.utime(self.cache / f"{age}.so", (1e9 - age, 1e9 - age))
        self.expect_run(True)
        self.assertEqual(sorted(path.name for path in self.cache.glob("?.so")), ["1.so", "2.so"])

    def test_the_cache_is_made_with_its_parents_and_drops_what_was_abandoned(self):
        self.cache = self.dir / "a" / "b" / "eeparity"
        self.expect_run(True)
        os.utime(self.write("a/b/eeparity/new-old.c", ""), (1e9, 1e9))
        self.write("a/b/eeparity/new-busy.c", "")
        self.call("halves")
        self.assertEqual([path.name for path in self.cache.glob("new-*")], ["new-busy.c"])

    def python(self, script, **variables):
        env = {**os.environ, "XDG_CACHE_HOME": str(self.cache.parent), **variables}
        start = "import eeparity, shutil; m = eeparity.Machine('guest.elf', engine='native')\n"
        return subprocess.run([sys.executable, "-c", start + script], cwd=self.dir, env=env, capture_output=True,
                              text=True, timeout=60)

    def test_the_cache_may_be_deleted_while_in_use(self):
        done = self.python("m.call('halves'); shutil.rmtree('cache'); m.call('run', 5000)")
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        self.assertNotEqual(list(self.cache.glob("*.so")), [])

    def test_ctrl_c_does_not_wait_for_the_compiler(self):
        slow = self.write("slow", "#!/bin/sh\nwhile sleep 0.3 && kill -INT $PPID; do :; done\n")
        slow.chmod(0o755)
        self.assertIn("KeyboardInterrupt", self.python("m.call('run', 5000)", EEPARITY_CC=str(slow)).stderr)

    def test_the_source_holds_no_name_from_the_guest(self):
        spy = self.write("spy", '#!/bin/sh\nfor word; do case $word in *.c) cat "$word" >> seen;; esac; done\n'
                                'exec cc "$@"\n')
        spy.chmod(0o755)
        self.call("patched", 100, EEPARITY_CC=str(spy))
        self.assertIn("ROUTINE(f_", (self.dir / "seen").read_text())
        self.assertNotRegex((self.dir / "seen").read_text(), "patched|guest\\.elf")

    def test_constants_round_as_on_the_console(self):
        self.assertEqual(int(self.call("third", "--fpu", "manual")["v0"], 16), 0x3EAAAAAA)

    def test_an_address_has_32_bits(self):
        self.assertEqual(int(self.call("halves")["v0"], 16), 11)

    def test_changed_code_is_noticed(self):
        table = [0] * 64
        want = model_of_run(3000, table=table) + model_of_run(3000, lambda x: x + 1, table)
        self.assertEqual(int(self.call("patched", 3000)["v0"], 16) % 2**32, want % 2**32)

    def test_deep_calls_and_budgets_end_alike(self):
        for words, status in [(["deep", 20000], 0), (["run", 99999, "--budget", 54321], 2), (["deep", 10**8], 2)]:
            results = []
            for engine in ["interpreter", "native"]:
                got = self.call(*words, engine=engine, status=status)
                results.append((got and (got["v0"], got["instructions"]), self.said))
            self.assertEqual(*results)

    def test_bad_names_are_refused(self):
        self.refused(["call", "guest.elf", "run", "--engine", "jit"], "--engine", "interpreter")
        self.refused(["call", "guest.elf", "run"], "EEPARITY_ENGINE", env={**os.environ, "EEPARITY_ENGINE": "jit"})


class Runs(harness.CommandTest):
    def test_a_run_records_its_engine_and_is_otherwise_the_same(self):
        runs = [self.json("check", "--kind", "dungeon", "--random", 30, "--coverage", "-j1", "--engine", engine)
                for engine in ["interpreter", "native"]]
        self.assertEqual([run["engine"] for run in runs], ["interpreter", "native"])
        self.assertEqual(self.json("report")["engine"], "native")
        self.assertEqual(self.stored(run=1), self.stored(run=2))
        self.assertEqual(*(self.sql("SELECT address, flags FROM coverage WHERE run = ?", run) for run in [1, 2]))


@harness.alone
@unittest.skipUnless(shutil.which("csmith") and shutil.which("qemu-mipsel"), "needs csmith and qemu-user")
class Csmith(Case):
    """EEP_CSMITH_PROGRAMS asks for more."""

    HEADER = """
        #include <float.h>
        #include <stdint.h>
        #define CHAR_BIT 8
        #define STATIC static inline
        #define UNDEFINED(value) (value)
        #define LOG_EXEC
        #define LOG_INDEX
        #define FUNC_NAME(name) (safe_##name)
        #define NO_LONGLONG
        #define printf(...) 0
        #define platform_main_begin()
        #define crc32_gentab()
        #define platform_main_end(...)
        #define transparent_crc(value, ...) (sum = sum * 31 + (uint32_t)(value))
        static uint32_t sum;
        float fabsf(float), ldexpf(float, int);
        double fabs(double), ldexp(double, int);
        #include "/usr/include/csmith/safe_math.h"
        int main(void);
        uint32_t run(uint32_t unused) { main(); return sum; }
        void *memcpy(char *to, const char *from, unsigned n) { while (n--) to[n] = from[n]; return to; }
        void *memset(char *to, int byte, unsigned n) { while (n--) to[n] = byte; return to; }
    """

    def test_each_engine_gives_the_checksum_of_qemu(self):
        self.write("csmith.h", self.HEADER)
        compared = native = 0
        for seed in range(1, 1 + int(os.environ.get("EEP_CSMITH_PROGRAMS", 6))):
            subprocess.run(["csmith", "--seed", str(seed), "--no-argc", "--no-longlong", "--no-math64", "--max-funcs",
                            "3", "-o", "random.c"], cwd=self.dir, check=True)
            level = ["-O2", "-O0", "-Os"][seed % 3]
            self.compile("ours", *R5900, level, "-e", "run", "random.c")
            self.compile("theirs", "-O1", "-march=mips32r2", "-e", "_start", "random.c", LINUX)
            calls = [self.eeparity("call", "ours", "run", "--budget", 10**7, "--engine", engine, "--json", status=None)
                     for engine in ["interpreter", "native"]]
            self.assertEqual(calls[0].stderr, calls[1].stderr, seed)
            if "budget" in calls[0].stderr or "hang" in calls[0].stderr:
                continue  # some never end
            want = subprocess.run(["qemu-mipsel", "theirs", "1"], cwd=self.dir, capture_output=True, check=True).stdout
            results = [json.loads(call.stdout) for call in calls]
            self.assertEqual([result["v0"][-8:] for result in results], [want.decode()] * 2, seed)
            self.assertEqual(*(result["instructions"] for result in results), seed)
            compared += 1
            native += results[1]["native_instructions"]
        print(f"{compared} programs, {native} native instructions")
        self.assertGreaterEqual(compared, 3)
        self.assertGreater(native, 1000)


if __name__ == "__main__":
    harness.main()
