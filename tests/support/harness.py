"""What the tests of the command line share: paths, a scratch folder and a way to run the program."""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[2]
BUILD = Path(os.environ.get("EEP_BUILD_DIR", SOURCE / "build"))
SHARED = SOURCE.parent / "shared"
VECTORS = SOURCE / "tests" / "vectors"
PROGRAM = BUILD / "eeparity"
SANITIZED = os.environ.get("EEP_SANITIZE") == "1"

os.environ.pop("EEPARITY_DISC", None)
# A sanitizer's default exit status is 1, which a test would take for "mismatched".
os.environ.setdefault("ASAN_OPTIONS", "exitcode=99")
os.environ.setdefault("UBSAN_OPTIONS", "exitcode=99")


class CommandTest(unittest.TestCase):
    """Each test runs in a scratch folder of its own, `self.dir`."""

    def setUp(self):
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.dir = Path(scratch.name)

    def eeparity(self, *args, status=0, **options):
        """Runs the program and asserts its exit status, unless that is None."""
        done = subprocess.run([PROGRAM, *map(str, args)], cwd=self.dir, capture_output=True, text=True,
                              errors="replace", timeout=900, **options)
        if status is not None:
            self.assertEqual(done.returncode, status, f"{args}\n{done.stdout[-3000:]}{done.stderr[-3000:]}")
        return done

    def json(self, *args, **options):
        return json.loads(self.eeparity(*args, "--json", **options).stdout)

    def refused(self, args, *causes, **options):
        """Asserts exit status 2 and a message that names each cause."""
        message = self.eeparity(*args, status=2, **options).stderr
        for cause in causes:
            self.assertIn(cause, message)
        return message

    def write(self, name, content):
        path = self.dir / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path


def main():
    """Runs the calling module's tests; ctest shows a module whose tests all skipped as skipped."""
    result = unittest.main(exit=False).result
    if not result.wasSuccessful():
        sys.exit(1)
    sys.exit(77 if len(result.skipped) >= result.testsRun else 0)
