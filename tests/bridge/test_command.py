"""--port-cmd: whatever a port does costs one case, and nothing that it sends is coerced into a match."""

import json
import os
import signal
import subprocess
import time

import harness
from toy import CASES, TARGET, ToyTest, fields, is_running

BAD = "the port sent a bad reply"


def edited(old, new):
    return f"send(good.replace({old!r}, {new!r}))"


class Protocol(ToyTest):
    def test_requests_are_whole_lines_and_the_input_ends(self):
        self.check("--port-cmd", f"tee requests | {self.command()}; echo done > ended")
        self.assertEqual([json.loads(line) for line in (self.dir / "requests").read_text().splitlines()],
                         [{"case": f"toy n={n}", "kind": "toy", "fpu": "manual", "trace": False,
                           "params": {"n": n}}
                          for n in range(CASES)])
        self.assertEqual(len(self.starts()), 1)
        self.assertTrue((self.dir / "ended").exists())

    def test_harmless_habits_cost_nothing(self):
        for rule, act in [
            ("CRLF", edited("\n", "\r\n")),
            ("blank lines", 'send("\\n \\n" + good + "\\n")'),
            ("a byte-order mark", 'send("\\ufeff" + good)'),
            ("plain UTF-8", edited("\\u00e9", "é")),
            ("an escaped name", edited('"one"', '"\\u006fne"')),
            ("unlisted fields",
             edited('"one"', '"x": [[1.5e3, {"y": null}], "\\"]", 99999999999999999999], "one"')),
            ("nulls", edited('"outcome"', '"version": null, "draws": null, "outcome"')),
            ("draws unasked", edited('"outcome"', '"draws": [[1]], "outcome"')),
            ("the case, echoed", edited('"outcome"', '"case": "toy n=3", "outcome"')),
            ("a reply in pieces", "[(send(c), time.sleep(0.0005)) for c in good]"),
            ("much on standard error", 'sys.stderr.write("x" * 5000000); send(good)'),
            ("an exit after the reply", "send(good); time.sleep(0.1); sys.exit()"),
            ("no last newline", "send(good.strip()); sys.exit()"),
        ]:
            with self.subTest(rule):
                self.assertEqual(self.check("--port-cmd", self.command(act))["matched"], CASES)

    def test_a_reply_of_300000_numbers(self):
        self.expect([{"case": "toy n=1", "fields": {"list.ints": list(range(300000))}}])
        act = 'send(good.replace("[1, 2, 3, 1]", str([*range(299999), {}])))'
        self.check("--port-cmd", self.command(act.format(299999), "True"))
        run = self.check("--port-cmd", self.command(act.format(0), "True"), status=1)
        self.assertIn("list.ints[299999]: original 299999, port 0", self.failures(run)[0]["summary"])

    def test_unsupported_is_skipped_and_never_a_match(self):
        act = """send('{"outcome": "unsupported"}\\n')"""
        run = self.check("--port-cmd", self.command(act))
        self.assertEqual((run["matched"], run["skipped"]), (CASES - 1, 1))
        self.assertEqual(self.check("--port-cmd", self.command(act, "True"), status=2)["skipped"], CASES)

    def test_only_and_ignore_excuse_fields(self):
        for act in [edited('"list.ints"', '"unwritten"'), edited("[1, 2, 3, 3]", "null"),
                    edited("3, 3]", "3, 4]")]:
            for options, status in [([], 1), (["--ignore", "list.ints"], 0), (["--ignore", "list"], 0),
                                    (["--only", "one,names"], 0), (["--only", "list.*"], 1),
                                    (["--ignore", "one"], 1)]:
                with self.subTest(act=act, options=options):
                    done = self.eeparity(*self.arguments("toy n=3", "--port-cmd", self.command(act),
                                                         *options),
                                         status=status)
                    self.assertEqual("fields ignored" in done.stdout, status == 0)

    def test_one_run_never_mixes_two_versions(self):
        act = """send(good.replace('"outcome"', '"version": "build %d", "outcome"' % ({})))"""
        self.assertEqual(self.check("--port-cmd", self.command(act.format(7), "True"))["port_version"],
                         "build 7")
        self.refused(self.arguments("--port-cmd", self.command(act.format("n // 3"), "True")), "build 0",
                     "build 1")

    def test_dump_prints_what_the_port_sent(self):
        line = self.json("dump", "--side", "port", "--target", TARGET, "--port-cmd", self.command(),
                         "toy n=9")
        self.assertEqual(line["fields"], fields(9))


