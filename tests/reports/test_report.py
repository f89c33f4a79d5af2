"""`runs` and `report`, in every format."""

import base64
import html.parser
import os
import shlex
import subprocess
import time
import xml.etree.ElementTree as ET

import harness
from toy import PORT, TARGET, TYPE_7, ToyTest, sums

FORMATS = ["text", "json", "junit", "html"]
HANG = "sum n=999 type=0"
EVERY_VERDICT = TYPE_7 + "\nif type == 3: reply['outcome'] = 'unsupported'"
COINS = [f"coin n={n}" for n in range(400)]


class Page(html.parser.HTMLParser):
    def __init__(self, source):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(source)

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.text += data


class ReportTest(ToyTest):
    def report(self, form, *options):
        """Decodes strictly, so that a byte of invalid UTF-8 fails the test."""
        self.eeparity("report", "--format", form, "-o", "out", *options)
        return (self.dir / "out").read_bytes().decode()

    def junit(self, *options):
        return ET.fromstring(self.report("junit", *options))


class Groups(ReportTest):
    def test_a_group_has_its_count_inputs_simplest_case_and_command(self):
        checked = self.check(sums(100), bug=TYPE_7).stdout
        [group] = self.json("report")["groups"]
        self.assertEqual((group["verdict"], group["kind"], group["cause"], group["cases"]),
                         ("mismatched", "sum", "total", 10))
        self.assertEqual(group["in_common"], "only sum type 7 (10 of 10 such cases)")
        self.assertEqual(group["simplest"], "sum n=17 type=7")
        self.assertEqual(shlex.split(group["bisect"]),
                         ["eeparity", "bisect", "sum n=17 type=7", "--target", str(TARGET), "--port-cmd", PORT])
        first = group["failures"][0]
        self.assertEqual((first["case"], first["differences"][0]["original"], first["differences"][0]["port"]),
                         ("sum n=7 type=7", "14", "15"))
        for text in checked, self.report("text"), Page(self.report("html")).text:
            for key in "in_common", "simplest", "summary", "bisect":
                self.assertIn(group[key], text)

    def test_inputs_are_claimed_only_when_they_tell_something(self):
        for rule, cases, failing, claim in [
            ("two values", sums(100), "type in (2, 7)", "only sum type 2 or 7 (20 of 20 such cases)"),
            ("some of one value", sums(200), "n % 20 == 7", "only sum type 7 (10 of 20 such cases)"),
            ("all but one value", sums(100), "type != 4", "never sum type 4 (90 of 90 other cases)"),
            ("one case has some value by chance", sums(100), "n == 7", None),
            ("so may two", sums(100), "n in (7, 17)", None),
            ("the run had no other value", sums(300)[7::10], "n < 200", None),
            ("every case fails", sums(100), "True", None),
        ]:
            with self.subTest(rule):
                self.check(cases, bug=f"if {failing}: fields['total'] += 1")
                self.assertEqual(self.json("report")["groups"][0]["in_common"], claim)

    def test_hangs_of_the_original_and_skips_are_listed_apart(self):
        self.check(sums(30) + [HANG], bug=EVERY_VERDICT)
        groups = self.json("report")["groups"]
        self.assertEqual([(g["verdict"], g["cases"], bool(g["bisect"])) for g in groups],
                         [("mismatched", 3, True), ("error", 1, False), ("skipped", 3, False)])
        mismatches, rest = self.report("text").split("The original gave no result")
        self.assertNotIn(HANG, mismatches)
        self.assertIn(HANG, rest.split("Skipped")[0])

    def test_check_shows_the_largest_groups_and_report_all(self):
        self.check(sums(25), bug="fields['total'] += 1")
        self.sql("UPDATE groups SET cases = 1")
        for number in range(24):
            self.sql(f"INSERT INTO groups SELECT NULL, run, verdict, kind, 'cause {number}', 1, simplest, 0, '' "
                     "FROM groups WHERE id = 1")
        checked = self.check(sums(25), "--resume", bug="fields['total'] += 1").stdout
        self.assertIn("and 5 more in smaller groups", checked)
        self.assertEqual(self.report("text").count("simplest:"), 25)

    def test_list_has_every_case_in_order(self):
        cases = sums(10) + [HANG]
        self.check(cases, bug=EVERY_VERDICT)
        verdicts = ["matched"] * 10 + ["error"]
        verdicts[3], verdicts[7] = "skipped", "mismatched"
        self.assertEqual(self.json("report", "--list")["list"],
                         [{"case": c, "verdict": v} for c, v in zip(cases, verdicts)])
        lines = self.report("text", "--list").splitlines()[:11]
        self.assertEqual([line.split(None, 1) for line in lines], [list(pair) for pair in zip(verdicts, cases)])


