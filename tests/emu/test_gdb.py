"""--gdb, with the real GDB and with packets written by hand."""

import os
import re
import shlex
import shutil
import signal
import socket
import subprocess
import time
import unittest

import harness
from savestates import RunningGame

GDB = "gdb-multiarch"
ENVIRONMENT = {**os.environ, "PATH": f"{harness.BUILD}:{os.environ['PATH']}"}
TARGET = """
import eeparity
target = eeparity.Target("game", program="game.elf")

@target.kind(n=range(200))
def count(m, n):
    m.u32["player"] = m.alloc(8)
    return {"total": m.array("u32", "total", 1) if m.call("count_to", n) is not None else None}

@count.port
def _(n):
    return {"total": [sum(i for i in range(1, n + 1) if i < 100)]}
"""


@unittest.skipUnless(shutil.which(GDB), "there is no gdb-multiarch")
class WithGdb(RunningGame):
    def run_gdb(self, start, *orders):
        words = [*start, "-batch", "-nx", *(word for order in orders for word in ("-ex", order))]
        return subprocess.run(words, cwd=self.dir, env=ENVIRONMENT, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT, text=True, timeout=60).stdout

    def debug(self, command, *orders):
        return self.run_gdb([GDB, "-l", "60"], f"target remote | eeparity {command} --gdb -", *orders)

    def assert_shows(self, output, *patterns):
        self.assertRegex(output, "(?s)" + ".*".join(patterns))

    def test_registers_memory_breakpoints_and_steps(self):
        self.assert_shows(
            self.debug("call game.elf count_to 5", "set $a0 = 3", "set var level = 10", "break bonus", "continue",
                       "continue", "backtrace", "finish", "delete", "stepi", "continue"),
            r"bonus \(n=(n@entry=)?2\)", r"in count_to", r"Value returned is \$1 = 20", r"\(60\)", "exited normally")
        self.assert_shows(
            self.debug("call game.elf scale 3 0.5f", "p $f12", "set $f12 = 2.5", "p $vf0", "set $r5_upper = 7",
                       "p $r5_upper", "p $a1", "x/x 0x4000000", "continue"),
            "= 0.5", r"= \{0, 0, 0, 1\}", "= 7", "= 0", "Cannot access memory", r"\(7.5\)")

    def test_watchpoints(self):
        self.assert_shows(
            self.debug("call game.elf count_to 3", "watch total", "continue", "continue", "delete", "rwatch level",
                       "continue", "delete", "awatch total", "continue", "delete", "continue"),
            "Old value = 0\nNew value = 1", "Old value = 1\nNew value = 3", "Value = 1\n[^\n]*bonus", "Value = 3",
            r"\(6\)")

    def test_a_watchpoint_sees_the_instruction_that_is_stopped_at(self):
        self.assert_shows(self.debug("call game.elf load level --gdb-at 1", "rwatch level", "continue"), "Value = 1")

    def test_quitting_gives_no_result(self):
        self.assertNotIn("outcome", self.debug("dump 'init type=5 weather=4'", "stepi", "kill", "shell sleep 0.5"))

    def test_a_fault_is_a_signal(self):
        for words, name in [("load 0x4000000", "SIGSEGV"), ("load 0x100001", "SIGBUS"),
                            ("forever --budget 999", "SIGXCPU")]:
            self.assert_shows(self.debug(f"call game.elf {words}", "continue", "backtrace", "continue"),
                              f"received signal {name}", "#0 .*" + words.split()[0], f"terminated with signal {name}")

    def test_ctrl_c(self):
        with subprocess.Popen([harness.PROGRAM, "exec", "game.elf", "--gdb", "0"], cwd=self.dir, text=True,
                              stderr=subprocess.PIPE) as stub:
            port = stub.stderr.readline().split(":")[-1].strip()
            gdb = subprocess.Popen([GDB, "-batch", "-nx", "-ex", f"target remote :{port}", "-ex", "set $pc = forever",
                                    "-ex", "set debug remote 1", "-ex", "continue", "-ex", "set debug remote 0", "-ex",
                                    "backtrace", "-ex", "kill"], text=True, stdout=subprocess.PIPE,
                                   stderr=subprocess.STDOUT)
            next(line for line in gdb.stdout if "$c#" in line)
            time.sleep(0.5)
            gdb.send_signal(signal.SIGINT)
            self.assert_shows(gdb.communicate(timeout=60)[0], "received signal SIGINT", "#0 .*forever")
            self.assertEqual(stub.wait(60), 2)

    def test_a_case_of_the_stand_in_has_its_names(self):
        self.assert_shows(self.debug("dump 'dungeon words=0,13,27' --only floors", "break DUNGEON::MakeFloor",
                                     "continue", "backtrace", "delete", "continue"),
                          r"Breakpoint 1, .* in DUNGEON::MakeFloor", "#1 .* in DUNGEON::Generate", '"floors":1')

    def test_bisect_prints_the_command(self):
        self.write("t.py", TARGET)
        found = self.json("bisect", "count n=100", "--target", "t.py", status=1)
        self.assertIn(found["debug"], self.eeparity("bisect", "count n=100", "--target", "t.py", status=1).stdout)
        self.assert_shows(self.run_gdb(shlex.split(found["debug"]), "p/x $pc", "p (int)total"),
                          f"= {int(found['edits'][0]['pc'], 16):#x}\n", f"= {sum(range(100))}\n")

    def test_equiv_prints_the_command_for_either_side(self):
        text = self.eeparity("equiv", "game.elf", "attempt.o", "--function", "heal", status=1).stdout
        command = re.search("debug: +(.*)", text)[1]
        amount = re.search(r"a1 = (\S+)", text)[1]
        for side in ("original", "candidate"):
            offset = int(re.search(side + r": +heal\+(\w+)", text)[1], 16)
            start = shlex.split(command.replace("--side candidate", f"--side {side}"))
            self.assert_shows(self.run_gdb(start, "x/i $pc", "continue"), rf"<heal\+{offset}>", "differs: heal")
            start = [word.replace("--gdb-at difference", "") for word in start]
            self.assert_shows(self.run_gdb(start, "x/i $pc", "p $a1", "p *(int *)$a0 + $a1"),
                              "<heal>", f"= {amount}\n", "= 50\n")


