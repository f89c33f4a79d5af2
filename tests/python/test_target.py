"""A Python target gets every command, in both conventions."""

import os
import shlex
import signal
import struct
import subprocess
import sys
import time

import harness
from chest.targets import HEAD, TargetTest

CASE = "chest seed=7 level=3"

MELT = """
    import os, eeparity
    rng = eeparity.Rng(state="rnd_index", state_size=1, function="next_random", bound_register=None)
    target = eeparity.Target("melt", program="game.elf", rng=rng)

    @target.kind(index=range(256))
    def melt(m, index):
        m.u8["rnd_index"] = index
        columns = m.alloc(64)
        m.call("melt", columns, 8)
        return {"columns": m.array("i32", columns, 8), "index": m.u8["rnd_index"]}

    @melt.port
    def _(index):
        def random(function):
            nonlocal index
            eeparity.draw(None, function)
            index = (index * 5 + 1) % 256
            return index

        columns = [0 if os.environ.get("BUG") == "first" else random("first_column") % 16]
        for i in range(1, 8):
            columns.append(99 if os.environ.get("BUG") == str(i) else columns[-1] + random("melt") % 3 - 1)
        return {"columns": columns, "index": index}
    """


class Eabi(TargetTest):
    def test_the_default_check_matches(self):
        verdict = self.json("check", "-j2", *self.chest(), **self.env(EEPARITY_DISC="another-game.iso"))
        self.assertEqual((verdict["matched"], verdict["port"]), (verdict["cases"], "t.py"))
        self.assertGreater(verdict["cases"], 101)

    def test_bisect_names_the_draw(self):
        shown = self.eeparity("check", *self.chest(), CASE, status=1, **self.env(BUG="bound")).stdout
        command = next(shlex.split(line) for line in shown.splitlines() if "eeparity bisect" in line)
        found = self.json(*command[1:], status=1, **self.env(BUG="bound"))
        self.assertEqual((found["cause"], found["function"]), ("changed draw", "make_item"))

    def test_bisect_names_the_store(self):
        shown = self.eeparity("bisect", *self.chest(), CASE, status=1, **self.env(BUG="value")).stdout
        self.assertRegex(shown, r"(?s)kinds\[0\].*sb .*make_item|kinds\[0\].*make_item.*sb ")

    def test_an_rng_with_no_bound_and_one_byte(self):
        target = self.target(MELT, head="")
        self.assertEqual(self.json("check", *target, "--all")["matched"], 256)
        self.eeparity("bisect", *target, "melt index=9", "--save-ref", "ref.log")
        self.assertEqual((self.dir / "ref.log").read_text().count("melt+"), 8)
        found = self.json("bisect", *target, "melt index=9", status=1, **self.env(BUG="first"))
        self.assertEqual((found["cause"], found["function"]), ("missing draw", "first_column"))
        found = self.json("bisect", *target, "melt index=9", status=1, **self.env(BUG="3"))
        self.assertEqual((found["cause"], found["function"]), ("missing draw", "melt"))
        self.assertIn("columns[3] is already wrong after draw 3", found["explanation"])


class N32(Eabi):
    ABI = "n32"