class EveryFormat(ReportTest):
    def test_what_limits_a_verdict_is_shown(self):
        for rule, cases, options, bug, parts in [
            ("disc and floats", sums(3), ["--fpu", "ieee"], "", ["reports_toy.elf", "ieee"]),
            ("excused fields", sums(10), ["--ignore", "total"], TYPE_7, ["--ignore total"]),
            ("a missed rate", COINS, [], "fields['side'] = 1", ["heads", "missed"]),
            ("an unfinished run", sums(900), ["--max-mismatches", "1"], TYPE_7, ["unfinished"]),
        ]:
            self.check(cases, *options, bug=bug)
            for form in FORMATS:
                with self.subTest(rule, form=form):
                    text = self.report(form).lower()
                    for part in parts:
                        self.assertIn(part, text)
        self.assertFalse(self.json("report")["complete"])

    def test_a_ports_text_stays_text(self):
        markup = "</pre>]]><script>alert(1)</script><img src=x onerror=\"y\">&amp;%s%d"
        noise = markup.encode() + b"\x1b[2J\x01\xff\xef\xbf\xbf\xc3\xa9"
        shown = markup + r"\x1b[2J\x01\xff\xef\xbf\xbf" + "\u00e9"
        self.check(sums(2), "--port-id", markup, port=f"{PORT} {shlex.quote(markup)}",
                   bug=f"os.write(2, {noise!r}); reply.update(outcome='fault', message={markup!r})")
        page = Page(self.report("html"))
        self.assertIn(shown, page.text)
        self.assertNotIn("script", [tag for tag, _ in page.tags])
        self.assertFalse([attrs for _, attrs in page.tags if "onerror" in attrs])
        failure = self.junit().find("*/testcase/failure")
        self.assertIn(shown, failure.text)
        self.assertEqual(self.junit().find("*/*/property[@name='port_id']").get("value"), markup)
        self.assertIn(shown, self.json("report")["groups"][0]["failures"][0]["port_errors"])
        self.assertIn(shown, self.report("text"))

    def test_the_page_holds_its_pictures_and_loads_nothing(self):
        self.check(sums(100), bug=TYPE_7)
        page = Page(self.report("html"))
        links = [value for _, attrs in page.tags for key, value in attrs.items() if key in ("src", "href")]
        self.assertEqual([base64.b64decode(link.removeprefix("data:image/png;base64,")) for link in links],
                         [picture for picture, in self.sql("SELECT picture FROM samples ORDER BY failure")])
        self.assertEqual(len(links), 3)

    def test_a_running_sweep_is_reported_as_far_as_it_has_come(self):
        bug = TYPE_7 + "\nwhile n == 100 and not os.path.exists('go'): time.sleep(0.02)"
        command = [harness.PROGRAM, "check", "--target", TARGET, "--cases", "cases.txt", "--port-cmd", PORT, "-j1"]
        with subprocess.Popen(command, cwd=self.dir, env=self.prepare(sums(500), bug),
                              stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL):
            try:
                for _ in range(600):
                    if '"cases":100,' in self.eeparity("runs", "--json", status=None).stdout:
                        break
                    time.sleep(0.05)
                during = self.json("report", "--list")
            finally:
                self.write("go", "")
        self.assertEqual((during["complete"], during["groups"][0]["cases"], len(during["list"])), (False, 10, 100))
        self.assertEqual(self.json("report")["mismatched"], 50)


class JUnit(ReportTest):
    @staticmethod
    def stated(element):
        return [int(element.get(key)) for key in ("tests", "failures", "errors", "skipped")]

    @staticmethod
    def counted(element):
        return [len(list(element.iter(tag))) for tag in ("testcase", "failure", "error", "skipped")]

    def test_counts_are_exact_beyond_the_kept_details(self):
        self.check(sums(2500), bug=EVERY_VERDICT)
        root = self.junit()
        for counts in self.stated(root), self.stated(root[0]), self.counted(root):
            self.assertEqual(counts, [2500, 250, 1, 250])

    def test_only_a_finished_run_that_checked_something_is_green(self):
        for rule, cases, bug, counts in [
            ("all match", sums(5), "", [5, 0, 0, 0]),
            ("all skipped", sums(5), "reply['outcome'] = 'unsupported'", [6, 0, 1, 5]),
            ("a rate is met", COINS, "", [400, 0, 0, 0]),
            ("a rate is missed", COINS, "fields['side'] = 1", [401, 1, 0, 0]),
        ]:
            with self.subTest(rule):
                self.check(cases, bug=bug)
                root = self.junit()
                self.assertEqual((self.stated(root), self.counted(root)), (counts, counts))
        self.sql("UPDATE runs SET items = 6 WHERE id = 1")
        self.assertEqual(self.counted(self.junit("1")), [6, 0, 1, 0])

    def test_in_a_large_run_a_test_is_a_group(self):
        self.check(sums(100001), port=None)
        root = self.junit()
        self.assertEqual((self.stated(root), self.counted(root)), ([100001, 0, 1, 0], [2, 0, 1, 0]))