class ByHand(RunningGame):
    def connect(self, *words):
        self.stub = subprocess.Popen([harness.PROGRAM, "call", "game.elf", *map(str, words), "--gdb", "0"],
                                     cwd=self.dir, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
        self.addCleanup(self.stub.communicate)
        self.addCleanup(self.stub.kill)
        self.port = int(self.stub.stderr.readline().split(":")[-1])
        with open("/proc/net/tcp") as table:
            self.assertIn(f" 0100007F:{self.port:04X} 00000000:0000 0A ", table.read())
        self.peer = socket.create_connection(("127.0.0.1", self.port), timeout=60)
        self.addCleanup(self.peer.close)

    def ask(self, request):
        self.peer.sendall(f"${request}#{sum(request.encode()) % 256:02x}".encode())
        reply = b""
        while not re.search(b"#..$", reply):
            reply += self.peer.recv(1 << 16) or self.fail("the stub has gone")
        return reply[2:-3].decode()

    def test_bad_requests_change_nothing(self):
        self.connect("bonus", 3)
        self.peer.sendall(b"noise$g#00")
        self.assertEqual(self.peer.recv(1), b"-")
        self.peer.sendall(b"$" + b"m" * 100000 + b"#00")
        self.assertEqual(self.peer.recv(1), b"-")
        for request in ("m", "m4000000,4", "M100000,2:0", "M100000,ffffffff:", "p999", "P4=1", "G0", "Z9,0,4", "Z0"):
            self.assertEqual(self.ask(request), "E01", request)
        for request in ("", "vMustReplyEmpty", "qXfer", "X100000,0:"):
            self.assertEqual(self.ask(request), "", request)
        self.assertEqual(self.ask("G" + self.ask("g")), "OK")
        self.assertEqual(self.ask(f"mffffffff{self.symbols['level']:08x},4"), "01000000")
        self.assertEqual(self.ask("m1fffffe,ffffffff"), "0000")
        self.assertEqual(self.ask("D"), "OK")
        self.assertIn("(3)", self.stub.stdout.read())

    def test_a_branch_and_its_slot_are_one_step(self):
        self.connect("load", "level")  # jr $ra; lw $v0, 0($a0)
        self.assertEqual([self.ask("p2"), self.ask("s"), self.ask("p2"), self.ask("s")],
                         ["0" * 16, "T05", "01" + "0" * 14, "W00"])

    def test_a_lost_debugger_ends_the_run(self):
        self.connect("forever")
        self.peer.sendall(b"$c#63")
        self.peer.close()
        self.assertEqual(self.stub.wait(60), 2)

    def test_what_cannot_be_debugged_is_refused(self):
        taken = socket.create_server(("127.0.0.1", 0))
        self.addCleanup(taken.close)
        for words, cause in [
            (["call", "game.elf", "score", "--gdb", "0.0.0.0:1234"], "always 127.0.0.1"),
            (["call", "game.elf", "score", "--gdb", taken.getsockname()[1]], "cannot listen"),
            (["call", "game.elf", "score", "--gdb-at", 3], "goes with --gdb"),
            (["call", "game.elf", "bonus", "--gdb", 0, "--gdb-at", 9999], "before its first stop"),
            (["dump", "--random", 2, "--gdb", 0], "one case"), (["dump", "0,13,26", "--gdb", 0], "3 cases"),
            (["equiv", "game.elf", "attempt.o", "--gdb", 0], "--input"),
        ]:
            self.refused(words, cause)


if __name__ == "__main__":
    harness.main()
