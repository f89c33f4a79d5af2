"""`call`, `disasm` and `exec`, on small programs that the cross compiler builds here."""

import re
import shutil
import subprocess
import unittest

import harness

COMPILER = "mipsel-linux-gnu-gcc"
FLAGS = """-march=r5900 -mabi=eabi -mgp64 -mlong32 -msingle-float -mhard-float -mno-abicalls -fno-pic -O1
    -ffreestanding -ffp-contract=off -fno-inline -fno-ipa-pure-const -fno-ipa-ra -nostdlib -static -no-pie
    -Wl,--build-id=none""".split()

FUNCTIONS = r"""
int counter = 40;
long long identity(long long a) { return a; }
int weigh(int a, int b, int c, int d, int e, int f, int g, int h) { return a - b + 10 * h; }
float mix(int n, float a, int m, float b) { return a * n - b * m; }
float divide(float a, float b) { return a / b; }
int next(void) __asm__("Next__7CounterFv");
int next(void) { return ++counter; }
int twice(void) { return next() + next(); }
float halve(void) { return divide(1, 1) / 2; }
int load(int *p) { return *p; }
void call_through(void (*f)(void)) { *(volatile int *)f = 0x03E00008; f(); counter++; }
__asm__(".text; .globl many_nops; many_nops: .space 1024; jr $31");
void spin(void) { for (;;) {} }
void start_dma(void) { *(volatile int *)0x1000A000 = 0x100; }
__asm__(".text; .set noreorder; .globl wide; .type wide, @function; wide:"
        "lq $2, 16($4); paddw $2, $2, $3; mult $2, $4, $5; beqz $2, 1f; nop; jr $31; nop; 1: jr $31; nop;"
        ".size wide, . - wide; .set reorder");
void __start(void) {}
"""

# The least that a program needs to talk to the kernel, and to print through the IOP as ps2sdk does.
RUNTIME = r"""
int sys(int a, int b, int c, int d, int e, int number);
__asm__(".text; .set noreorder; sys: move $3, $9; syscall; jr $31; nop; .set reorder");
#define SYS(number, a, b) sys((int)(a), (int)(b), 0, 0, 0, number)
static volatile unsigned inbox[32], server, buffer, done;
static int on_reply(void) {
    if (inbox[8] == 0x80000009) { server = inbox[9]; buffer = inbox[10]; }
    return SYS(-67, done, 0);
}
static void send(const void *from, unsigned to, unsigned size) {
    unsigned transfer[4] = {(unsigned)from, to, size};
    SYS(119, transfer, 1);
}
static int semaphore(void) { static int zero[6]; return SYS(64, zero, 0); }
static void command(unsigned *packet, unsigned id) { packet[2] = id; send(packet, SYS(122, 2, 0), 64); }
static void put(int stream, const char *text) {
    static unsigned packet[16], result;
    unsigned request[3] = {stream, (unsigned)text};
    while (text[request[2]]) request[2]++;
    if (!server) {
        done = semaphore();
        SYS(18, 5, on_reply);
        packet[4] = (unsigned)inbox; command(packet, 0x80000002);
        packet[8] = 0x80000001; command(packet, 0x80000009);
        SYS(68, done, 0);
    }
    send(request, buffer, sizeof request);
    packet[8] = 3; packet[10] = (unsigned)&result; packet[11] = 4; packet[13] = server;
    command(packet, 0x8000000A);
    SYS(68, done, 0);
    if (result != request[2]) SYS(4, 99, 0);
}
static int spawn(void (*entry)(const char *), int priority, const char *argument) {
    static char stacks[4][4096] __attribute__((aligned(16)));
    static int used, thread[9];
    thread[1] = (int)entry; thread[2] = (int)stacks[used++]; thread[3] = 4096; thread[5] = priority;
    return SYS(34, SYS(32, thread, 0), argument);
}
"""


@unittest.skipUnless(shutil.which(COMPILER), f"{COMPILER} is not installed")
class Compiled(harness.CommandTest):
    def compile(self, source, *flags):
        self.write("a.c", source)
        subprocess.run([COMPILER, *FLAGS, *flags, "a.c", "-o", "a.elf"], cwd=self.dir, check=True)


