"""The equiv command, on a small game and on attempts at it that the cross compiler builds."""

import json
import re
import shlex
import shutil
import signal
import subprocess
import tempfile
import time
import unittest
from pathlib import Path

import harness

GAME = harness.SOURCE / "examples" / "equiv"
GCC = "mipsel-linux-gnu-gcc"
FLAGS = "-march=r5900 -msingle-float -mno-abicalls -fno-pic -fwrapv -ffreestanding -G0".split()
BOTH = ["equiv", "game.elf", "player.o"]


def verdicts(result):
    return {function["name"]: function["verdict"] for function in result["functions"]}


def untimed(result):
    return [{**function, "seconds": 0} for function in result["functions"]]


@unittest.skipUnless(shutil.which(GCC), "there is no cross compiler")
class GameTest(harness.CommandTest):
    ABI = ["-mabi=eabi", "-mgp64", "-mlong32"]

    @classmethod
    def setUpClass(cls):
        folder = tempfile.TemporaryDirectory()
        cls.addClassCleanup(folder.cleanup)
        cls.dir = cls.built = Path(folder.name)
        cls.compile(cls, GAME / "player.c", "same.o", "-O2")
        cls.compile(cls, GAME / "player.c", "player.o", "-O1", "-DDECOMPILED")
        cls.compile(cls, GAME / "item.c", "item.o", "-O2")
        cls.link(cls, "game.elf", "same.o", "item.o")

    def setUp(self):
        super().setUp()
        shutil.copytree(self.built, self.dir, dirs_exist_ok=True)

    def compile(self, source, name, *options):
        subprocess.run([GCC, *FLAGS, *self.ABI, *options, "-c", source, "-o", name], cwd=self.dir, check=True)

    def link(self, name, *objects, at=0x100000):
        emulation = "elf32ltsmipn32" if "-mabi=n32" in self.ABI else "elf32ltsmip"
        subprocess.run(["mipsel-linux-gnu-ld", "-m", emulation, "-e", "main", f"-Ttext-segment={at:#x}", *objects,
                        "-o", name], cwd=self.dir, check=True)

    def assert_replays(self, function):
        (again,) = self.json(*function["replay"], status=1)["functions"]
        self.assertEqual([again[key] for key in ("name", "verdict", "reason")],
                         [function["name"], "differs", function["reason"]])


class Verdicts(GameTest):
    def test_each_function_gets_its_verdict(self):
        result = self.json(*BOTH, status=1)
        self.assertEqual(verdicts(result),
                         {"IsAlive": "identical", "Damage": "differs", "Clamp": "agrees", "NextSlot": "differs"})
        _, damage, clamp, _ = result["functions"]
        self.assertEqual((result["run"], damage["unit"], damage["replay"][0]), (1, "player.o", "equiv"))
        self.assertEqual((clamp["coverage"], clamp["replay"]), ({"original": 1, "candidate": 1}, None))
        self.assertGreater(clamp["runs"], 10)

    def test_a_replay_shows_the_difference_and_stores_nothing(self):
        result = self.json(*BOTH, "--assume", "NextSlot: a0=100..200", "--seed", 5, "--db", "other.db", status=1)
        differing = [function for function in result["functions"] if function["replay"]]
        self.assertEqual(len(differing), 2)
        for function in differing:
            self.assert_replays(function)
        self.assertFalse((self.dir / "eeparity.db").exists())

    def test_a_replay_passes_once_the_bug_is_fixed(self):
        (damage,) = self.json(*BOTH, "--function", "Damage", status=1)["functions"]
        self.compile(GAME / "player.c", "player.o", "-O0")
        self.assertNotEqual(verdicts(self.json(*damage["replay"], status=None))["Damage"], "differs")

    def test_a_linked_candidate(self):
        self.link("shifted.elf", "player.o", "item.o", at=0x140000)
        result = self.json("equiv", "game.elf", "shifted.elf", "--function", "[CD]*m*", status=1)
        self.assertEqual(verdicts(result), {"Damage": "differs", "Clamp": "agrees"})
        self.assert_replays(result["functions"][0])

    def test_unreached_code_is_inconclusive(self):
        self.compile(GAME / "item.c", "slow.o", "-O0")
        command = ["equiv", "game.elf", "slow.o", "--function", "Parity"]
        self.assertEqual(verdicts(self.json(*command, status=2)), {"Parity": "inconclusive"})
        self.assertEqual(verdicts(self.json(*command, "--allow-inconclusive")), {"Parity": "inconclusive"})
        self.assertEqual(verdicts(self.json(*command, "--min-coverage", "50%")), {"Parity": "agrees"})

    def test_a_name_that_the_original_lacks_is_an_error(self):
        self.compile(GAME / "player.c", "odd.o", "-O2", "-DPlaySound=PlayNoise")
        result = self.json("equiv", "game.elf", "odd.o", status=2)
        self.assertEqual(verdicts(result)["Damage"], "error")
        self.assertIn("PlayNoise", result["functions"][1]["reason"])

    def test_an_assumption_rules_out_an_input(self):
        command = [*BOTH, "--function", "NextSlot"]
        self.assertEqual(self.eeparity(*command, "--assume", "$A0 = 0..7", "--min-coverage", 0).stderr, "")
        self.eeparity(*command, "--assume", "a0=0..8", status=1)
        self.eeparity(*command, "--assume", "Clamp: a0=0..7", status=1)

    def test_an_assumption_on_a_field_holds_wherever_the_pointer_leads(self):
        command = [*BOTH, "--function", "Damage", "--assume", "a1=5", "--min-coverage", 0,
                   "--signature", "void Damage()"]
        self.eeparity(*command, "--assume", "a0->8=6..9")
        self.eeparity(*command, "--assume", "a0->8=5..9", status=1)

    def test_a_signature_gives_the_width_of_an_argument(self):
        self.compile(GAME / "item.c", "masked.o", "-O2", "-DMASKED")
        command = ["equiv", "game.elf", "masked.o", "--function", "Discount"]
        self.eeparity(*command, "--signature", "int Discount(int percent)", status=1)
        self.eeparity(*command, "--signature", "s32 Discount(u8 percent);")

    def test_a_mangled_name_gives_it_too(self):
        for name, status in ("Discount__Fi", 1), ("Discount__FUc", 0), ("_Z8Discounth", 0):
            self.compile(GAME / "item.c", "item.o", "-O2", f"-DDiscount={name}")
            self.compile(GAME / "item.c", "masked.o", "-O2", f"-DDiscount={name}", "-DMASKED")
            self.link("game.elf", "same.o", "item.o")
            self.eeparity("equiv", "game.elf", "masked.o", "--function", "Discount", status=status)

    def test_a_signature_can_say_that_there_is_no_result(self):
        self.eeparity(*BOTH, "--function", "NextSlot", "--signature", "void NextSlot(int)", "--min-coverage", 0)