class Commands(TargetTest):
    def test_dump_gives_both_sides(self):
        ref, port = (self.json("dump", "--side", side, *self.chest(), CASE) for side in ("ref", "port"))
        self.assertEqual(ref, port)
        self.assertEqual((ref["floats"], list(ref["fields"])), (["prices"], ["kinds", "prices", "rng_state"]))
        self.assertEqual(len(ref["fields"]["kinds"]), 1 + ((7 * 1664525 + 1013904223) >> 16) % 5)

    def test_the_port_follows_the_float_model(self):
        self.eeparity("check", *self.chest(), "--fpu", "ieee")
        self.eeparity("check", *self.chest(), "--fpu", "manual")

    def test_coverage_reports_and_doctor(self):
        self.eeparity("check", *self.chest(), "--coverage", status=1, **self.env(BUG="value"))
        report = self.eeparity("report", status=None).stdout
        self.assertIn("kinds", report)
        self.assertIn("make_item", report)
        self.assertIn("matched", self.eeparity("doctor", *self.chest()).stdout)
        self.eeparity("doctor", *self.chest(), status=2, **self.env(BUG="value"))

    def test_what_each_case_stubs_is_left_out_of_coverage(self):
        self.eeparity("check", *self.chest(), "--random", 5, "--coverage")
        functions = [name for name, in self.sql("SELECT function FROM coverage")]
        self.assertEqual(("open_chest" in functions, "play_jingle" in functions), (True, False))

    def test_shards_merge(self):
        for shard in (1, 2):
            self.eeparity("check", *self.chest(), "--random", 40, "--shard", f"{shard}/2", "--db", f"{shard}.db")
        self.eeparity("merge", "--db", "all.db", "1.db", "2.db")
        self.assertEqual(self.sql("SELECT matched FROM runs", db="all.db"), [(40,)])

    def test_digests_need_no_executable(self):
        target = self.chest()
        self.write("d.jsonl", self.eeparity("dump", "--digest", *target, "--random", 30).stdout)
        self.assertEqual(self.json("check", *target, "--expect", "d.jsonl")["matched"], 30)
        (self.dir / "game" / "game.elf").unlink()
        self.assertEqual(self.json("check", *target, "--expect", "d.jsonl")["matched"], 30)
        wrong = self.json("check", *target, "--expect", "d.jsonl", status=1, **self.env(BUG="value"))
        self.assertEqual(wrong["mismatched"], 30)
        self.eeparity("check", *target, "--expect", "d.jsonl", "--ignore", "kinds", **self.env(BUG="value"))
        self.refused(["check", *target, "--expect", "d.jsonl", "--only", "prices,kind"], "--only kind:")

    def test_an_outside_port_takes_the_ports_place(self):
        target = self.chest()
        self.record(*target, CASE)
        self.eeparity("check", *target, CASE, *self.replay(), **self.env(BUG="value"))
        self.eeparity("check", *target, CASE, *self.replay("del reply['fields']['prices']"), status=1)

    def test_a_port_library(self):
        target = self.target("""
            @target.kind(field_type=[0], event=[0])
            def types(m, field_type, event):
                return {"nothing_that_it_has": 1}
            """)
        self.write("p.c", """
            #include <eeparity/port.h>
            static eep_outcome run(eep_request *r) {
                r->add(r, "nothing_that_it_has", EEP_I32, &(int32_t){1 + r->param(r, "event")}, 1, 0);
                return EEP_OK;
            }
            const eep_port *eeparity_port(void) {
                static const eep_port port = {.version = EEP_PORT_VERSION, .run = run};
                return &port;
            }""")
        subprocess.run(["cc", "-shared", "-fPIC", "-I", harness.SOURCE / "include", "p.c", "-o", "p.so"],
                       cwd=self.dir, check=True)
        self.assertEqual(self.json("check", *target, "--port", "p.so")["matched"], 1)

    def test_bisect_names_the_store_that_was_read(self):
        target = self.target("""
            @target.kind()
            def once(m):
                m.call("fill_cell", 0x1234)
                before = m.array("i32", "cell", 1)
                m.call("clear_cell")
                return {"before": before}

            once.port(lambda: {"before": [1]})
            """)
        found = self.eeparity("bisect", *target, "once", status=1).stdout
        self.assertIn("fill_cell", found)
        self.assertNotIn("clear_cell", found)

    def test_invariants(self):
        target = self.target("""
            @target.kind(n=range(4))
            def rule(m, n):
                return {"half": n / 2, "all": [n, 2**63]}

            rule.port(lambda n: {"half": n / 2, "all": [n, 2**63]})

            @rule.invariant
            def small(fields, n):
                assert fields == {"half": n / 2, "all": [n, 2**63]} and n != 1, "it is one"
                return n != 2
            """)
        shown = self.eeparity("check", *target, "--all", status=1).stdout
        self.assertEqual(self.sql("SELECT matched, mismatched FROM runs"), [(2, 2)])
        self.assertIn("AssertionError: it is one", shown)
        self.assertIn("invariant small: broken", shown)

    def test_ctrl_c_stops_every_command(self):
        for loop in ("while True: pass", 'm.call("spin", budget=10**15)', 'return {"n": n}'):
            target = self.target(f"""
                @target.kind(n=range(4))
                def stuck(m, n):
                    open("began", "w").close()
                    {loop}

                stuck.port(lambda n: time.sleep(600))
                """)
            target += ("--port-timeout", "600")
            for command, status in (("check", 2), ("dump", -signal.SIGINT), ("bisect", -signal.SIGINT)):
                if command == "dump" and "return" in loop:
                    continue
                with self.subTest(loop=loop, command=command):
                    (self.dir / "began").unlink(missing_ok=True)
                    with subprocess.Popen([harness.PROGRAM, command, *target, "stuck n=0"], cwd=self.dir,
                                          stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL,
                                          preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)) as run:
                        try:
                            while not (self.dir / "began").exists() and run.poll() is None:
                                time.sleep(0.01)
                            run.send_signal(signal.SIGINT)
                            self.assertEqual(run.wait(60), status)
                        finally:
                            run.kill()


