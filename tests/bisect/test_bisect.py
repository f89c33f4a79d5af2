"""eeparity bisect, on outside ports that replay a right answer with one thing changed."""

import json
import re
import shlex
import sys

from harness import BUILD, SOURCE, CommandTest, main

FIELD = "field seed=777 type=5 weather=1 ground=0 object=1 event=0"
DUNGEON = "dungeon seed=12345 type=0 levels=2 rooms=6 server=0 volume=1"
AREA = "area words=0,13,27 server=0"
OWN_NAMES = "for draw in draws: draw[1] = 'my_' + draw[1][::-1].lower()"
SPOIL = "fields['rng.count'] += 1"


class Replayed(CommandTest):
    recordings = {}

    def replay(self, case, *dump_options):
        """Records the built-in port's answer, and returns its draws."""
        self.case = case
        key = (case, *dump_options)
        if key not in self.recordings:
            self.eeparity("bisect", *key, "--save-port", "port.log")
            self.recordings[key] = (self.eeparity("dump", "--side", "port", *key).stdout,
                                    (self.dir / "port.log").read_text())
        dump, log = self.recordings[key]
        self.write("dump", dump)
        found = re.findall(r"^(?:draw\((\d+)\)|step\(\)) @ ([^\t\n]+)", log, re.M)
        draws = [[int(bound) if bound else None, name] for bound, name in found]
        self.write("draws", json.dumps(draws))
        return draws

    def port(self, *statements):
        lines = ["import json", "draws = reply['draws'] = json.load(open('draws'))", *statements]
        return ["--port-cmd", shlex.join([sys.executable, "-S", str(SOURCE / "tests/support/replay_port.py"), "dump",
                                          "\n".join(lines)])]

    def bisect(self, *statements, options=("--no-experiments",), status=1):
        return self.json("bisect", self.case, *self.port(*statements), *options, status=status)

    def expect(self, got, **wanted):
        self.assertEqual({key: got[key] for key in wanted}, wanted, got["explanation"])