class VerdictsInN32(Verdicts):
    ABI = ["-mabi=n32"]


class Output(GameTest):
    def test_the_text_has_the_evidence_and_a_command_that_replays(self):
        text = self.eeparity(*BOTH, status=1).stdout
        self.assertRegex(text, r"(?m)^agrees: Clamp: \d+ inputs, ")
        self.assertNotIn("IsAlive", text)
        self.assertTrue(text.endswith("4 functions: 1 identical, 1 agrees, 2 differs\nDIFFERS in 2 of 4 functions\n"))
        reason, command = re.search(r"(?ms)^differs: Damage\n(.*?)$.*?replay: eeparity (.*?)$", text).groups()
        self.assertIn(f"differs: Damage\n{reason}\n", self.eeparity(*shlex.split(command), status=1).stdout)

    def test_the_same_seed_gives_the_same_results_on_any_number_of_threads(self):
        self.compile(GAME / "item.c", "slow.o", "-O0")
        one, many = (self.json(*BOTH, "slow.o", "--seed", 7, "-j", jobs, "--recheck", status=1) for jobs in (1, 5))
        self.assertEqual(untimed(one), untimed(many))
        self.assertEqual([function["unit"] for function in one["functions"]], ["player.o"] * 4 + ["slow.o"] * 4)

    def test_a_replay_picks_one_of_several_like_names(self):
        for damage, slot, pattern in [("__ml__1AFi", "__amu__1AFv", "A::operator*"), ("f__1AFi", "f__1AFv", "A::f")]:
            names = [f"-DDamage={damage}", f"-DNextSlot={slot}"]
            self.compile(GAME / "player.c", "same.o", "-O2", *names)
            self.compile(GAME / "player.c", "player.o", "-O1", "-DDECOMPILED", *names)
            self.link("game.elf", "same.o", "item.o")
            functions = self.json(*BOTH, "--function", pattern, status=1)["functions"]
            self.assertEqual(len(functions), 2)
            for function in functions:
                self.assert_replays(function)

    def test_report_shows_the_run(self):
        result = self.json(*BOTH, status=1)
        self.assertEqual(json.loads(self.eeparity("report", "--format", "json", status=None).stdout), result)

    def test_another_initial_value_is_listed_apart(self):
        self.compile(GAME / "item.c", "dear.o", "-O2", "-DPOTION=51")
        result = self.json("equiv", "game.elf", "dear.o", status=1)
        self.assertEqual(set(verdicts(result).values()), {"identical"})
        self.assertEqual([row["reason"] for row in result["data_differences"]],
                         ["prices+0x4: original 50, candidate 51"])
        self.eeparity("equiv", "game.elf", "dear.o", "--function", "Parity")

    def test_included_assembly_is_never_identical(self):
        self.compile(GAME / "player.c", "marked.s", "-O2", "-S")
        with (self.dir / "marked.s").open("a") as source:
            source.write(".globl Clamp.NON_MATCHING\nClamp.NON_MATCHING = Clamp\n")
        self.compile("marked.s", "marked.o")
        result = self.json("equiv", "game.elf", "marked.o")
        self.assertEqual([row["name"] for row in result["assembly"]], ["Clamp"])
        self.assertEqual((result["counts"]["identical"], result["counts"]["assembly"]), (3, 1))
        text = self.eeparity("equiv", "game.elf", "marked.o", "--function", "Clamp", status=2).stdout
        self.assertIn("still in assembly: Clamp", text)
        self.assertIn("NOTHING CHECKED", text)

    def test_a_stripped_original_needs_symbols(self):
        names = subprocess.check_output(["mipsel-linux-gnu-nm", "game.elf"], cwd=self.dir, text=True)
        self.write("symbol_addrs.txt", "".join(f"{name} = 0x{address};\n" for address, name
                                               in re.findall(r"(?m)^(\w+) [TDB] ([^_]\w+)$", names)))
        subprocess.run(["mipsel-linux-gnu-strip", "game.elf"], cwd=self.dir, check=True)
        done = self.eeparity(*BOTH, "--allow-inconclusive", status=2)
        self.assertIn("--symbols", done.stdout + done.stderr)
        self.assert_replays(self.json(*BOTH, "--symbols", "symbol_addrs.txt", status=1)["functions"][1])

    def test_ctrl_c_ends_a_long_search_and_keeps_no_half_result(self):
        self.compile(GAME / "item.c", "slow.o", "-O0")
        command = [harness.PROGRAM, "equiv", "game.elf", "slow.o", "--function", "Parity", "--effort", "10000",
                   "--allow-inconclusive"]
        pipe = subprocess.PIPE
        with subprocess.Popen(command, cwd=self.dir, stdout=pipe, stderr=pipe, text=True) as child:
            self.addCleanup(child.kill)
            while not (self.dir / "eeparity.db").exists() and child.poll() is None:
                time.sleep(0.01)
            child.send_signal(signal.SIGINT)
            text, errors = child.communicate(timeout=60)
        self.assertEqual(child.returncode, 2)
        self.assertIn("unfinished", text)
        self.assertIn("interrupted", errors)
        self.assertEqual(self.sql("SELECT count(*) FROM equiv_rows"), [(0,)])


