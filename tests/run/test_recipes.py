"""The commands that the README and the docs tell people to run."""

import os
import re
import shutil
import subprocess
import unittest

from harness import BUILD, SOURCE, CommandTest, main

AREA = "area words=0,13,26 server=0"


def blocks(text, language):
    return re.findall(rf"```{language}\n(.*?)```", text, re.S)


class Recipes(CommandTest):
    def shell(self, command):
        return subprocess.run(command, shell=True, cwd=self.dir, capture_output=True, text=True,
                              env={**os.environ, "PATH": f"{BUILD}:{os.environ['PATH']}"})

    def test_the_tour_of_the_readme(self):
        (self.dir / "build").symlink_to(BUILD)
        (self.dir / "examples").symlink_to(SOURCE / "examples")
        tour = (SOURCE / "README.md").read_text().split("**No real disc has been run here.**")[1]
        commands = "".join(blocks(tour, "sh")).replace("\\\n", "").splitlines()
        self.assertEqual([self.shell(command).returncode for command in commands], [0, 1, 1, 0, 0, 0])
        self.assertIn("eeparity bisect", (self.dir / "report.html").read_text())

    def test_every_link_between_pages_leads_somewhere(self):
        for page in [SOURCE / "README.md", *SOURCE.glob("docs/*.md")]:
            for link in re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text()):
                self.assertTrue((page.parent / link).exists(), f"{page.name}: {link}")

    @unittest.skipUnless(shutil.which("sqlite3"), "no sqlite3 shell")
    def test_the_queries_of_the_database_page(self):
        self.record(AREA)
        self.eeparity("check", AREA, *self.replay("fields['rooms'] = 3"), status=1)
        self.write("queries.sql", blocks((SOURCE / "docs/database.md").read_text(), "sql")[0])
        self.assertEqual(self.shell("sqlite3 eeparity.db < queries.sql").stdout.splitlines(),
                         ["rooms|1", f"{AREA}|rooms|0|9|3|1", f"mismatched|area|rooms|1|{AREA}", f"x {AREA}", ""])

    @unittest.skipUnless(shutil.which("parallel"), "no GNU parallel")
    def test_shards_under_gnu_parallel_add_up_to_the_whole(self):
        chosen = "--kind area --random 90"
        wrong = sum(line["fields"]["ground"] == 1 for line in self.record(*chosen.split()))
        self.write("port", self.replay("fields['code'] += fields['ground'] == 1")[1])
        for _ in range(2):
            done = self.shell(f"{SOURCE}/examples/sweeps/parallel.sh 3 {chosen} --port-cmd 'sh port'")
            self.assertEqual(done.returncode, 1, done.stderr)
            self.assertEqual(self.sql("SELECT cases, mismatched FROM runs", db="sweep.db"), [(90, wrong)])

    def test_git_bisect_finds_the_commit_that_broke_a_port(self):
        self.record(AREA)
        self.shell("git init -q . && git config user.name test && git config user.email test@example.com")
        for number, statement in enumerate(["", "", "reply['outcome'] = 'unsupported'", "", "fields['code'] = 0",
                                            "fields['code'] = 1"]):
            self.write("port", f"{self.replay(statement)[1]} # {number}")
            self.shell(f"git add port && git commit -qm step{number}")
        said = self.shell(f"git bisect start HEAD HEAD~5 && "
                          f"git bisect run eeparity check '{AREA}' --git-bisect --port-cmd 'sh port'").stdout
        self.assertRegex(said, r"(?s)is the first bad commit.*step4")


main()