class Call(Compiled):
    def setUp(self):
        super().setUp()
        self.compile(FUNCTIONS)

    def test_arguments_and_results(self):
        for rule, args, register, expected in [
            ("64 bits", ["identity", "0xfedcba9876543210"], "v0", "0xfedcba9876543210"),
            ("a negative number", ["identity", "-2"], "v0", "0xfffffffffffffffe"),
            ("hexadecimal that ends in f", ["identity", "0x1f"], "v0", "0x000000000000001f"),
            ("eight integers", ["weigh", 5, 2, 0, 0, 0, 0, 0, 7], "v0", "0x0000000000000049"),
            ("floats have their own registers", ["mix", 3, "1.5f", 2, "-.25f"], "f0", "0x40a00000"),
            ("bits, and no f", ["divide", "f:0x40c00000", "2.0"], "f0", "0x40400000"),
            ("nops that the file holds", ["many_nops"], "v0", "0x0000000000000000"),
            ("a symbol's address", ["load", "counter"], "v0", "0x0000000000000028"),
            ("a readable name, and $gp", ["Counter::Next"], "v0", "0x0000000000000029"),
            ("the console by default", ["divide", "1f", "5f"], "f0", "0x3e4ccccd"),
            ("another model", ["divide", "1f", "5f", "--fpu", "manual"], "f0", "0x3e4ccccc"),
            ("a stub gives 0", ["twice", "--stub", "Next__7CounterFv"], "v0", "0x0000000000000000"),
            ("or a value", ["twice", "--stub", "Counter::Next=-3"], "v0", "0xfffffffffffffffa"),
            ("or a float", ["halve", "--stub", "divide=3f"], "f0", "0x3fc00000"),
            ("or a block", ["identity", 8, "--stub", "identity=new"], "v0", "0x0000000001000000"),
        ]:
            with self.subTest(rule):
                self.assertEqual(self.json("call", "a.elf", *args)[register], expected)

    def test_a_trace_has_a_line_for_each_instruction(self):
        done = self.eeparity("call", "a.elf", "twice", "--trace")
        lines = re.findall(r"(?m)^[0-9a-f]{8}  ", done.stdout)
        self.assertIn(f"instructions = {len(lines)}\n", done.stdout)
        self.assertIn("v0 = 0x0000000000000053 (83)", done.stdout)
        self.assertEqual(done.stdout.count("Counter::Next:"), 2)
        self.assertEqual(self.json("call", "a.elf", "twice", "--trace")["instructions"], len(lines))

    def test_a_stripped_executable_by_address_or_with_symbols(self):
        address = self.eeparity("disasm", "a.elf", "twice").stdout.splitlines()[1][:8]
        self.compile(FUNCTIONS, "-s")
        self.refused(["call", "a.elf", "twice"], "stripped", "--symbols")
        self.write("names.txt", f"twice = 0x{address}; // type:func\n")
        for args in (["0x" + address], [address], ["twice", "--symbols", "names.txt"]):
            self.assertEqual(int(self.json("call", "a.elf", *args)["v0"], 16), 83)
        self.write("a.elf.syms", f"main\t{address}\t0\tFUNC\ttwice\n")
        self.assertEqual(int(self.json("call", "a.elf", "twice")["v0"], 16), 83)

    def test_an_overlay(self):
        words = [0x336F574D, 1, 0x800000, 8, 0, 0] + [0] * 10 + [0x03E00008, 0x24820007]  # return $a0 + 7
        self.write("A.PRG", b"".join(word.to_bytes(4, "little") for word in words))
        self.refused(["call", "a.elf", "0x800040"], "nothing is loaded at 0x00800040", "--overlay")
        self.assertEqual(int(self.json("call", "a.elf", "0x800040", 2, "--overlay", "A.PRG")["v0"], 16), 9)

    def test_lenient_counts_what_would_fault(self):
        self.refused(["call", "a.elf", "load", 2], "misaligned", "load")
        self.assertEqual(self.json("call", "a.elf", "load", 2, "--lenient")["warnings"], 1)

    def test_refusals(self):
        for args, cause in [
            (["spin", "--budget", 1000], "spin"),
            (["load", "0x04000000"], "0x04000000"),
            (["call_through", 0], "a null pointer"),
            (["start_dma"], "DMA is out of scope"),
            (["absent"], "no symbol absent"),
            (["0x400001"], "multiple of 4"),
            (["identity", "1.5x"], 'argument 1: "1.5x"'),
            (["identity", "1e99f"], "1e99f"),
            (["identity", "0x10000000000000000"], "argument 1"),
            (["identity", *range(257)], "at most 256"),
            (["twice", "--stub", "absent=1"], "--stub absent=1"),
            (["twice", "--overlay", "a.c"], "a.c: not an overlay"),
            ([], "needs an executable and a function"),
        ]:
            with self.subTest(args):
                self.refused(["call", "a.elf", *args], cause)
        self.refused(["call", harness.PROGRAM, "main"], "not a PlayStation 2 executable")


