"""Target files for the tests to write, and the class that runs them."""

import json
import os
import shutil
import sys
import textwrap
import unittest

import harness

GUESTS = harness.BUILD / "tests" / "python"
os.environ.setdefault("EEPARITY_PYTHON", sys.executable)

HEAD = """\
import os, struct, sys, time
import eeparity

target = eeparity.Target("chests", program="game.elf", rng=eeparity.Rng(state="rng_state", function="roll"))
"""

CHEST = HEAD + """
BUG = os.environ.get("BUG")

@target.kind(seed=range(65536), level=range(1, 6))
def chest(m, seed, level):
    m.u32["rng_state"] = seed
    items = m.alloc(256)
    count = m.call("open_chest", items, level)
    return {"kinds": m.array("u8", items, count, stride=8), "prices": m.array("f32", items + 4, count, stride=8),
            "rng_state": m.u32["rng_state"]}

@chest.prepare
def _(m):
    m.stub("play_jingle")

@chest.port
def _(seed, level, fpu):
    def roll(bound, function="make_item"):
        nonlocal seed
        eeparity.draw(bound, function)
        seed = (seed * 1664525 + 1013904223) % 2**32
        return (seed >> 16) % bound

    kinds, prices = [], []
    for _ in range(1 + roll(level + 2, "open_chest")):
        kinds.append(roll(7 if BUG == "bound" else 6) + (BUG == "value"))
        rare = roll(100) < 10
        price = fpu.mul(level * 10 + roll(20), eeparity.fpu.from_bits(0x3F8CCCCC))
        prices.append(fpu.mul(2 + roll(3), price) if rare else price)
    return {"kinds": kinds, "prices": prices, "rng_state": seed}
"""


@unittest.skipUnless((GUESTS / "chest-eabi.elf").exists(), "there is no cross compiler")
class TargetTest(harness.CommandTest):
    ABI = "eabi"

    def setUp(self):
        super().setUp()
        (self.dir / "game").mkdir()
        shutil.copy(GUESTS / f"chest-{self.ABI}.elf", self.dir / "game" / "game.elf")

    def eeparity(self, *args, **options):
        """Checks on one thread unless the test says how many, since each thread starts a Python for the port."""
        if args[0] == "check" and not any(str(arg).startswith(("-j", "--jobs")) for arg in args):
            args = ("check", "-j1", *args[1:])
        return super().eeparity(*args, **options)

    def target(self, body, head=HEAD):
        """Writes the target's file, away from the current folder, and returns the option that names it."""
        self.write("game/t.py", head + textwrap.dedent(body))
        return "--target", "game/t.py"

    def chest(self):
        return self.target(CHEST, head="")

    def pairs(self, *pairs):
        """A target whose case n has the nth pair of Python expressions as its two sides."""
        sides = [", ".join(f"lambda m=None: {pair[side]}" for pair in pairs) for side in (0, 1)]
        return self.target(f"""
            @target.kind(n=range({len(pairs)}))
            def pair(m, n):
                return [{sides[0]}][n](m)

            @pair.port
            def _(n):
                return [{sides[1]}][n]()
            """)

    def lines(self, *args, **options):
        return [json.loads(line) for line in self.eeparity(*args, **options).stdout.splitlines()]

    @staticmethod
    def env(**variables):
        return {"env": {**os.environ, **variables}}