class Draws(Replayed):
    def test_names_alone_are_no_difference(self):
        for case in [DUNGEON, AREA]:
            count = len(self.replay(case))
            for rule, change in [("the game's", ""), ("its own", OWN_NAMES),
                                 ("none", "for draw in draws: draw.pop()"),
                                 ("one for all", "for draw in draws: draw[1] = draws[0][1]"),
                                 ("muddled", "for a, b in zip(draws, draws[7:]): a[1] = b[1]"),
                                 ("bare steps", "for draw in draws: draw[0] = None")]:
                with self.subTest(rule, case=case):
                    got = self.bisect(change, status=0)
                    self.expect(got, cause=None, first_draw=None, first_field=None, calls=[count, count])
                    self.assertTrue(all(row["ref"] == row["port"] for row in got["functions"]))

    def test_one_edit_is_named_and_placed(self):
        draws = self.replay(DUNGEON)
        at = [i for i, draw in enumerate(draws) if draw[0] == 4000][3]
        for rule, change, cause, back in [
            ("dropped", f"del draws[{at}]", "missing draw", [at + 1, at]),
            ("added", f"draws.insert({at}, [77, draws[{at}][1]])", "extra draw", [at, at + 1]),
            ("changed", f"draws[{at}][0] = 77", "changed draw", [at + 1, at + 1]),
            ("swapped", f"draws.insert({at}, draws.pop({at + 1}))", "reordered draws", [at + 2, at + 2]),
        ]:
            for naming in ["", OWN_NAMES]:
                with self.subTest(rule, naming=naming):
                    self.expect(self.bisect(change, naming, SPOIL), cause=cause, first_draw=at, back_in_line=back,
                                function="FOOT::FOOT", first_field="rng.count")

    def test_draws_that_differ_are_a_mismatch_though_the_fields_agree(self):
        count = len(self.replay(DUNGEON))
        self.expect(self.bisect("draws.append([6, 'last'])"), cause="extra draw", first_draw=count,
                    first_field=None, verdict="mismatched")
        self.expect(self.bisect("draws.pop()"), cause="missing draw", first_draw=count - 1)

    def test_the_draws_that_resolve_an_address_are_no_extra_draws(self):
        resolving = self.replay(AREA)
        count = len(self.replay("dungeon words=0,13,27"))
        got = self.bisect(f"draws[:0] = {resolving}", status=0)
        self.expect(got, cause=None, calls=[count, count])
        self.assertIn(f"first {len(resolving)} draws", got["notes"][0])
        self.expect(self.bisect("draws[0][0] += 1", f"draws[:0] = {resolving}"), cause="changed draw", first_draw=0)
        self.expect(self.bisect("draws.insert(0, [77, draws[0][1]])"), cause="extra draw", first_draw=0)

    def test_a_half_written_port_may_stop_drawing(self):
        self.replay(FIELD)
        got = self.bisect("del draws[7121:]", options=["--only", "init_draws"], status=0)
        self.expect(got, cause=None, first_draw=7121, verdict="matched")
        self.assertIn("left out by --only", got["notes"][0])

    def test_callers_place_a_draw_dropped_among_equal_bounds(self):
        draws = self.replay(DUNGEON)
        at = next(i for i, draw in enumerate(draws)
                  if draw == [100, "ChooseRoomSize"] and draws[i + 1] == [100, "DUNGEON::MakeFloor"])
        for naming in ["", OWN_NAMES]:
            with self.subTest(naming):
                self.expect(self.bisect(f"del draws[{at}]", naming, SPOIL), cause="missing draw", first_draw=at,
                            function="ChooseRoomSize")

    def test_a_stage_that_never_ran_heads_the_table(self):
        draws = self.replay(FIELD)
        covers = [i for i, draw in enumerate(draws) if draw[1] == "WORLD::SetCover"]
        change = f"del draws[{covers[0]}:{covers[-1] + 1}]"
        for naming in ["", OWN_NAMES]:
            got = self.bisect(change, naming, SPOIL)
            self.expect(got, cause="missing stage", function="WORLD::SetCover", first_draw=covers[0])
            self.assertEqual(got["functions"][0], {"name": "WORLD::SetCover", "ref": len(covers), "port": 0})
        self.assertRegex(self.eeparity("bisect", FIELD, *self.port(change), "--no-experiments", status=1).stdout,
                         r"difference\nWORLD::SetCover .* never ran in port")

    def test_many_times_the_draws_is_a_wrong_path(self):
        self.replay(DUNGEON)
        self.assertIn("port makes 5 times", self.bisect("draws *= 5", SPOIL)["wrong_path"])

    def test_saved_traces_align_as_bisect_does(self):
        self.replay(DUNGEON)
        got = self.bisect("del draws[1]", options=["--save-ref", "a.log", "--save-port", "b.log", "--no-experiments"])
        aligned = self.json("align", "a.log", "b.log", status=1)
        self.assertEqual((aligned["first_divergence"], aligned["functions"]), (1, got["functions"]))

    def test_the_original_is_traced_with_states_and_stacks(self):
        for case, seed, step in [(DUNGEON, 12345, r"draw\(\d+\)"), (FIELD, 777, r"draw\(\d+\)"),
                                 ("area words=0,13,26", 13026, r"step\(\)")]:
            self.eeparity("bisect", case, "--save-ref", "a.log")
            lines = (self.dir / "a.log").read_text().splitlines()[1:]
            count = json.loads(self.eeparity("dump", "--side", "ref", case).stdout)["fields"]["rng.count"]
            self.assertEqual(len(lines), count)
            for line in lines:
                seed = (109 * seed + 1021) % 2**32 % 0xFFFFFFFE
                self.assertRegex(line, rf"^{step} @ (\S+)\tstate 0x\w{{8}}\t\1\+0x")
                self.assertEqual(line.split("\t")[1], f"state 0x{seed:08x}")

    def test_every_way_of_storing_the_rng_is_traced(self):
        self.eeparity("bisect", "all", "--target", BUILD / "tests" / "inlined.so", "--save-ref", "a.log")
        found = re.findall(r"^(\S+) @ (\w+)(?:\tstate (\w+))?", (self.dir / "a.log").read_text(), re.M)
        self.assertEqual([(call, name, state and int(state, 16)) for call, name, state in found], [
            ("draw(6)", "calls", 10), ("draw(4294967295)", "calls", 20),
            ("step()", "count_first", 1010), ("step()", "count_first", 1020),
            ("step()", "state_first", 1030), ("step()", "state_first", 1040),
            ("step()", "state_twice", 1050), ("step()", "state_twice", 1060),
            ("step()", "folded", ""), ("step()", "folded", ""), ("step()", "folded", 1090)])