class SecondRun(GameTest):
    def reused(self, *options):
        return {row["name"] for row in self.json(*BOTH, *options, status=1)["functions"] if row["cached"]}

    def test_only_what_changed_is_run(self):
        first = self.json(*BOTH, status=1)
        second = self.json(*BOTH, status=1)
        self.assertEqual([{**function, "cached": False} for function in untimed(second)], untimed(first))
        self.assertIn("3 unchanged since an earlier run", self.eeparity(*BOTH, status=1).stdout)
        self.write("edited.c", (GAME / "player.c").read_text().replace("slot == 7", "slot == 6"))
        self.compile("edited.c", "player.o", "-O1", "-DDECOMPILED")
        self.assertEqual(self.reused(), {"Damage", "Clamp"})

    def test_whatever_can_change_a_verdict_counts_as_a_change(self):
        self.reused()
        for options in ["--recheck"], ["--seed", 1], ["--effort", 2], ["--fpu", "console"], ["--min-coverage", 90]:
            self.assertEqual(self.reused(*options), set(), options)
        self.assertEqual(self.reused("--assume", "Clamp: a1=0..9"), {"Damage", "NextSlot"})
        self.assertEqual(self.reused("--signature", "int Clamp(short)"), {"Damage", "NextSlot"})
        self.compile(GAME / "item.c", "item.o", "-O2", "-DPOTION=51")
        self.link("game.elf", "same.o", "item.o")
        self.assertEqual(self.reused(), set())


