"""The benchmark's Python half runs, and eeparity and Unicorn give it the same values."""

import json
import os
import shutil
import subprocess
import unittest

import harness

GUEST = harness.BUILD / "bench" / "scripted.elf"
PYTHON = shutil.which("python3", path=os.defpath)


@unittest.skipIf(harness.SANITIZED, "a sanitized build is not for measuring")
@unittest.skipUnless(GUEST.exists() and PYTHON and subprocess.run([PYTHON, "-c", "import unicorn"]).returncode == 0,
                     "needs the cross compiler and python3-unicorn")
class AgainstUnicorn(unittest.TestCase):
    def test_both_agree(self):
        output = subprocess.check_output([PYTHON, harness.SOURCE / "bench" / "speed" / "against_unicorn.py",
                                          GUEST, "--count=300", "--turns=2"])
        self.assertEqual(len(json.loads(output)["per_second"]), 3)


harness.main()