class Manual(TargetTest):
    def test_its_example_matches(self):
        page = (harness.SOURCE / "docs" / "python-targets.md").read_text()
        target = self.target(page.split("```")[1].removeprefix("python"), head="")
        self.assertEqual(self.json("check", *target, "--disc", "game/game.elf")["verdict"], "match")


class Keys(TargetTest):
    KINDS = """
        @target.kind(even=range(10, -1, -5), size=[16, 3], mode=["Fast", "slow"])
        def small(m, even, size, mode="slow"):
            return {"seen": repr((even, size, mode))}

        small.port(lambda even, size, mode: {"seen": repr((even, size, mode))})

        @target.kind(seed=range(2**32), wide=range(2**64), page=range(0, 2**32, 4096))
        def huge(m, seed, wide, page):
            assert page % 4096 == 0
            return {"seed": seed, "wide": wide}

        huge.port(lambda seed, wide, page: {"seed": seed, "wide": wide})
        """

    def test_all_is_every_combination(self):
        lines = self.lines("dump", *self.target(self.KINDS), "--all", "--kind", "small")
        self.assertCountEqual([line["fields"]["seen"] for line in lines],
                              [repr((e, s, m)) for e in (0, 5, 10) for s in (16, 3) for m in ("Fast", "slow")])

    def test_a_huge_kind_does_not_crowd_out_a_small_one(self):
        target = self.target(self.KINDS)
        cases = [line["case"] for line in self.lines("dump", *target, "--random", 50)]
        self.assertEqual((len(set(cases)), sum(case.startswith("small") for case in cases)), (50, 12))
        self.eeparity("check", *target)

    def test_typed_cases(self):
        target = self.target(self.KINDS)
        line = self.json("dump", *target, "SMALL size=0x10 even=5 mode=SLOW")
        self.assertEqual((line["case"], line["fields"]["seen"]), ("small even=5 size=16", "(5, 16, 'slow')"))
        self.refused(["dump", *target, "small even=4 size=3"], "in steps of 5")
        self.refused(["dump", *target, "small even=5 size=4"], "expected 16 or 3")


