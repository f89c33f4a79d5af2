"""The check can fail, and each pair of outcomes gets its verdict."""

import shlex
import subprocess

from harness import PROGRAM, CommandTest, main

AREA = "area words=0,13,26 server=0"
FIELD = "field words=0,13,26 server=0"
DUNGEON = "dungeon seed=12345 type=0 levels=2 rooms=7 server=0 volume=1"
ONE_OF_EACH = [AREA, FIELD, DUNGEON, "story event=14 index=0", "types field_type=4 event=0", "init type=5 weather=4"]
# With no RNG, the hills are all tried in one place for ever.
HANG = ["--stub", "field:fieldrand__FUi"]
# This function traps if it is entered.
FAULT = ["--no-stub", "field:GetCCSAdrs__8ccStreamFPCc"]


def counts(verdict):
    return [verdict[key] for key in ("matched", "mismatched", "errors", "skipped")]


class Verdicts(CommandTest):
    def differences(self, run):
        return self.sql("SELECT case_text, field, first_index, original, port, differing FROM mismatches "
                        "WHERE run = ? AND field NOT LIKE 'invariant %'", run)

    def corrupt(self, chosen):
        """Checks in one run that each case, given with its field's name and value, is caught with that field wrong."""
        statement, want = "", []
        for case, name, value in chosen:
            values = value if isinstance(value, list) else [value]
            last = len(values) - 1
            wrong = values[last] + "x" if isinstance(values[last], str) else values[last] ^ 1
            place = f"fields[{name!r}]" + (f"[{last}]" if values is value else "")
            statement += f"if request['case'] == {case!r}: {place} = {wrong!r}\n"
            want.append((case, name, last, values[last], wrong))
        said = self.eeparity("check", *(row[0] for row in want), *self.replay(statement), "-j1", status=1).stdout
        [(run,)] = self.sql("SELECT max(id) FROM runs")
        stored = self.differences(run)
        self.assertCountEqual([(*row[:3], row[5]) for row in stored], [(*row[:3], 1) for row in want])
        for (_, name, _, right, wrong), (*_, original, port, _) in zip(sorted(want), sorted(stored)):
            self.assertRegex(said, rf"\n +{name}(\[\d+\])*: original ")
            read = str if isinstance(wrong, str) else lambda text: int(text, 0)
            self.assertEqual((read(original), read(port)), (right, wrong))

    def test_every_field_of_every_kind_is_reported_and_stored_when_corrupted(self):
        for case in ONE_OF_EACH:
            kind = case.split()[0]
            others = ["--kind", kind, "--random", 8] if case in (AREA, FIELD, DUNGEON) else []
            lines = self.record(case, *others)
            names = list(next(line for line in lines if line["case"] == case)["fields"])
            while names:
                chosen = []
                for line in lines:
                    fields = line["fields"]
                    for name in [name for name in names if fields.get(name, []) != []][:1]:
                        names.remove(name)
                        chosen.append((line["case"], name, fields[name]))
                self.assertTrue(chosen, names)
                with self.subTest(kind, fields=[row[1] for row in chosen]):
                    self.corrupt(chosen)

    def test_lengths_absences_and_outcomes_count(self):
        self.record(AREA)
        for statement, field in [("fields['dungeon_seeds'].append(0)", "dungeon_seeds"),
                                 ("fields['dungeon_seeds'].pop()", "dungeon_seeds"),
                                 ("del fields['weather']", "weather"),
                                 ("reply['outcome'] = 'hang'", "outcome"),
                                 ("reply['outcome'] = 'fault'", "outcome")]:
            with self.subTest(statement):
                run = self.json("check", AREA, *self.replay(statement), status=1)["run"]
                self.assertEqual([row[1] for row in self.differences(run)], [field])

    def test_two_failures_never_make_a_match(self):
        self.record(FIELD)
        for stubs, outcome in [(HANG, "hang"), (FAULT, "fault")]:
            with self.subTest(outcome):
                verdict = self.json("check", FIELD, *stubs, *self.replay(f"reply['outcome'] = '{outcome}'"), status=2)
                self.assertEqual(counts(verdict), [0, 0, 1, 0])
                [(cause, message)] = self.sql("SELECT cause, message FROM groups g JOIN failures ON group_id = g.id "
                                              "WHERE run = ? AND verdict = 'error'", verdict["run"])
                self.assertIn(f"the original {outcome}s", cause)
                self.assertIn("WORLD::", message)

    def test_exit_status_follows_the_worst_verdict(self):
        self.record(AREA)
        wrong = self.replay("fields and fields.update(code=0)")
        for cases, options, want, status, for_git in [
            ([AREA, DUNGEON], self.replay(), [1, 0, 0, 1], 0, 0),
            ([DUNGEON], self.replay(), [0, 0, 0, 1], 2, 125),
            ([AREA, FIELD], FAULT, [1, 0, 1, 0], 2, 125),
            ([AREA, FIELD], [*FAULT, *wrong], [0, 1, 1, 0], 1, 1),
        ]:
            with self.subTest(want):
                self.assertEqual(counts(self.json("check", *cases, *options, status=status)), want)
                self.eeparity("check", *cases, *options, "--git-bisect", status=for_git)
        self.eeparity("check", AREA, "--port", "never-built.so", "--git-bisect", status=125)

    def test_every_verdict_names_the_disc_and_the_float_model(self):
        last_line = self.eeparity("check", AREA, "--fpu", "console").stdout.splitlines()[-1]
        self.assertRegex(last_line, "^MATCH.*not the game.*console")
        verdict = self.json("check", AREA)
        self.assertIn("not the game", verdict["disc"])
        self.assertEqual((verdict["fpu"], verdict["is_game"]), ("manual", False))
        self.assertEqual(self.sql("SELECT length(disc_hash), port, fpu, 'eeparity ' || version || char(10) "
                                  "FROM runs WHERE id = 2"),
                         [(64, "built-in", "manual", self.eeparity("--version").stdout)])
        self.refused(["check", AREA, "--require-game"], "not the game")

    def test_excusing_fields_is_said_and_cannot_excuse_everything(self):
        self.record(AREA)
        port = self.replay("del fields['rng.seed']")
        self.assertIn("fields ignored", self.eeparity("check", AREA, *port, "--ignore", "rng").stdout.splitlines()[-1])
        self.assertEqual(counts(self.json("check", AREA, "--only", "heights", status=2)), [0, 0, 0, 1])
        self.refused(["check", AREA, "--only", "hieghts"], "hieghts")

    def test_with_reaches_the_port_in_either_form_of_a_case(self):
        raw_field = "field seed=1420855 type=10 weather=0 ground=1 object=1 event=14"
        for case, setting, same_as in [
            (FIELD, "event=15", raw_field.replace("event=14", "event=15")),
            (FIELD, "server=1", "field words=0,13,26 server=1"),
            (raw_field, "server=1", raw_field),
            (DUNGEON, "volume=2", DUNGEON.replace("volume=1", "volume=2")),
        ]:
            with self.subTest(case, setting=setting):
                [altered], [plain] = self.record(case, "--with", setting), self.record(same_as)
                self.assertEqual(altered["case"], case)
                self.assertTrue(altered["fields"] == plain["fields"])

    def test_a_setting_that_no_case_could_take_is_refused_before_the_run(self):
        for setting, cause in [("volume=9", "expected 1 to 4"), ("protect=1", "no kind of case has such a key")]:
            self.refused(["check", "--random", 1, "--with", setting], cause)
        self.assertEqual(list(self.dir.glob("*.db")), [])

    def test_a_long_text_is_stored_as_valid_utf8(self):
        self.record(FIELD)
        self.eeparity("check", FIELD, *self.replay("fields['covers.mesh'][0] = chr(233) * 99"), status=1)
        self.assertEqual(self.differences(1)[0][4], chr(233) * 47)

    def test_an_empty_value_is_refused_unless_it_is_a_list(self):
        for option in ("--disc", "--db", "--port-cmd", "--expect"):
            self.refused(["check", AREA, option, ""], f"{option} needs a value")
        self.assertEqual(counts(self.json("check", AREA, "--ignore", "")), [1, 0, 0, 0])

    def test_the_printed_bisect_command_runs_as_it_stands(self):
        self.record(AREA)
        said = self.eeparity("check", AREA, *self.replay("fields['code'] += len('$(x)')"), status=1).stdout
        command = next(line for line in said.splitlines() if "eeparity bisect" in line).strip()
        done = subprocess.run(command.replace("eeparity", shlex.quote(str(PROGRAM)), 1), shell=True, cwd=self.dir,
                              capture_output=True, text=True)
        self.assertEqual(done.returncode, 1, done.stderr)
        self.assertIn("13030", done.stdout)

    def test_host_libc_gives_the_same_results_with_fewer_instructions(self):
        own, host = (self.json("check", *ONE_OF_EACH, *option) for option in ([], ["--host-libc"]))
        self.assertEqual(host["matched"], len(ONE_OF_EACH))
        self.assertLess(host["instructions"], own["instructions"])


main()
