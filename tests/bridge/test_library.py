"""--port and --target: a port library costs at most one case, and a bad library of either sort is refused."""

import os
import shutil

import harness
from toy import CASES, LIBRARY, TARGET, ToyTest, fields


def flawed(flaw):
    return {"env": {**os.environ, "TOY_FLAW": flaw}}


class Port(ToyTest):
    def test_a_right_port_matches(self):
        for flaw in ["none, though it prints", "read", "unlisted", "tables"]:
            with self.subTest(flaw):
                run = self.check("--port", LIBRARY, **flawed(flaw))
                self.assertEqual((run["matched"], run["port_version"]), (CASES, "toy build 5"))

    def test_a_bare_name_is_a_file_here(self):
        shutil.copy(LIBRARY, self.dir / "libm.so.6")
        self.assertEqual(self.check("--port", "libm.so.6")["matched"], CASES)
        self.refused(self.arguments("--port", "libz.so.1"), "libz.so.1", "No such file")

    def test_a_kind_that_it_lacks_is_skipped(self):
        self.expect([{"case": f"{kind} n=1", "fields": fields(1)} for kind in ("toy", "other")])
        run = self.check("--port", LIBRARY)
        self.assertEqual((run["matched"], run["skipped"]), (1, 1))

    def test_a_failure_costs_one_case(self):
        for flaw, cause, detail in [
            ("crash", "the port crashed", "signal 11"),
            ("exit", "the port exited without a reply", "status 0"),
            ("hang", "the port timed out", "1 s"),
            ("flood", "the port timed out", "1 s"),
            ("scribble", "the port sent a bad reply", ""),
            ("huge", "the port reported a fault", "16 MB"),
            ("param", "the port reported a fault", 'param "m"'),
            ("mixed", "the port reported a fault", "both text and numbers"),
            ("type", "the port reported a fault", "unknown type 99"),
            ("no outcome", "the port reported a fault", "returned 42"),
            ("says hang", "would never return", "its reason"),
            ("longer", "one", "original 1, port 2"),
        ]:
            with self.subTest(flaw):
                limit = 1 if "timed out" in cause else 60
                run = self.check("--port", LIBRARY, "--port-timeout", limit, status=1, **flawed(flaw))
                errors = self.assert_costs_case_3(run, cause, detail)["port_errors"]
                self.assertTrue(errors.endswith("\\x00" if flaw == "flood" else "last words"), errors[-200:])


class Refusals(ToyTest):
    def test_files_that_are_not_the_library_asked_for(self):
        self.write("text.so", "int main;\n")
        self.write("empty.so", "")
        self.write("short.so", LIBRARY.read_bytes()[:3000])
        self.write("foreign.so", LIBRARY.read_bytes()[:18] + b"\x08\x00" + LIBRARY.read_bytes()[20:])
        os.mkfifo(self.dir / "pipe.so")
        rows = [("missing.so", "No such file"), ("text.so", "not a shared library"),
                ("empty.so", "not a shared library"), ("short.so", "cut short"),
                ("foreign.so", "loader refuses"),
                ("pipe.so", "not a shared library"), (self.dir, "not a shared library")]
        for path, cause in rows + [(TARGET, "no function eeparity_port")]:
            with self.subTest(port=path):
                self.refused(self.arguments("--port", path), str(path), cause)
        for path, cause in rows + [(LIBRARY, "no function eeparity_target")]:
            with self.subTest(target=path):
                self.refused(["check", "--target", path], str(path), cause)
        self.assertFalse((self.dir / "eeparity.db").exists())

    def test_malformed_ports(self):
        for flaw, cause in [("port version", "interface version 2"), ("no port", "returned NULL"),
                            ("no run", "`run` is NULL"), ("crash on loading", "crashed")]:
            with self.subTest(flaw):
                self.refused(self.arguments("--port", LIBRARY), "toy_port.so", cause, **flawed(flaw))

    def test_malformed_targets(self):
        for flaw, cause in [
            ("version", "interface version 3"), ("null", "returned NULL"), ("no name", "no name"),
            ("no kinds", "no kinds"), ("empty kinds", "no kinds"),
            ("kind twice", 'kind "toy" is listed twice'),
            ("no keys", "no keys"), ("empty keys", "no keys"), ("many keys", "more than 16 keys"),
            ("long key", "1 to 31 bytes"), ("key with a space", "only a-z"),
            ("key twice", 'key "n" is listed twice'),
            ("min above max", "min 1000 is above max 999"), ("no choices", "no choices"),
            ("bad fallback", "fallback 0 is outside 1 to 2"), ("no resolve", "no `resolve`"),
            ("no fields", "no fields"), ("field twice", 'field "one" is listed twice'),
            ("field type", "type 99"),
            ("empty invariant", "no `holds`"), ("empty rate", "no `count`"), ("fpu", "no float model"),
            ("state size", "expected 1, 2, 4 or 8"),
        ]:
            with self.subTest(flaw):
                self.refused(["check", "--target", TARGET], "toy_target.so", cause, **flawed(flaw))


if __name__ == "__main__":
    harness.main()
