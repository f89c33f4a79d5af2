"""eeparity.Machine, on a guest that the build makes in each convention."""

import copy
import os
import signal
import struct
import threading
import unittest

import eeparity
import harness
from eeparity import Double, Error, Fault, Hang, Int64, Int128, Machine

GUESTS = harness.BUILD / "tests" / "python"


class Eabi(unittest.TestCase):
    abi = "eabi"

    def setUp(self):
        self.path = GUESTS / f"guest-{self.abi}.elf"
        self.m = Machine(self.path, budget=10**8)

    def test_arguments_and_results(self):
        crowd = [value for i in range(1, 11) for value in (i, i / 2)]
        self.assertEqual(self.m.abi, self.abi)
        for rule, arguments, returns, expected in [
            ("signed by default", ("add", -5, 2), "i32", -3),
            ("unsigned", ("add", -5, 2), "u32", 2**32 - 3),
            ("an unsigned word is sign-extended", ("is_largest", 0xFFFFFFFF), "i32", 1),
            ("unless it is marked", ("add64", Int64(0xFFFFFFFF), 1), "u64", 2**32),
            ("64 bits", ("add64", -2**40, 1), "i64", 1 - 2**40),
            ("floats among integers", ("mix", 3, 1.5, 2, -0.25), "f32", 5.0),
            ("both kinds on the stack", ("crowd", *crowd), "f32", 385 * 1000 + 385 / 2),
            ("doubles", ("second_double", 1.0, Double(2), Double(0.1)), "f64", 0.1),
            ("a variable list", ("weigh_list", 12, *range(1, 13)), "i32", 650),
            ("128 bits", ("swap_halves", Int128(5 << 64 | 7)), "u128", 7 << 64 | 5),
            ("a symbol and an offset", ("load", "table+8"), "i32", 30),
            ("bytes", ("load", b"\x01\x02\x03"), "i32", 0x030201),
            ("None", ("add", None, 4), "i32", 4),
        ]:
            with self.subTest(rule):
                self.assertEqual(self.m.call(*arguments, returns=returns), expected)

    def test_a_bytearray_is_copied_back(self):
        out, both = bytearray(b"....."), bytearray(b"xy")
        self.assertEqual(self.m.call("shout", out, b"abc"), 3)
        self.m.call("shout", both, both)
        self.assertEqual((out, both), (b"ABC..", b"XY"))
        self.assertRaisesRegex(Fault, "past the end", self.m.call, "shout", out, b"abcdef")

    def test_arguments_never_fill_the_heap_or_touch_a_block(self):
        block = self.m.alloc(4 << 20)
        for _ in range(40):
            self.assertEqual(self.m.call("load", b"\xff" * (1 << 20)), -1)
        self.assertEqual(self.m.read(block, 4 << 20), bytes(4 << 20))

    def test_memory(self):
        m = self.m
        block = m.alloc(32)
        m.u32[block], m.i16[block + 4], m.f32[block + 8] = 7, -2, 1.5
        m.mem[block + 12:block + 15] = b"abc"
        self.assertEqual(m.mem[block:block + 12], struct.pack("<Ihhf", 7, -2, 0, 1.5))
        self.assertEqual((m.u16[block + 4], m.i8[block + 4], m.string(block + 12)), (0xFFFE, -2, b"abc"))
        self.assertEqual(m.array("i32", "table", 2, stride=8), [10, 30])
        self.assertEqual(m.name(m.symbol("table") + 4), "table+0x4")

    def test_the_heap_and_stack_keep_clear_of_what_was_written(self):
        m = self.m
        for address in 0x01000000, 0x01FFEFE0, 0x01EFFFF0:
            m.write(address, b"kept" * 4)
        m.write(m.alloc(64), b"x" * 64)
        self.assertEqual((m.call("descend", 100), m.call("load", b"abcd" * 8)), (100, 0x64636261))
        for address in 0x01000000, 0x01FFEFE0, 0x01EFFFF0:
            self.assertEqual(m.read(address, 16), b"kept" * 4)

    def test_placing_them(self):
        m = Machine(self.path, heap=(0x400000, 0x1000), stack=(0x401000, 0x4000))
        self.assertEqual((m.alloc(0x1000), m.call("heap_end"), m.call("descend", 100)), (0x400000, 0x400000, 100))
        self.assertRaisesRegex(Fault, "the heap is full", m.alloc, 1)
        self.assertRaisesRegex(Fault, "the stack is full", m.call, "descend", 1000)
        self.assertEqual(m.read(0x400000, 0x1000), bytes(0x1000))
        self.assertRaisesRegex(Error, "the program is loaded there", Machine, self.path, heap=(0x100000, 0x1000))

    def test_a_reset_restores_memory_and_the_kernel(self):
        m = self.m
        self.assertEqual((m.call("next"), m.call("take_lock", 1)), (41, 1))
        m.checkpoint()
        for _ in range(2):
            self.assertEqual((m.call("next"), m.call("take_lock", 1)), (42, 2))
            m.reset()

    def test_the_kernel(self):
        m = self.m
        self.assertEqual((m.call("heap_end"), m.call("interrupts_off")), (m.alloc(1), 0))
        m.call("greet")
        self.assertEqual(m.output, b"hello\n")
        for arguments, cause in [(("take_lock", 0), "waits for semaphore"), (("system_call", 4, 3), "status 3"),
                                 (("system_call", 50, 0), "gone to sleep"), (("system_call", 2, 0), "out of scope")]:
            self.assertRaisesRegex(Fault, cause, m.call, *arguments)
            self.assertGreater(m.call("take_lock", 1), 0)

    def test_registers(self):
        m = self.m
        m.regs.s0, m.regs.vf1, m.regs["hi"] = -9, (1, 2, 3, -4), 5 << 64 | 6
        self.assertEqual(m.call("from_s0"), -9)
        m.call("square_vector")
        self.assertEqual((m.regs.vf2, m.regs.hi, m.regs["hi"] >> 64), ((1, 4, 9, 16), 6, 5))
        m.regs.zero, m.regs.vf0 = 1, (9, 9, 9, 9)
        self.assertEqual((m.regs.r0, m.regs.vf0), (0, (0, 0, 0, 1)))

    def test_faults_and_hangs_leave_the_machine_usable(self):
        with self.assertRaises(Fault) as caught:
            self.m.call("load", 0x04000000)
        self.assertEqual((caught.exception.function, caught.exception.cause),
                         ("load", "load from 0x04000000, beyond RAM"))
        self.assertRaisesRegex(Hang, "1000 instructions", self.m.call, "spin", budget=1000)
        self.assertEqual(self.m.call("add", 1, 2), 3)

    def test_stubs(self):
        m = self.m
        with m.stub("next", 5):
            self.assertEqual(m.call("sum_next", 3), 15)
        with m.stub("next", lambda m: m.call("add", m.call("descend", 3), 4)):
            self.assertEqual(m.call("sum_next", 3), 21)
        with m.stub("mix", 2.5), m.stub("add", b"text"):
            self.assertEqual((m.call("mix", returns="f32"), m.string(m.call("add"))), (2.5, b"text"))
        self.assertEqual(m.call("sum_next", 2), 41 + 42)

    def test_a_stub_covers_all_statics_and_a_call_asks_which(self):
        self.assertEqual(self.m.call("both_draws"), 12)
        self.m.stub("draw", 7)
        self.assertEqual(self.m.call("both_draws"), 77)
        self.assertRaises(eeparity.SymbolError, self.m.call, "draw")

    def test_hooks_run_newest_first_until_removed(self):
        m, seen = self.m, []
        older = m.hook("next", lambda m: seen.append(m.name(m.backtrace()[1]).split("+")[0]))
        newer = m.hook("next", lambda m: (seen.append("newer"), newer.remove()))
        self.assertEqual(m.call("sum_next", 2), 83)
        older.remove()
        older.remove()
        m.call("sum_next", 2)
        self.assertEqual(seen, ["newer", "sum_next", "sum_next"])

    def test_a_hook_can_end_the_call(self):
        self.m.hook("next", lambda m: m.u32["counter"] == 42 and m.stop())
        self.m.call("sum_next", 100)
        self.assertEqual(self.m.u32["counter"], 42)

    def test_an_exception_in_a_hook_reaches_the_caller_unchanged(self):
        mine = KeyError("mine")

        def fail(m):
            raise mine

        with self.m.hook("add", fail), self.m.stub("next", lambda m: m.call("add")):
            with self.assertRaises(KeyError) as caught:
                self.m.call("sum_next", 1)
        self.assertIs(caught.exception, mine)
        self.assertEqual((self.m.backtrace(), self.m.call("sum_next", 1)), ([], 41))

    def test_a_stub_can_recover_from_a_fault_but_not_outlast_the_budget(self):
        def recover(m):
            try:
                return m.call("load", 1)
            except Fault:
                return 6

        with self.m.stub("next", recover):
            self.assertEqual(self.m.call("sum_next", 3), 18)
        with self.m.stub("next", lambda m: m.call("spin")):
            self.assertRaisesRegex(Hang, "500 instructions", self.m.call, "sum_next", 1, budget=500)

    def test_watches(self):
        m, seen = self.m, []
        m.call("sum_next", 1000)  # so that the code is translated already
        m.reset()

        def note(m, address, size):
            seen.append((m.disassemble(m.regs.pc).split()[0], m.name(address), size, m.call("load", "table")))

        with m.watch("counter+3", 1, note, "rw"):
            self.assertEqual(m.call("sum_next", 2), 83)
        self.assertEqual(seen, [("lw", "counter", 4, 10), ("sw", "counter", 4, 10)] * 2)
        with m.watch("counter", 4, note, "r"), m.watch("counter", 4, note):
            m.call("next")
        m.call("next")
        self.assertEqual([each[0] for each in seen[4:]], ["lw", "sw"])

    def test_stepping_does_what_a_call_does(self):
        m = self.m
        m.call("sum_next", 3)
        length = m.instructions
        m.reset()
        m.start("sum_next", 3)
        self.assertEqual(m.regs.pc, m.symbol("sum_next"))
        steps = 1
        while m.step():
            steps += 1
            self.assertEqual(m.call("add", steps, 1), steps + 1)
        self.assertEqual((steps, m.regs.v0), (length, 41 + 42 + 43))
        m.start("mix", 3, 1.5, 2, -0.25)
        self.assertTrue(m.step(2))
        self.assertEqual(m.run(returns="f32"), 5.0)

    def test_ctrl_c_stops_a_call(self):
        self.addCleanup(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.default_int_handler))
        m = Machine(self.path)
        for _ in range(2):
            with self.assertRaises(KeyboardInterrupt):
                threading.Timer(0.05, os.kill, (os.getpid(), signal.SIGINT)).start()
                m.call("spin")
            self.assertEqual(m.call("add", 1, 2), 3)
            m.hook("spin", lambda m: None)

    def test_threads_take_turns(self):
        sums = []
        self.m.stub("next", 1)
        threads = [threading.Thread(target=lambda n=n: sums.append(self.m.call("sum_next", n))) for n in (9000, 9001)]
        for action in threading.Thread.start, threading.Thread.join:
            for thread in threads:
                action(thread)
        self.assertEqual(sorted(sums), [9000, 9001])

    def test_misuse_raises(self):
        m = self.m

        def in_a_hook(action):
            with m.hook("add", action):
                m.call("add")

        for kind, action in [
            (Error, lambda: Machine("absent.elf")),
            (Error, lambda: m.__init__(self.path)),
            (ValueError, lambda: Machine(self.path, fpu="exact")),
            (LookupError, lambda: m.call("absent")),
            (LookupError, lambda: m.call("add\0"), ),
            (TypeError, lambda: m.call("add", [1])),
            (TypeError, lambda: m.call(1.5)),
            (OverflowError, lambda: m.call("add", 2**64)),
            (ValueError, lambda: m.call("add", returns="int")),
            (ValueError, lambda: m.call("add", budget=-1)),
            (Fault, lambda: m.call("add", *range(300))),
            (Fault, lambda: m.call("add", bytes(40 << 20))),
            (Fault, lambda: m.call(3)),
            (Fault, lambda: m.read(0x01FFFFFF, 2)),
            (Fault, lambda: m.write(-1, b"x")),
            (Fault, lambda: m.string(0x04000000)),
            (Fault, lambda: m.array("u32", 0, 2**24)),
            (Fault, lambda: m.hook(2, print)),
            (ValueError, lambda: m.read(0, -1)),
            (OverflowError, lambda: m.read(2**32, 1)),
            (OverflowError, lambda: m.u8.__setitem__(0, 256)),
            (TypeError, lambda: m.write(0, 5)),
            (TypeError, lambda: list(m.u8)),
            (TypeError, lambda: m.hook("add", 5)),
            (TypeError, lambda: copy.copy(m)),
            (AttributeError, lambda: setattr(m.regs, "a9", 1)),
            (Error, m.step),
            (Error, m.stop),
            *((Error, lambda each=each: in_a_hook(each)) for each in (Machine.close, Machine.reset, Machine.step)),
            ((Fault, RecursionError), lambda: in_a_hook(lambda m: m.call("add"))),
        ]:
            self.assertRaises(kind, action)
            self.assertEqual(m.call("add", 1, 2), 3)

    def test_a_closed_machine_raises(self):
        m = self.m
        view, regs, handle = m.u32, m.regs, m.hook("add", print)
        m.close()
        m.close()
        handle.remove()
        for action in (lambda: view[0], lambda: regs.a0, lambda: m.call(0), lambda: m.symbol("next"),
                       lambda: m.disassemble(0), lambda: m.name(0), lambda: m.abi, m.reset, m.step):
            self.assertRaisesRegex(Error, "closed", action)


class N32(Eabi):
    abi = "n32"


if __name__ == "__main__":
    harness.main()
