"""Runs the commands of docs/bisect.md, and expects the output that it shows."""

import os
import re
import subprocess

from harness import BUILD, SOURCE, CommandTest, main


class WalkThrough(CommandTest):
    def test_the_page_leads_to_the_fix(self):
        (self.dir / "examples").symlink_to(SOURCE / "examples")
        page = (SOURCE / "docs" / "bisect.md").read_text()
        session = "".join(re.findall(r"```console\n(.*?)```", page, re.S))
        statuses = []
        for step in re.split(r"^\$ ", session, flags=re.M)[1:]:
            command, *shown = step.splitlines(keepends=True)
            done = subprocess.run(command, shell=True, cwd=self.dir, capture_output=True, text=True, timeout=600,
                                  env={**os.environ, "PATH": f"{BUILD}:{os.environ['PATH']}"})
            pattern = "".join(r"(?:.*\n)*?" if line == "...\n" else re.escape(line) for line in shown)
            self.assertRegex(done.stdout, rf"\A{pattern}\Z", done.stderr)
            statuses.append(done.returncode)
        self.assertEqual(statuses, [0, 0, 1, 1, 0, 0])


if __name__ == "__main__":
    main()