class Since(ReportTest):
    def changes(self, *options):
        since = self.json("report", *options)["since"]
        return {key: [(c["case"], c["before"], c["after"]) for c in since[key]]
                for key in ("new", "fixed", "unchanged", "not_rerun")}

    def test_each_case_is_new_fixed_unchanged_or_not_run_again(self):
        cases = sums(8)
        self.check(cases[:7] + [HANG], bug="if n in (1, 2, 3, 4): fields['total'] += 1")
        self.check(cases[:4] + cases[5:] + [HANG],
                   bug="if n in (2, 5, 7): fields['echo'] += 1\nif n == 3: reply['outcome'] = 'unsupported'")
        self.assertEqual(self.changes("--since", 1), {
            "new": [(cases[5], "matched", "mismatched"), (cases[7], "not run", "mismatched")],
            "fixed": [(cases[1], "mismatched", "matched")],
            "unchanged": [(cases[2], "mismatched", "mismatched"), (HANG, "error", "error")],
            "not_rerun": [(cases[3], "mismatched", "skipped"), (cases[4], "mismatched", "not run")],
        })
        for form in "text", "html", "junit":
            self.assertIn("2 new, 1 fixed, 2 unchanged, 2 not re-run", self.report(form, "--since", 1))

    def test_it_is_exact_beyond_the_kept_details_and_names_an_excuse(self):
        self.check(sums(300), bug="fields['total'] += 1")
        self.check(sums(300), "--ignore", "total", bug="fields['total'] += 1")
        self.assertEqual(len(self.changes("--since", 1)["fixed"]), 300)
        self.assertEqual(len(self.changes(1, "--since", 2)["new"]), 300)
        text = self.report("text", "--since", 1)
        self.assertRegex(text, "adjustments: was .*; now --ignore total")
        self.assertIn("and 200 more", text)

    def test_a_breach_is_fixed_when_the_invariant_holds(self):
        self.check(COINS[:2], bug="if n: fields['side'] = 2")
        self.check(COINS[:2])
        self.assertEqual(self.changes("--since", 1)["fixed"], [("coin n=1", "mismatched", "held")])


