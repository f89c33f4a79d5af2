"""Which cases a command means, and what it refuses before touching the database."""

import json
import os
import sqlite3

from harness import CommandTest, main

AREA = "area words=0,13,26 server=0"
INIT = "init type=5 weather=4"


class Selection(CommandTest):
    def cases(self, *args, **options):
        lines = self.eeparity("dump", "--side", "port", "--digest", *args, **options).stdout.splitlines()
        return [json.loads(line)["case"] for line in lines]

    def test_a_case_may_be_typed_in_many_ways(self):
        for args in [[AREA], AREA.split(), ["AREA", "Server=0", "words=Bursting Passed Over Aqua Field"],
                     ['area words="bursting  passed over aqua field"'],
                     ["--kind", "area", "bursting", "passed", "over", "aqua", "field"],
                     ["--kind=area", "words=Bursting Passed Over Aqua Field"],
                     ["--kind=area", 'words="Bursting Passed Over Aqua Field"']]:
            with self.subTest(args):
                self.assertEqual(self.cases(*args), [AREA])

    def test_an_address_may_be_written_as_pairs(self):
        self.assertEqual(self.cases("server=theta", "words=0,13,26"), self.cases("Θ 0,13,26"))
        self.refused(["dump", "words=0,13,26", "crisis=1"], "the kind of case is missing")

    def test_a_saved_list_gives_the_cases_of_a_clean_one(self):
        clean = self.cases("--cases", "-", input=f"{AREA}\n{INIT}\nBursting Passed Over Aqua Field\n")
        self.write("saved.csv", f'\ufeffMy favourites;;\r\nFirst;Second;Third\r\n"{AREA}";;\r\n;;\r\n'
                                f"{INIT.upper()} # snow\r\nbursting;PASSED OVER;Aqua Field\r\n")
        self.assertEqual(self.cases("--cases", "saved.csv"), clean)

    def test_a_run_is_a_set_but_a_dump_is_a_list(self):
        self.assertEqual(self.json("check", AREA, "area words=0,13,26")["cases"], 1)
        self.assertEqual(self.cases(AREA, "area words=0,13,26"), [AREA, AREA])

    def test_random_picks_depend_on_the_seed_alone(self):
        picks = self.cases("--kind", "area", "--random", 200, "--seed", 5)
        self.assertEqual(len(set(picks)), 200)
        self.assertEqual({case[-1] for case in picks}, set("01234"))
        self.assertEqual(self.cases("--kind", "area", "--random", 20, "--seed", 5, "-j1"), picks[:20])
        self.assertNotEqual(self.cases("--kind", "area", "--random", 20, "--seed", 6), picks[:20])
        self.assertEqual({case[-1] for case in self.cases("--kind=area", "--random=20", "--server=sigma")}, {"3"})

    def test_shards_share_out_every_case_once(self):
        chosen = ["--kind", "area,init", "--story", "--random", 50]
        parts = [case for i in (1, 2, 3) for case in self.cases(*chosen, "--shard", f"{i}/3")]
        self.assertEqual(sorted(parts), sorted(self.cases(*chosen)))

    def test_bad_input_is_named_and_writes_nothing(self):
        self.write("list.txt", f"{AREA}\n\ninit type=11 weather=0\n")
        self.write("wide.txt", f"{AREA}\n".encode("utf-16"))
        self.write("empty.txt", "# nothing\n")
        self.write("long.txt", "x" * 100000)
        for args, *causes in [
            (["--cases", "list.txt"], "list.txt:3", "type=11"),
            (["--cases", "wide.txt"], "wide.txt:1", "UTF-8"),
            (["--cases", "empty.txt"], "nothing to check"),
            (["--cases", "long.txt"], "long.txt:1", "limit"),
            (["--cases", "absent.txt"], "absent.txt"),
            (["--cases", "/dev/zero"], "limit"),
            (["feild seed=1"], "feild", "field"),
            ([AREA, "--kind", "field"], "nothing to check"),
            (["--kind", "cave"], "cave", "dungeon"),
            (["--shard", "0/2"], "--shard"),
            (["--shard", "3/2"], "--shard"),
            (["--random", "99999999999"], "5253000"),
            (["--all", "--random", "1"], "--all"),
            (["--story", "--seed", "1"], "--seed"),
            (["-j", "0"], "--jobs"),
            (["--time-limit", "soon"], "soon"),
            (["--fpu", "exact"], "exact", "manual"),
            (["--stub", "nowhere"], "nowhere"),
            (["--no-stub", "fieldrand__FUi"], "does not stub"),
            (["--target", "zelda"], "zelda", "hack"),
            (["--tables", "empty.txt"], "--tables", "hack"),
            (["--target", "psz", "--disc", "empty.txt"], "--disc", "no original"),
            (["--target", "psz", "--stub", "rand"], "--stub", "no original"),
            (["--frobnicate"], "--frobnicate"),
            (["--db"], "needs a value"),
        ]:
            with self.subTest(args):
                self.assertEqual(len(self.refused(["check", *args], *causes).splitlines()), 1)
                self.assertFalse((self.dir / "eeparity.db").exists())

    def test_a_disc_from_the_environment_is_named_or_left_out(self):
        variables = {**os.environ, "EEPARITY_DISC": str(self.write("other.iso", "no disc"))}
        self.refused(["check"], "other.iso", "EEPARITY_DISC", env=variables)
        self.eeparity("check", "--target", "psz", "--random", 1, env=variables)
        self.assertEqual(self.sql("SELECT sides FROM runs"), [(" --target psz",)])

    def test_a_file_that_is_not_our_database_is_left_alone(self):
        self.write("notes.db", "my notes\n" * 100)
        self.sql("CREATE TABLE mine (x)", db="other.db")
        self.eeparity("check", INIT, "--db", "newer.db")
        self.sql("PRAGMA user_version = 99", db="newer.db")
        for name, cause in [("notes.db", "not a database"), ("other.db", "other program"), ("newer.db", "newer")]:
            before = (self.dir / name).read_bytes()
            self.refused(["check", INIT, "--db", name], name, cause)
            self.assertEqual((self.dir / name).read_bytes(), before)

    def test_any_name_of_a_database_is_a_file_name(self):
        for name in [":memory:", "file:x?mode=memory", "it's; --.db"]:
            self.eeparity("check", INIT, "--db", name)
            connection = sqlite3.connect(self.dir / name)
            self.assertEqual(connection.execute("SELECT matched FROM runs").fetchall(), [(1,)])
            connection.close()

    def test_every_command_has_help_with_examples(self):
        overview = self.eeparity("--help").stdout
        names = [line.split()[0] for line in overview.split("commands:\n")[1].split("\n\n")[0].splitlines()]
        self.assertLessEqual({"check", "dump", "bisect", "align", "runs", "report", "merge", "render", "doctor",
                              "tables", "call", "exec", "disasm"}, set(names))
        for name in names:
            self.assertIn(f"eeparity {name}", self.eeparity(name, "--help").stdout.split("examples:")[1])


main()
