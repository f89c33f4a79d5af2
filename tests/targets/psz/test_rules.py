"""The invariants and rates of the target psz: each can fail, under its own name, and none fails a right port."""

import json
import random
import re

from harness import SANITIZED, SOURCE, CommandTest, alone, main

PSZ = ("--target", "psz")

#   7   4 =2= 8      Room 0 is the start and 7 the goal. Room 2 holds both keys.
#   5 - 2
#       1 - 3
#       0   6
CASE = "section state=0x2748 area=1"
WIDE_BUDGET = CASE + " params=8,10,2,2,50,100,50,30,85,3,0"
FIELD = "field state=0x2748 area=1"

NAMES = "code, x, y, rotation, links, doors, keys, layout, seed = (fields['rooms.' + c] for c in " \
        "'code x y rotation neighbours doors keys layout seed'.split()); N, E, S, W = range(4)\n"
NO_KEYS = "doors[4*4+E] = 0; keys[2] = 0; "

# The invariant, what is done to the snapshot, and the case if it is not CASE.
BREACHES = [
    ("start-room", "code[6] = 'sa1'"),
    ("start-room", "doors[N] = 4"),
    ("tree", "links[4*6+N] = -1"),
    ("tree", "links[4*6+S] = 99"),
    ("tree", "y[6] = 5"),
    ("tree", "links[4*7+E] = 4; links[4*4+W] = 7"),
    ("goal-room", "code[7] = 'na1'"),
    ("goal-room", "code[7], code[6] = code[6], code[7]"),
    ("goal-room", "code[7] = 'gb1'"),
    ("shape-and-rotation", "rotation[1] = 0"),
    ("shape-and-rotation", "code[3] = 'ib1'"),
    ("tiles", "code[2] = code[1]"),
    ("tiles", "code[6] = 'nr5'"),
    ("room-count", "", CASE + " params=4,9,2,2,50,25,50,30,85,3,0"),
    ("room-count", "", CASE + " params=10,12,2,2,50,25,50,30,85,3,0"),
    ("room-count", "x[8] = 7"),
    ("door-attributes", "doors[4*3+S] = 3"),
    ("door-attributes", "doors[4*6+N] = 4"),
    ("door-attributes", "doors[4*6+E] = 4"),
    ("key-gate-budget", "doors[4*3+S] = 1; keys[1] = 1"),
    ("key-gate-spacing", "doors[4*2+W] = 1; keys[1] = 1", WIDE_BUDGET),
    ("key-gate-spacing", "doors[4*1:4*2] = [1, 1, 1, 0]", WIDE_BUDGET),
    ("enemy-gates-per-room", "doors[4*1+E] = 0"),
    ("keys-per-room", "keys[2] = 3"),
    ("keys-per-room", "keys[7] = 1"),
    ("keys-per-room", "keys[0] = 1"),
    ("key-balance", "keys[3] = 1"),
    ("key-distance", "keys[2] = 1; keys[3] = 1"),
    ("key-distance", "keys[2] = 1; keys[4] = 1"),
    # Two gates that each have a key nearby, but it is the same one.
    ("key-distance", NO_KEYS + "doors[4*4+E] = doors[4*5+N] = keys[2] = keys[6] = 1", WIDE_BUDGET),
    ("solvable", "keys[2] = 1; keys[8] = 1"),
    # Opening room 3's gate first works; opening room 5's wastes the only key within reach.
    ("solvable", NO_KEYS + "doors[4*3+S] = doors[4*5+N] = keys[1] = keys[6] = 1", WIDE_BUDGET),
    ("layout", "layout[4] = 4"),
    ("room-seed", "seed[0] = -1"),
    ("objects", "layout[5] = 3"),
    ("objects", "fields['objects.kind'][0] = 'piano'"),
    ("objects", "fields['objects.room'][0] = 9"),
    ("traps", "fields['traps.fuse'][0] = 30"),
    ("traps", "fields['traps.record'][1] = fields['traps.record'][0]"),
    ("positions", "fields['objects.position'][-1] ^= 1"),
    ("positions", "fields['traps.position'][0] ^= 1 << 31"),
    ("positions", "fields['traps.position'].append(0)"),
    ("waves", "fields['waves.room'][0] = 7"),
    ("waves", "fields['waves.template'][0] = 'dragons'"),
    ("four-sections", "code[-1] = 'ia1'", FIELD),
    ("four-sections", "fields['rooms.section'][-1] = 'e'", FIELD),
    ("key-balance", "keys[-2] += 1", FIELD),
]

