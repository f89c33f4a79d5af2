"""The code that the manual shows is real."""

import re
import shlex
import subprocess
import unittest

import harness
from harness import BUILD, SOURCE


def c_blocks(page):
    return re.findall(r"```c\n(.*?)```", (SOURCE / "docs" / page).read_text(), re.DOTALL)


class Docs(harness.CommandTest):
    def compile(self, page):
        (self.dir / "include").symlink_to(SOURCE / "include")
        (self.dir / "examples").symlink_to(SOURCE / "examples")
        (command,) = re.findall(r"^    (cc .*)", (SOURCE / "docs" / page).read_text(), re.MULTILINE)
        subprocess.run(shlex.split(command), cwd=self.dir, check=True)

    def test_the_small_port_library(self):
        self.write("my_port.c", *c_blocks("ports.md"))
        self.compile("ports.md")
        self.eeparity("check", "--port", "my_port.so", "types field_type=0 event=0")
        self.eeparity("check", "--port", "my_port.so", "types field_type=2 event=0", status=1)

    @unittest.skipUnless((BUILD / "examples" / "loot.elf").exists(), "there is no cross compiler")
    def test_a_target_needs_only_the_public_headers(self):
        self.compile("targets.md")
        self.eeparity("check", "--target", "loot.so", "--disc", BUILD / "examples" / "loot.elf", "--story")

    @unittest.skipUnless((BUILD / "examples" / "loot.elf").exists(), "there is no cross compiler")
    def test_the_guide_to_equiv_has_a_project_to_try(self):
        subprocess.run([SOURCE / "examples" / "equiv" / "make.sh"], cwd=self.dir, check=True)
        page = (SOURCE / "docs" / "equiv.md").read_text().replace("\\\n", "")
        commands = re.findall(r"^    \$ eeparity (.*)", page, re.MULTILINE)
        self.assertEqual(len(commands), 3)
        for command in commands:
            counts, verdict = self.eeparity(*shlex.split(command), status=None).stdout.splitlines()[-2:]
            self.assertIn(f"    {counts}\n    {verdict}\n", page)

    def test_the_walk_through_quotes_the_example(self):
        self.assertGreater(len(c_blocks("targets.md")), 5)
        for block in c_blocks("targets.md"):
            self.assertIn(block, (SOURCE / "examples" / "target" / "loot.c").read_text())


if __name__ == "__main__":
    harness.main()