class Values(Replayed):
    def test_shapes(self):
        self.replay(FIELD)
        for rule, change, cause in [
            ("a grid", "h[:] = [h[80 * (i % 80) + i // 80] for i in range(6400)]", "transposed"),
            ("a pair", "fields['start'].reverse()", "transposed"),
            ("two columns", "fields['objects.cell_x'], fields['objects.cell_y'] = "
                            "fields['objects.cell_y'], fields['objects.cell_x']", "transposed"),
            ("by one", "h[:] = h[1:] + [0]", "shifted"),
            ("by a row, wrapping", "h[:] = h[-80:] + h[:-80]", "shifted"),
            ("a sparse grid", "fields['check3'] = [0] + fields['check3'][:-1]", "shifted"),
            ("one value is no shift", "fields['check2'][0] = 1", "unknown"),
            ("one bit is no float model", "h[100] ^= 1", "unknown"),
            ("a field left out", "del fields['mnt']", "unknown"),
        ]:
            with self.subTest(rule):
                self.expect(self.bisect("h = fields['heights']", change), cause=cause, first_draw=None)

    def test_a_shifted_grid_is_blamed_on_what_filled_it_and_not_on_memset(self):
        self.replay(FIELD)
        self.expect(self.bisect("fields['check3'] = fields['check3'][1:] + [0]"), cause="shifted", function="SetChips")

    def test_says_when_no_instruction_wrote_the_value(self):
        self.replay(FIELD)
        got = self.bisect("fields['covers.chip_x'][0] += 1")
        self.expect(got, cause="unknown", writer=None)
        self.assertIn("worked out by the target", got["notes"][0])

    def test_says_when_the_original_never_wrote_the_value(self):
        self.replay(AREA)
        fields = json.loads((self.dir / "dump").read_text())["fields"]
        notes = [self.bisect(f"fields['{name}'] += 1")["notes"] for name, value in fields.items() if value == 0]
        self.assertTrue(notes)
        self.assertNotIn("worked out by the target", str(notes))

    def test_the_earliest_difference_comes_first(self):
        self.replay(DUNGEON)
        got = self.bisect("fields['gimmicks.room'][0] += 1", "fields['rooms.row'][0] += 1",
                          "fields['stairs.up'][-1] += 1")
        self.expect(got, first_field="rooms.row")
        self.assertEqual(got["writer"]["element"], "rooms.row[0][0]")

    def test_each_floor_of_a_map_transposed(self):
        self.replay(DUNGEON)
        change = "m[:] = [m[i // 6400 * 6400 + 80 * (i % 80) + i % 6400 // 80] for i in range(len(m))]"
        self.expect(self.bisect("m = fields['map.room']", change), cause="transposed", first_field="map.room")

    def test_another_float_model(self):
        for model in ["ieee", "console"]:
            self.replay(FIELD, "--fpu", model)
            for trace in ["", "del reply['draws']"]:
                got = self.bisect(trace, options=[])
                self.expect(got, cause="float rounding", first_field="heights")
                self.assertIn(f"{model} floats", got["explanation"])

    def test_names_the_last_writer(self):
        self.replay(FIELD)
        heights = json.loads((self.dir / "dump").read_text())["fields"]["heights"]
        at = heights.index(max(heights))
        writer = self.bisect(f"fields['heights'][{at}] ^= 1")["writer"]
        self.assertEqual(writer["element"], f"heights[{at // 80}][{at % 80}]")
        self.assertIn("WORLD::MakeHill", writer["stack"])
        self.assertRegex(writer["instruction"], "^sw")
        self.assertIn(f"{heights[at]:x}", writer["operands"])
        self.assertRegex(writer["computed"]["instruction"], r"^m?add\.s")
        self.assertIn(writer["pc"][2:], self.eeparity("bisect", FIELD, *self.port(f"fields['heights'][{at}] ^= 1"),
                                                      "--no-experiments", status=1).stdout)


class Sides(Replayed):
    def test_a_port_without_a_trace(self):
        count = len(self.replay(DUNGEON))
        got = self.bisect("del reply['draws']", SPOIL, "fields['gimmicks.room'][0] += 1")
        self.expect(got, cause="unknown", first_draw=None, first_field="gimmicks.room", calls=[count, None])
        self.assertIn("DUNGEON::SetAllGim", got["writer"]["stack"])
        self.assertIn(f"the port made {count + 1} draws", got["notes"][0])
        self.assertIn("no trace", got["notes"][1])
        self.assertEqual({row["port"] for row in got["functions"]}, {None})
        self.expect(self.bisect("del reply['draws']", status=0), cause=None)

    def test_a_port_that_fails(self):
        self.replay(DUNGEON)
        self.expect(self.bisect("sys.exit(3)"), cause="unknown", first_field="outcome")
        self.expect(self.bisect("reply['outcome'] = 'hang'", "del draws[9:]"), cause="unknown")
        self.expect(self.bisect("reply['outcome'] = 'unsupported'", status=2), cause=None, verdict="skipped")

    def test_recorded_results_in_place_of_the_original(self):
        count = len(self.replay(FIELD))
        self.write("expected", self.eeparity("dump", "--side", "ref", FIELD).stdout)
        got = self.bisect("fields['start'].reverse()", options=["--expect", "expected"])
        self.expect(got, cause="transposed", first_draw=None, writer=None, calls=[None, count])
        self.assertIn("Recorded results", got["notes"][0])

    def test_an_outside_target(self):
        target = ["--target", BUILD / "examples" / "loot.so"]
        case = json.loads(self.eeparity("dump", "--side", "port", "--story", *target).stdout.splitlines()[0])["case"]
        draws = self.replay(case, *target)
        self.expect(self.bisect("draws[0][0] += 1", "fields['rng_state'] += 1", options=target),
                    cause="changed draw", first_draw=0, calls=[len(draws)] * 2)

    def test_refusals(self):
        self.refused(["bisect"], "name the case")
        self.refused(["bisect", "bursting passed over aqua field"], "--kind")
        self.refused(["bisect", AREA, "--save-ref", "absent/a.log"], "absent/a.log")
        self.expect(self.json("bisect", "bursting passed over aqua field", "--kind", "field"), cause=None)


if __name__ == "__main__":
    main()