class Misbehaviour(ToyTest):
    def test_a_failure_costs_one_case_and_a_restart(self):
        for act, cause, detail in [
            ("os.kill(os.getpid(), signal.SIGSEGV)", "the port crashed", "signal 11"),
            ("sys.exit(0)", "the port exited without a reply", "status 0"),
            ("send(good[:30]); sys.exit(3)", "the port exited without a reply", "status 3"),
            ('os.system("sleep 600 &"); sys.exit(4)', "the port exited without a reply", "status 4"),
            ("time.sleep(600)", "the port timed out", "flush"),
            ("send(good.strip())", "the port timed out", "newline"),
            ('while True: send("x" * 65536)', "the port flooded its output", "16 MB"),
            ('while True: send("\\n" * 65536)', "the port flooded its output", "16 MB"),
            ('while True: sys.stderr.write("last words\\n" * 9999)', "the port timed out", "2 s"),
            ('send("debug: here\\n" + good)', BAD, "debug: here"),
            ('send(b"\\xff\\x00\\x1b\\n")', BAD, "\\xff\\x00\\x1b"),
            ("send(good + good)", "the port wrote more than one line", "standard error"),
        ]:
            with self.subTest(act):
                act = f"print('last words', file=sys.stderr)\n        {act}"
                limit = 2 if "timed out" in cause else 60
                run = self.check("--port-cmd", self.command(act), "--port-timeout", limit, status=1)
                errors = self.assert_costs_case_3(run, cause, detail)["port_errors"]
                self.assertIn("last words", errors)
                self.assertLessEqual(len(errors), 4096)
                self.assertEqual([is_running(pid) for pid in self.starts()], [False, False])

    def test_a_port_that_closes_its_output(self):
        run = self.check("--port-cmd", "exec " + self.command("os.close(1); time.sleep(600)"), status=1)
        self.assert_costs_case_3(run, "the port closed its output", "did not exit")

    def test_nothing_is_coerced(self):
        for old, new, cause, detail in [
            ("[1, 2", "[1.0, 2", BAD, "list.ints[0] is 1.0; expected a whole number"),
            ("[1, 2", "[1e0, 2", BAD, "is 1e0"),
            ("[1, 2", "[true, 2", BAD, "is true"),
            ("[1, 2", '["1", 2', BAD, 'is "1"'),
            ("[1, 2", "[01, 2", BAD, "not JSON"),
            ("[1, 2", "[18446744073709551617, 2", BAD, "64 signed bits"),
            ("[1, 2", "[-18446744073709551615, 2", BAD, "64 signed bits"),
            ("[1, 2", "[257, 2", "list.ints", "original 1, port 257"),
            ("[1, 2, 3, 3]", "[[1, 2], [3, 3]]", BAD, "flat"),
            ("[1, 2, 3, 3]", "[1, 2, 3, 3,]", BAD, "not JSON"),
            ("[1, 2, 3, 3]", "[1, 2, 3]", "list.ints", "original 4, port 3"),
            ("[1, 2, 3, 3]", "1", BAD, "expected an array"),
            ("[1, 2, 3, 3]", "[" * 100000, BAD, "not JSON"),
            ("1069547520", "1.5", BAD, "32 bits"),
            ("1069547520", "NaN", BAD, "not JSON"),
            (" 0,", " null,", BAD, "is null"),
            (" 0,", " -0,", BAD, "is -0"),
            ("2147483648", "-2147483648", "list.floats", "port -2147483648"),
            ("-3", "[-3]", BAD, "not an array"),
            ("-3", "4294967293", "one", "original -3"),
            ('"one": -3', '"one": 0, "one": -3', BAD, "twice"),
            ('"one": -3', '"one": -3, "\\u006fne": 0', BAD, "twice"),
            ('"one"', '"one\\u0000"', "one", "missing from the port"),
            ('"a"', '"a\\u0000b"', BAD, "NUL"),
            ('"a"', '"a\0b"', BAD, "not JSON"),
            ('""', "null", BAD, "expected text"),
            ('""', "0", BAD, "expected text"),
            ('"outcome": "ok"', '"outcome": "fault", "outcome": "ok"', BAD, "twice"),
            ('"outcome": "ok", ', "", BAD, '"outcome" is missing'),
            ('"ok"', '"OK"', BAD, '"outcome" is "OK"'),
            ('"ok"', '"hang"', "would never return", ""),
            ('"ok"', '"fault", "message": "its reason"', "the port reported a fault", "its reason"),
            ('"ok"', '"ok", "case": "toy n=2"', BAD, "another case"),
            ('"ok"', '"ok", "version": 1', BAD, '"version"'),
            ('"fields"', '"values"', BAD, '"fields"'),
            ("}}", "}", BAD, "cut short"),
            ("}}", "}} {}", BAD, "not JSON"),
        ]:
            with self.subTest(old=old, new=new[:40]):
                run = self.check("--port-cmd", self.command(edited(old, new)), status=1)
                self.assert_costs_case_3(run, cause, detail)

    def test_a_late_line_is_not_the_next_reply(self):
        """Case 3 sends the right answer to case 4 after a while, and case 4 itself a wrong one."""
        act = ('send(good.replace("-4", "0")) if n == 4 else '
               '(send(good), time.sleep(0.3), send(good.replace("-3", "-4").replace("3]", "4]")), '
               'time.sleep(0.3))')
        run = self.check("--port-cmd", self.command(act, "n in (3, 4)"), status=1)
        self.assertIn(("toy n=4", "one"), [(f["case_text"], f["cause"]) for f in self.failures(run)])

    def test_commands_that_never_answer(self):
        self.write("plain.txt", "")
        for command, cause in [("no-such-port", "was not found"), ("./plain.txt", "is not executable"),
                               ("echo why >&2", "why")]:
            self.refused(self.arguments("--port-cmd", command), cause, "before it had read a case")
        for command, cause in [("read -r _", "exited without a reply"), ("sleep 600", "timed out"),
                               ("""yes '{"outcome": "unsupported"}'""", "more than one line"),
                               ("cat", "bad reply")]:
            with self.subTest(command):
                limit = 0.1 if "sleep" in command else 10
                run = self.check("--port-cmd", command, "--port-timeout", limit, status=1)
                self.assertEqual([f["cause"].endswith(cause) for f in self.failures(run)], [True] * CASES)
        self.refused(self.arguments("--port-cmd", " "), "empty")