class Coverage(ReportTest):
    def functions(self):
        keys = "instructions_run", "instructions", "branch_directions_taken", "branch_directions"
        return {f["name"]: [f[key] for key in keys] for f in self.json("report")["coverage"]["functions"]}

    def test_counts_are_those_of_the_listing(self):
        plain, rare = "sum n=1 type=0", "sum n=1 type=9"
        unreached, reached = [0, 2, 0, 0], [2, 2, 0, 0]
        for rule, cases, options, want in [
            ("one path", [plain], [], {"sum": [14, 20, 2, 4], "rare": unreached, "tail": unreached}),
            ("two", [plain, rare], [], {"sum": [18, 20, 3, 4], "rare": reached, "tail": reached}),
            ("all", [plain, rare, HANG], [], {"sum": [20, 20, 4, 4], "rare": reached, "tail": reached}),
            ("the user's stubs count", [plain], ["--stub", "rare", "--no-stub", "stubbed"],
             {"sum": [14, 20, 2, 4], "stubbed": unreached, "behind_the_stub": unreached}),
        ]:
            with self.subTest(rule):
                self.check(cases, "--coverage", *options, port=None)
                self.assertEqual(self.functions(), want)

    def test_every_verdict_has_the_share_of_branches_but_no_code(self):
        line = "branches:    50.0% reached (2 of the original's 4 directions)"
        self.assertIn(line, self.check(["sum n=1 type=0"], port=None).stdout)
        self.assertIn(line, self.report("text"))
        report = self.json("report")
        self.assertEqual([report[key] for key in ("branch_directions_taken", "branch_directions", "coverage")],
                         [2, 4, None])
        self.assertEqual(self.sql("SELECT max(listing_size) FROM coverage"), [(0,)])

    def test_what_never_ran_is_disassembled(self):
        checked = self.check(["sum n=1 type=0"], "--coverage", port=None).stdout
        self.assertIn("58.3% of 24 instructions and 50.0% of 4 branch directions, in 3 functions", checked)
        gaps = self.json("report")["coverage"]["functions"][0]["gaps"]
        self.assertEqual([(int(g["address"], 16) - 0x100000, g["lack"], g["instruction"].split()[0]) for g in gaps],
                         [(4, "never taken", "beq"), (24, "always taken", "bne"), (32, "never ran", "jal"),
                          (36, "never ran", "nop"), (40, "never ran", "jal"), (44, "never ran", "nop"),
                          (76, "never ran", "b"), (80, "never ran", "nop")])
        for text in self.report("text", "--coverage"), Page(self.report("html")).text:
            self.assertRegex(text, r"00100020 +never ran +jal .*<rare>")

    def test_a_resumed_run_keeps_what_it_had(self):
        cases = ["sum n=1 type=9"] + [f"sum n={n} type=0" for n in range(900)]
        self.check(cases, "--coverage", "--max-mismatches", "1", bug="if type == 9: fields['total'] += 1")
        self.assertFalse(self.json("report")["complete"])
        self.check(cases, "--coverage", "--resume")
        self.assertEqual(self.functions()["sum"], [18, 20, 3, 4])
        self.assertNotIn("ran with --coverage", self.report("text"))

    def test_coverage_of_only_some_cases_says_so(self):
        self.check(sums(30), "--max-mismatches", "1", bug=TYPE_7)
        self.check(sums(30), "--coverage", "--resume")
        self.assertEqual(self.json("report")["coverage"]["cases"], 22)
        self.assertTrue(self.json("report")["coverage"]["functions"][0]["gaps"])
        for form in "text", "html", "junit":
            self.assertIn("only 22 of the 30 cases ran with --coverage", self.report(form))


class Commands(ReportTest):
    def test_runs_lists_each_with_its_verdict(self):
        self.check(sums(10))
        self.check(sums(20), "--fpu", "ieee", bug=TYPE_7)
        runs = self.json("runs")
        self.assertEqual([(r["run"], r["verdict"], r["cases"], r["mismatched"]) for r in runs],
                         [(1, "match", 10, 0), (2, "mismatch", 20, 2)])
        self.assertRegex(self.eeparity("runs").stdout, r"\n +2 +\S+ +mismatch +20 +2 .*\n.*floats: ieee")
        self.assertEqual([self.json("report", *run)["run"] for run in ([], [1])], [2, 1])

    def test_a_files_ending_chooses_the_format(self):
        self.check(sums(1))
        for name, start in ("r.HTML", "<!DOCTYPE"), ("r.xml", "<?xml"), ("r.json", "{"), ("r", "disc:"):
            self.eeparity("report", "-o", name)
            self.assertTrue((self.dir / name).read_text().startswith(start), name)

    def test_a_database_may_have_any_name_and_a_folder_that_is_read_only(self):
        db = "kept/a?mode=ro#%41 \u00e9.db"
        (self.dir / "kept").mkdir()
        self.check(sums(10), "--db", db, bug=TYPE_7)
        (self.dir / db).chmod(0o444)
        (self.dir / "kept").chmod(0o555)
        as_a_user = ["setpriv", "--bounding-set", "-dac_override"] if os.geteuid() == 0 else []
        for command in ["report", "--db", db], ["merge", db]:
            done = subprocess.run([*as_a_user, harness.PROGRAM, *command], cwd=self.dir, capture_output=True,
                                  text=True)
            self.assertIn("MISMATCH in 1 of 10 cases", done.stdout, done.stderr)

    def test_refusals_name_their_cause_and_spoil_no_file(self):
        for command in "runs", "report":
            self.refused([command], "eeparity.db", "No such file")
        self.check(sums(1))
        kept = self.write("kept.html", "as it was")
        for args, cause in [
            (["7", "-o", kept], "no run 7"),
            (["--since", "7"], "no run 7"),
            (["latest"], '"latest" is not a run'),
            (["1", "1"], "one run"),
            (["--format", "pdf"], "text, json, junit or html"),
            (["--json", "--format", "html"], "different things"),
            (["-o", "./eeparity.db"], "is the database"),
            (["-o", "no/folder"], "No such file"),
            (["-o", "/dev/full"], "No space"),
            (["--db", kept], "not a database"),
        ]:
            self.refused(["report", *args], cause)
        self.assertEqual(kept.read_text(), "as it was")
        self.assertEqual(self.json("report")["cases"], 1)


if __name__ == "__main__":
    harness.main()