class Files(TargetTest):
    def test_what_is_wrong_with_a_file_is_named(self):
        for body, cause in [
            ("def (", "SyntaxError"), ("sys.exit(0)", "SystemExit"), ("del target", "global variable `target"),
            ("", "no kinds"), ("target.check()", "__main__"),
            ("target.kind(n=[])(lambda m, n: 0)", "no values"),
            ("target.kind(n=[1, 'a'])(lambda m, n: 0)", "both numbers and words"),
            ("target.kind(n=[1.5])(lambda m, n: 0)", "1.5"),
            ("target.kind(n=range(3))(lambda m, n=7: 0)", "default of n"),
            ("target.kind(n=range(3))(lambda m, k: 0)", "'k'"),
            ("target.kind('a', n=range(3))(lambda m, n: 0).port(lambda m, n: 0)", "the port of a"),
            ("target.kind('a')(lambda m: 0).prepare(lambda m: 1 / 0)", "ZeroDivisionError"),
        ]:
            with self.subTest(body):
                self.refused(["check", *self.target(body)], cause)
        self.refused(["check", "--target", "none.py"], "none.py: No such file")
        self.refused(["check", *self.chest()], "cannot run no-python", **self.env(EEPARITY_PYTHON="no-python"))

    def test_an_edit_makes_another_port(self):
        target = self.target("""
            import early

            @target.kind(n=range(4))
            def same(m, n):
                return {"n": n}

            @same.port
            def _(n):
                from later import deep
                return {"n": n + early.OFF + deep.OFF}
            """)
        files = [self.write(name, "OFF = 0\n") for name in ("game/early.py", "game/later/deep.py")]
        subprocess.run([sys.executable, "-m", "compileall", "-q", "game"], cwd=self.dir, check=True)
        self.eeparity("check", *target, "--all", "--shard", "1/2")
        self.eeparity("check", *target, "--all", "--shard", "1/2", "--resume")
        for file in [*files, self.dir / "game" / "t.py"]:
            with self.subTest(file.name):
                text, status = file.read_text(), file.stat()
                file.write_text(text.replace("OFF = 0", "OFF = 1").replace("n + early", "9 + early"))
                os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))  # so that the .pyc looks fresh
                (self.dir / "copy.db").write_bytes((self.dir / "eeparity.db").read_bytes())
                again = self.eeparity("check", *target, "--all", "--shard", "1/2", "--resume", "--db", "copy.db",
                                      status=1)
                self.assertIn("has changed", again.stderr)
                self.eeparity("check", *target, "--all", "--shard", "2/2", "--db", f"{file.stem}.db", status=1)
                self.refused(["merge", "--db", "all.db", "eeparity.db", f"{file.stem}.db"], "port")
                file.write_text(text)

    def test_an_edit_during_a_run_changes_nothing(self):
        self.write("game/helper.py", "OFF = 0\n")
        self.eeparity("check", "-j2", *self.target("""
            @target.kind(n=range(4))
            def same(m, n):
                for name in ("helper.py", "t.py"):
                    with open(f"game/{name}", "w") as file:
                        file.write("OFF = 1")
                return {"n": n}

            @same.port
            def _(n):
                import helper
                return {"n": n + helper.OFF}
            """))

    def test_a_module_that_the_identity_lacks_is_refused(self):
        self.write("game/hidden.py", "")
        target = self.pairs(('{"n": 1}', '__import__("hidden") and {"n": 1}'))
        self.assertIn("import it at the top", self.eeparity("check", *target, status=1).stdout)

    def test_symbols_and_overlays(self):
        self.write("game/own.txt", "own = 0x01800000; // type:func\n")
        self.write("a.txt", "first = 0x10;\n")
        self.write("b.txt", "second = 0x20;\n")
        for name, value in (("game/own.bin", 5), ("other.bin", 6)):
            self.write(name, struct.pack("<2I", 0x03E00008, 0x24020000 + value))  # jr $ra; li $v0, value
        target = self.target("""
            @target.kind()
            def files(m):
                return {"seen": [m.call("own"), m.symbol("first"), m.symbol("second")]}
            """, head=HEAD.replace("rng=", 'symbols="own.txt", overlay="own.bin@0x01800000", rng='))
        dump = ("dump", *target, "files", "--symbols", "a.txt", "--symbols", "b.txt")
        self.assertEqual(self.json(*dump)["fields"]["seen"], [5, 0x10, 0x20])
        self.assertEqual(self.json(*dump, "--overlay", "other.bin@0x01800000")["fields"]["seen"], [6, 0x10, 0x20])
        self.refused(["check", "--overlay", "other.bin@0x01800000"], "--overlay")

    def test_the_users_stub_covers_every_static_and_wins(self):
        target = self.target("""
            @target.kind(stubbed=[0, 1])
            def both(m, stubbed):
                if stubbed:
                    m.stub("helper", 7)
                return {"seen": [m.call("first_helper"), m.call("second_helper")]}
            """)
        for options, seen in (((), [[7, 7], [1, 2]]), (("--stub", "helper=9"), [[9, 9], [9, 9]])):
            lines = self.lines("dump", *target, "both stubbed=1", "both stubbed=0", "-j1", *options)
            self.assertEqual([line["fields"]["seen"] for line in lines], seen)