class Hints(GameTest):
    def test_a_file_has_assumptions_and_signatures(self):
        self.write("equiv.txt", "# slots\r\nNext*: a0=0..7\r\n\r\ns32 Discount(u8 percent); // a byte\r\n")
        self.compile(GAME / "item.c", "masked.o", "-O2", "-DMASKED")
        done = self.eeparity(*BOTH, "masked.o", "--function", "NextSlot", "--function", "Discount",
                             "--assume", "@equiv.txt", "--min-coverage", 0)
        self.assertEqual(done.stderr, "")

    def test_a_hint_without_effect_gets_a_warning(self):
        errors = self.eeparity(*BOTH, "--assume", "a0->0x400=1", "--assume", "Clump: a0=1", "--assume", "Parity: a0=1",
                               "--signature", "void Damaeg(void)", status=1).stderr
        self.assertEqual(re.findall(r'"(.*)" had no effect: (.*)', errors), [
            ("a0->0x400=1", "no function read this input"), ("Clump: a0=1", "the original has no such function"),
            ("void Damaeg(void)", "the original has no such function")])

    def test_bad_options_are_refused_before_anything_is_stored(self):
        self.write("equiv.txt", "a0=1\n\na1=9..1\n")
        self.write("long.txt", "a0=1\n" * 20001)
        for options, *causes in [
                (["--function", "Clamp", "--function", "Clump"], "--function Clump matches no function"),
                (["--unit", "enemy*"], "--unit enemy* matches no unit"),
                (["--assume", "@equiv.txt"], 'equiv.txt:3: "a1=9..1"', "empty"),
                (["--assume", "@long.txt"], "limit is 20000"),
                (["--assume", "equiv.txt"], "--assume @FILE"),
                (["--assume", "@absent.txt"], "absent.txt"),
                (["--signature", "void Damage(Player p)"], "Player is not a known type"),
                (["--min-coverage", "101"], "from 0 to 100"),
                (["--min-coverage", "0.9"], "write 90"),
                (["--effort", "0"], "--effort"),
                (["--input", "x"], "--input is for one function")]:
            self.refused([*BOTH, *options], *causes)
        self.refused(["equiv", "game.elf"], "a candidate or --project")
        self.refused(["equiv", "game.elf", "absent.o", "--function", "Clamp"], "absent.o")
        self.assertFalse((self.dir / "eeparity.db").exists())


class Projects(GameTest):
    COMMAND = ["equiv", "game.elf", "--project", "config/objdiff.json"]

    def project(self, *units, **more):
        self.write("config/objdiff.json", json.dumps({"units": units, **more}))

    def test_units_are_found_from_the_file_and_renamed(self):
        self.compile(GAME / "player.c", "named.o", "-O1", "-DDECOMPILED", "-DDamage=Hurt")
        self.project({"name": "main/player[1]", "base_path": "..\\named.o", "symbol_mappings": {"Damage": "Hurt"}},
                     {"name": "main/enemy", "target_path": "enemy.o"}, {"name": "main/boss", "base_path": None},
                     {"name": "main/item", "base_path": str(self.dir / "item.o")})
        result = self.json(*self.COMMAND, status=1)
        self.assertEqual([function["unit"] for function in result["functions"]],
                         ["main/player[1]"] * 4 + ["main/item"] * 4)
        self.assert_replays(result["functions"][1])
        self.assertIn("2 units without source", self.eeparity(*self.COMMAND, status=1).stdout)
        self.assertEqual(self.json(*self.COMMAND, "--unit", "*/item")["counts"]["identical"], 4)

    def test_a_path_under_base_dir(self):
        self.project({"path": "item.o"}, base_dir="..")
        self.assertEqual(self.json(*self.COMMAND)["counts"]["identical"], 4)

    def test_the_rest_goes_on_after_a_bad_unit(self):
        self.write("short.o", (self.dir / "player.o").read_bytes()[:100])
        self.project({"name": "absent", "base_path": "absent.o"}, {"name": "short", "base_path": "../short.o"},
                     {"name": "number", "base_path": 5}, "text",
                     {"name": "mapped", "base_path": "../item.o", "symbol_mappings": {"a": 1}},
                     {"name": "good", "base_path": "../item.o"})
        result = self.json(*self.COMMAND, status=2)
        self.assertEqual(result["counts"]["identical"], 4)
        errors = result["unit_errors"]
        self.assertEqual([row["unit"] for row in errors], ["absent", "short", "number", "unit 4", "mapped"])
        for row, cause in zip(errors, ["absent.o", "short.o", "base_path", "object", "symbol_mappings"]):
            self.assertIn(cause, row["reason"])
        self.assertIn("error: number: ", self.eeparity(*self.COMMAND, "--allow-inconclusive").stdout)

    def test_a_bad_project_file(self):
        for text, cause in [('{"units": [\n{"name"', "objdiff.json:2: this is not JSON"), ("[]", 'no list of "units"'),
                            ('{"units": 5}', 'no list of "units"'), (" " * (17 << 20), "objdiff.json"),
                            (json.dumps({"units": [{}] * 100001}), "the limit is 100000")]:
            self.write("config/objdiff.json", text)
            self.refused(self.COMMAND, cause)

    def test_a_project_without_source_checks_nothing(self):
        self.write("config/objdiff.json", '\ufeff{"units": [{"name": "a"}]}\r\n')
        self.assertIn("NOTHING CHECKED", self.eeparity(*self.COMMAND, "--allow-inconclusive", status=2).stdout)


if __name__ == "__main__":
    harness.main()