class Processes(ToyTest):
    def start(self, act, *args):
        """Runs a check as a shell's foreground job, until the port has reached case 3."""
        command = "sleep 600 & echo $! >> starts; " + self.command(f'open("reached", "w"); {act}')
        arguments = map(str, self.arguments("--port-cmd", command, "--json", *args))
        check = subprocess.Popen([harness.PROGRAM, *arguments], cwd=self.dir, stdout=subprocess.PIPE,
                                 stderr=subprocess.DEVNULL, start_new_session=True)
        self.addCleanup(check.communicate)
        self.addCleanup(check.kill)
        self.wait_until((self.dir / "reached").exists)
        return check

    def wait_until(self, condition):
        deadline = time.monotonic() + 60
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.01)

    def wait_until_all_have_ended(self):
        self.assertEqual(len(self.starts()), 2)
        self.wait_until(lambda: not any(map(is_running, self.starts())))

    def test_nothing_outlives_a_run(self):
        self.assertEqual(self.start("send(good)").wait(), 0)
        self.wait_until_all_have_ended()

    def test_nothing_outlives_a_killed_run(self):
        self.start("time.sleep(600)").kill()
        self.wait_until_all_have_ended()

    def test_ctrl_c_does_not_reach_the_port(self):
        check = self.start("time.sleep(0.5); send(good)")
        os.killpg(check.pid, signal.SIGINT)
        self.assertEqual(json.loads(check.stdout.read())["mismatched"], 0)
        self.wait_until_all_have_ended()

    def test_time_spent_suspended_is_not_the_ports(self):
        check = self.start("time.sleep(2.2); send(good)", "--port-timeout", 1.5)
        check.send_signal(signal.SIGSTOP)
        time.sleep(2)
        check.send_signal(signal.SIGCONT)
        self.assertEqual(json.loads(check.stdout.read())["matched"], CASES)

    def test_a_port_inherits_no_blocked_signal_and_no_file(self):
        act = ("assert not signal.pthread_sigmask(signal.SIG_BLOCK, []); "
               "assert not any(os.path.exists(f'/proc/self/fd/{fd}') for fd in range(3, 40)); send(good)")
        self.assertEqual(self.check("--port-cmd", self.command(act, "True"), "-j", 3)["matched"], CASES)


if __name__ == "__main__":
    harness.main()