class FromPython(TargetTest):
    def python(self, *args, **variables):
        done = subprocess.run([os.environ["EEPARITY_PYTHON"], *args], cwd=self.dir, capture_output=True, text=True,
                              **self.env(PYTHONPATH=f"{harness.BUILD / 'python'}:game", **variables))
        self.assertEqual((done.returncode, done.stderr), (0, ""))
        return done.stdout

    def test_check_gives_a_verdict_and_leaves_no_trace(self):
        self.chest()
        script = """if True:
            import os, signal, eeparity, t
            signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTERM])
            verdict = t.target.check("--random", 20)
            assert signal.pthread_sigmask(signal.SIG_BLOCK, []) == {signal.SIGTERM} and os.listdir() == ["game"]
            print(bool(verdict), verdict.status, verdict.json["matched"], "eeparity bisect" in repr(verdict))
            try:
                t.target.check("--randum")
            except eeparity.Error as error:
                print(error)
            """
        self.assertEqual(self.python("-c", script), "True 0 20 False\ncheck has no option --randum\n")
        self.assertIn("False 1 0 True\n", self.python("-c", script, BUG="value"))

    def test_a_port_that_its_process_cannot_find_is_no_match(self):
        self.target("""
            a, b = (target.kind(name)(lambda m: {"n": 1}) for name in "ab")
            a.port(lambda: {"n": 1})
            """)
        shown = self.python("-c", "import t; t.b.port(lambda: {'n': 2}); print(t.target.check())")
        self.assertIn("does not define the port of b", shown)
        self.assertIn("MISMATCH", shown)

    def test_ctrl_c_reaches_the_caller(self):
        self.target("""
            @target.kind(n=range(4))
            def stuck(m, n):
                os.kill(os.getpid(), 2)
                while True:
                    pass
            """)
        script = """if True:
            import signal, t
            signal.signal(signal.SIGINT, signal.default_int_handler)
            try:
                t.target.check("-j1")
            except KeyboardInterrupt:
                print("stopped")
            """
        self.assertEqual(self.python("-c", script), "stopped\n")

    def test_the_library_finds_the_program_and_its_files(self):
        script = """if True:
            import ctypes, sys, eeparity._native as native
            words = (ctypes.c_char_p * len(sys.argv))(*map(str.encode, sys.argv[1:]))
            sys.exit(native.lib.eep_command(None, words))
            """
        self.assertIn("101 matched", self.python("-c", script, "check", *self.chest(), "--random", "101"))
        library = harness.BUILD / "examples" / "area_port.so"
        self.assertIn("2 matched", self.python("-c", script, "check", "--kind=area", "--random=2", "--port", library))

    def test_the_package_runs_as_the_program(self):
        self.assertIn("101 matched", self.python("-m", "eeparity", "check", *self.chest(), "--random", "101"))


if __name__ == "__main__":
    harness.main()
