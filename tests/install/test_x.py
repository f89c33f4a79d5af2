"""./x against mock package tools, on a machine that has gcc-multilib and lacks the cross compiler."""

import os
import re
import shutil
import subprocess

import harness

MOCKS = {
    "dpkg-query": 'case $* in *gcc-mipsel-linux-gnu|*genisoimage) exit 1;; esac; echo installed',
    "sudo": 'exec "$@"',
    "cmake": "touch built",
    "apt-get": """case $* in
        update*) ;;
        *--simulate*gcc-mipsel*) echo 'Remv gcc-multilib [4:12.2.0-3]';;
        *--simulate*) ;;
        *--no-remove*gcc-mipsel*) exit 100;;
        *gcc-mipsel*) touch removed;;
        *) echo "$*" > installed;;
    esac""",
}


class Conflicts(harness.CommandTest):
    def build(self, **variables):
        environment = {**os.environ, "PATH": f"{self.dir}/bin:{os.environ['PATH']}", "EEPARITY_SKIP_PACKAGES": ""}
        return subprocess.run(["./x", "build"], cwd=self.dir, env=environment | variables, capture_output=True,
                              text=True)

    def test_nothing_is_removed_and_the_advice_works(self):
        shutil.copy(harness.SOURCE / "x", self.dir)
        for name, script in MOCKS.items():
            self.write(f"bin/{name}", f"#!/bin/sh\n{script}\n").chmod(0o755)
        done = self.build()
        self.assertEqual((done.returncode, sorted(os.listdir(self.dir))), (2, ["bin", "x"]))
        self.assertIn("gcc-mipsel-linux-gnu conflicts with what is installed: gcc-multilib", done.stderr)
        name, value = re.search(r"export (\w+)='(.*)'", done.stderr).groups()
        self.assertEqual(self.build(**{name: value}).returncode, 0)
        self.assertEqual(sorted(os.listdir(self.dir)), ["bin", "built", "installed", "x"])
        self.assertIn("genisoimage", (self.dir / "installed").read_text())


if __name__ == "__main__":
    harness.main()