FORWARD = "forward = [d for d in range(4, len(doors)) if links[d] > d // 4 and doors[d] in (0, 4)]\n" \
          "import random; dice = random.Random(request['case'])\n"


class Rules(CommandTest):
    def broken(self, *args):
        done = self.eeparity("check", *PSZ, "-j1", *args, status=None)
        names = set(re.findall(r"invariant ([a-z-]+):", done.stdout))
        self.assertEqual(done.returncode, 1 if names else 0, done.stdout + done.stderr)
        return names

    def record_as(self, case):
        """Lets the port answer `case` with the tree drawn above."""
        line, = self.record(*PSZ, FIELD if case == FIELD else CASE)
        self.write("recorded.jsonl", json.dumps({**line, "case": case}) + "\n")

    def rates(self, *args, status):
        """Each rate's line, by its name."""
        out = self.eeparity("check", *PSZ, *args, status=status).stdout
        return dict(re.findall(r"^rate: +\w+, ([^:]+): (.*)", out, re.M))

    def test_each_breach_is_named(self):
        section, field = (self.record(*PSZ, case)[0] for case in (CASE, FIELD))
        lines, statements = [], {}
        for number, (_, statement, *case) in enumerate(BREACHES):
            own = (case[0] if case else CASE).replace("0x2748", f"0x1{number:03}")  # the state tells the rows apart
            lines.append(json.dumps({**(field if case == [FIELD] else section), "case": own}) + "\n")
            statements[own] = statement
        self.write("recorded.jsonl", "".join(lines))
        self.broken(*statements, *self.replay(NAMES + f"exec({statements!r}[request['case']])"))
        for (name, *_), (case, statement) in zip(BREACHES, statements.items(), strict=True):
            with self.subTest(name=name, statement=statement):
                self.assertIn((f"invariant {name}",),
                              self.sql("SELECT field FROM mismatches WHERE case_text = ?", case))

    def test_every_invariant_has_a_breach(self):
        table = (SOURCE / "targets/psz/invariants.c").read_text()
        self.assertEqual(set(re.findall(r'\{"([a-z-]+)", \w+,\s+READS_LINKS', table)), {row[0] for row in BREACHES})

    def test_what_is_legal_holds(self):
        for rule, statement in [
            ("no key gate", NO_KEYS),
            ("any order works", NO_KEYS + "doors[4*4+E] = doors[4*5+N] = keys[2] = keys[1] = 1"),
            ("a key gate beside an open door", NO_KEYS + "doors[4*2+N] = 0; doors[4*2+W] = keys[1] = 1"),
        ]:
            with self.subTest(rule):
                self.record_as(WIDE_BUDGET)
                self.assertEqual(self.broken(WIDE_BUDGET, *self.replay(NAMES + statement)), set())

    def test_a_port_of_the_rooms_alone_is_checked(self):
        self.record_as(CASE)
        rooms = "[fields.pop(name) for name in list(fields) if not name.startswith('rooms.')]\n" + NAMES
        self.assertEqual(self.broken(CASE, "--only", "rooms", *self.replay(rooms)), set())
        self.assertIn("solvable", self.broken(CASE, "--only", "rooms", *self.replay(rooms + "keys[2] = 0")))

    def test_no_rule_reads_an_excused_field(self):
        for name in self.record(*PSZ, FIELD)[0]["fields"]:
            if name not in ("rooms.section", "rooms.neighbours"):
                with self.subTest(name):
                    self.assertEqual(self.broken(FIELD, "--ignore", name, *self.replay(f"del fields['{name}']")), set())

    def test_any_params_hold(self):
        dice = random.Random(1)
        lines = []
        for _ in range(3000):
            rooms, branches = dice.choice([dice.randint(-1, 21), dice.randint(15, 19)]), dice.randint(-1, 9)
            params = [rooms, rooms + dice.randint(-1, 2), branches, branches + dice.randint(-1, 2),
                      *(dice.choice([0, 100, dice.randint(0, 100)]) for _ in range(5)), dice.randint(0, 8),
                      dice.randint(0, 1)]
            lines.append(f"field state={dice.getrandbits(64)} area={dice.randint(1, 7)} "
                         f"params={','.join(map(str, params))} rare={dice.randint(0, 10000)},3000,3000 "
                         f"dead_ends_first={dice.randint(0, 1)}\n")
        self.assertEqual(self.json("check", *PSZ, "--cases", "-", input="".join(lines))["held"], len(lines))

    def test_garbage_is_a_mismatch_and_can_be_drawn(self):
        cases = ("--random", 150, "--kind", "section,field")
        self.record(*PSZ, *cases)
        port = self.replay(
            "import random; dice = random.Random(request['case']); fields['rooms.keys'][0] = 9\n"
            "for name in dice.sample(sorted(fields), 6):\n"
            "    old = fields[name]\n"
            "    wild = ['', 'g', 'x' * 99, 'e'] if old and isinstance(old[0], str) else "
            "[-1, 1, 2, 4, 8, 63, 64] + ([] if 'position' in name else [2**63 - 1, -2**63])\n"
            "    mixed = [dice.choice([value, dice.choice(wild)]) for value in old]\n"
            "    fields[name] = dice.choice([mixed, mixed, mixed, old[1:], old * 9, []])")
        self.assertEqual(self.json("check", *PSZ, *cases, *port, status=1)["mismatched"], 300)

    @alone
    def test_one_area_has_its_exact_counts(self):
        if SANITIZED:
            self.skipTest("test_generator.c covers these seeds in less time")
        rates = self.rates("--all", "--shard", "1/7", status=0)
        self.assertIn("235039 of 276549", rates["enemy gates"])
        self.assertIn("19268 of 64455", rates["two-key gates"])

    def test_rates_follow_the_preset(self):
        rates = self.rates("--random", 5000, "--with", "preset=documented", status=0)
        self.assertIn("expected 75.00%", rates["enemy gates"])
        self.assertIn("expected 10.00%", rates["two-key gates"])

    def test_evenly_spaced_seeds_miss_no_rate(self):
        for shard in ["16/62", "41/62", "32/161"]:  # their draws stray further than independent ones could
            self.eeparity("check", *PSZ, "--all", "--shard", shard)

    def test_enemy_gates_per_door_fail(self):
        self.record(*PSZ, "--random", 100)
        port = self.replay(NAMES + FORWARD + "for d in forward: doors[d] = 4 * (dice.random() < 0.85)")
        self.assertEqual(self.broken("--random", 100, *port), {"enemy-gates-per-room"})

    def test_wrong_rates_fail_with_no_breach(self):
        cases = ("--random", 600)
        self.record(*PSZ, *cases)
        for rate, ignored, statement in [
            ("enemy gates", "tiles", FORWARD + "rolls = [dice.random() < 0.1 for _ in code]\n"
                                               "for d in forward: doors[d] = 4 * rolls[d // 4]"),
            ("layout 0 at depth 0-3", "objects", "layout[:] = [s % 4 for s in seed]"),
            ("rooms with traps", "tiles", "for name in fields: fields[name] *= not name.startswith('traps.')"),
        ]:
            with self.subTest(rate):
                out = self.eeparity("check", *PSZ, *cases, "--ignore", ignored, *self.replay(NAMES + statement),
                                    status=1).stdout
                self.assertIn(" 0 mismatched", out)
                self.assertRegex(out, f"RATE MISSED: +section, {rate}:")

    def test_a_port_that_varies_differs_from_its_own_digests(self):
        cases = ("--story", "--random", 200)
        digests = self.eeparity("dump", *PSZ, "--side", "port", "--digest", "-j", 1, *cases).stdout
        expect = ("--expect", self.write("digests.jsonl", "".join(reversed(digests.splitlines(True)))))
        self.assertEqual(self.json("check", *PSZ, *expect, "-j", 3)["matched"], 210)
        self.record(*PSZ, *cases)
        self.json("check", *PSZ, *expect, *self.replay("fields['rooms.seed'][0] = os.getpid()"), status=1)

    def test_the_checker_includes_nothing_of_the_generator(self):
        for path in (SOURCE / "targets/psz").glob("*.[ch]"):
            includes = re.findall(r'#include [<"](.*)[>"]', path.read_text())
            with self.subTest(path.name):
                for name in includes:
                    self.assertRegex(name, r"^(eeparity/|targets/psz/|nettle/|\w+\.h)")
                if path.stem not in ("port", "target"):
                    self.assertFalse({"eeparity/psz.h", "targets/psz/port.h"} & set(includes))


if __name__ == "__main__":
    main()