class Disasm(Compiled):
    def mnemonics(self, *args):
        lines = self.eeparity("disasm", "a.elf", *args).stdout.splitlines()
        return [line.split()[2] for line in lines if re.match(r"[0-9a-f]{8}  ", line)]

    def test_a_function_ends_at_its_size_or_its_last_return(self):
        expected = "lq paddw mult beqz nop jr nop jr nop".split()
        self.compile(FUNCTIONS)
        self.assertEqual(self.mnemonics("wide"), expected)
        self.assertEqual(self.mnemonics("wide", "--count", 2), expected[:2])
        listing = self.eeparity("disasm", "a.elf", "wide").stdout
        self.assertIn("mult $v0, $a0, $a1", listing)
        self.assertIn("<wide+0x1c>", listing)
        self.compile(FUNCTIONS, "-s")
        self.assertEqual(self.mnemonics("0x" + listing.splitlines()[1][:8]), expected)

    def test_a_whole_program_has_labels_and_no_data(self):
        self.compile(FUNCTIONS)
        listing = self.eeparity("disasm", "a.elf").stdout
        self.assertIn("\nCounter::Next:  # Next__7CounterFv\n", listing)
        self.assertEqual(len(re.findall(r"jal 0x\w+ <Counter::Next>", listing)), 2)
        self.assertNotIn("counter:", listing)


class Exec(Compiled):
    def run_program(self, body, *args, helpers="", status=0):
        self.compile(RUNTIME + helpers + "void __start(void) {" + body + "}", "-G0", "-s")
        return self.eeparity("exec", "a.elf", "--budget", 1000000, *args, status=status)

    def test_output_and_exit_status(self):
        done = self.run_program(r'put(1, "out\n"); put(2, "err\n"); SYS(4, 7, 0); put(1, "late");', status=7)
        self.assertEqual((done.stdout, done.stderr), ("out\n", "err\n"))

    def test_arguments_and_heap(self):
        done = self.run_program("""
            static struct { int count; char *texts[16]; char bytes[256]; } args;
            sys(0, -1, 0x10000, (int)&args, 0, 60);
            SYS(61, 0x800000, -1);
            for (int i = 0; i < args.count; i++) { put(1, args.texts[i]); put(1, ";"); }
            put(1, SYS(62, 0, 0) == 0x2000000 - 0x10000 ? "to the stack" : "elsewhere");""", "one", "t w o")
        self.assertEqual(done.stdout, "host:a.elf;one;t w o;to the stack")

    def test_the_best_thread_runs_and_waiters_keep_their_order(self):
        helpers = "static int gate; static void say(const char *s) { SYS(68, gate, 0); put(1, s); }"
        done = self.run_program("""
            gate = semaphore(); SYS(41, 0, 50); put(1, "1");
            spawn(say, 60, "6"); spawn(say, 40, "3"); spawn(say, 30, "4"); put(1, "2");
            for (int i = 0; i < 3; i++) SYS(66, gate, 0);
            put(1, "5"); SYS(50, 0, 0); put(1, "woken");""", helpers=helpers)
        self.assertEqual(done.stdout, "123456")

    def test_what_is_out_of_scope_warns_once_and_goes_on(self):
        done = self.run_program(r"""
            for (int i = 0; i < 3; i++) { *(volatile int *)0x12000000 = 1; __asm__(".word 0x4A000038"); }
            SYS(2, 0, 0); put(5, "a file"); """, status=99)
        for what in ("the GS", "a VU micro program", "system call 2", "files"):
            self.assertEqual(done.stderr.count(what), 1, done.stderr)
        self.assertEqual(done.stdout, "")

    def test_switching_interrupts_off_shows_in_status(self):
        done = self.run_program("""
            int off, on;
            __asm__ volatile("di; mfc0 %0, $12; ei; mfc0 %1, $12" : "=r"(off), "=r"(on));
            SYS(4, (on >> 16 & 1) * 10 + (off >> 16 & 1), 0);""", status=10)
        self.assertEqual(done.stderr, "")

    def test_a_program_that_cannot_end_is_an_error(self):
        self.assertIn("waits for semaphore", self.run_program("SYS(68, semaphore(), 0);", status=2).stderr)
        done = self.run_program('put(1, "so far"); for (;;) {}', status=2)
        self.assertEqual(done.stdout, "so far")
        self.assertIn("budget", done.stderr)


if __name__ == "__main__":
    harness.main()
