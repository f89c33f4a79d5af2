"""The benchmark's two guest programs do the same work: qemu-user and the emulator give equal checksums."""

import shutil
import subprocess
import unittest

import harness

GUESTS = harness.BUILD / "standin-bench"


@unittest.skipUnless((GUESTS / "mips32").exists() and shutil.which("qemu-mipsel"),
                     "needs the stand-in and qemu-user")
class Checksums(harness.CommandTest):
    def test_both_guests_agree_and_depend_on_their_arguments(self):
        seen = set()
        for kind, count, seed in (("fields", 10, 1), ("fields", 10, 2), ("fields", 2, 1), ("dungeons", 40, 1),
                                  ("dungeons", 40, 2)):
            under_qemu = subprocess.run(["qemu-mipsel", GUESTS / "mips32", kind, str(count), str(seed)],
                                        capture_output=True, text=True, check=True).stdout
            ours = self.json("call", "--fpu", "manual", GUESTS / "r5900.elf", f"bench_{kind}", count, seed)
            self.assertEqual(int(ours["v0"], 16), int(under_qemu, 16), (kind, count, seed))
            self.assertNotIn(under_qemu, seen)
            seen.add(under_qemu)


if __name__ == "__main__":
    harness.main()
