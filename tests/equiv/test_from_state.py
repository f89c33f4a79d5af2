"""equiv --state."""

import harness
from savestates import PLAYER, RunningGame

A0, A1, SP = 4, 5, 29
REACHED = "the game can reach this: it is the saved state"


class FromState(RunningGame):
    def check(self, function, *words, status=1):
        run = self.json("equiv", "game.elf", "attempt.o", "--function", function, *words, status=status)
        (result,) = run["functions"]
        if result["replay"]:
            self.assertEqual(self.json(*result["replay"], status=1)["functions"][0]["reason"], result["reason"])
        return result

    def test_a_difference_on_the_state_itself_is_marked(self):
        self.assertRegex(self.check("price", *self.save())["reason"], f"original 280, candidate 281 .{REACHED}")
        result = self.check("heal", *self.save(at="heal", gpr={A0: PLAYER, A1: 10}))
        self.assertIn(REACHED, result["reason"])
        self.assertIn("a1 = 10, as in the state", result["details"])
        self.poke(0x1FF0000, 0, 0, 3, 0)
        self.assertRegex(self.check("tenth", *self.save(at="tenth", gpr={SP: 0x1FF0000}))["reason"],
                         f"original 300, candidate 303 .{REACHED}")

    def test_one_near_it_says_what_must_change(self):
        reason = self.check("heal", *self.save(at="heal", gpr={A0: PLAYER, A1: 9}))["reason"]
        self.assertRegex(reason, "near the saved state: the game can reach this if (a1 can be 10|.* can be 41)")

    def test_others_are_found_but_not_marked(self):
        for function, state in [("cheat", {"at": "cheat", "gpr": {A0: PLAYER, A1: 9}}),
                                ("heal", {"gpr": {A0: PLAYER, A1: 10}})]:
            self.assertNotIn("reach", self.check(function, *self.save(**state))["reason"])

    def test_what_the_state_lacks_gets_no_mark(self):
        self.assertIn(REACHED, self.check("scratch", *self.save())["reason"])
        self.assertNotIn("reach", self.check("scratch", "--state", self.write("ram", bytes(self.ram)))["reason"])
        vectors = {5: (2, 0, 0, 0)}
        self.assertIn(REACHED, self.check("vector", *self.save(at="vector", vectors=vectors))["reason"])
        self.assertNotIn("reach", self.check("vector", *self.save(vectors=vectors))["reason"])

    def test_a_long_run_is_followed_or_is_said_not_to_be(self):
        self.poke(self.symbols["level"], 200_000)
        self.assertIn(REACHED, self.check("lengthy", *self.save())["reason"])
        self.assertNotEqual(self.check("slow", *self.save(), status=None)["verdict"], "differs")
        self.poke(self.symbols["level"], 2**30)
        for function, cause in [("lengthy", "too long"), ("slow", "does not end")]:
            self.assertIn(cause, self.check(function, *self.save(), status=2)["reason"])

    def test_a_pointer_into_the_originals_constants_is_no_difference(self):
        for state in (self.save(), ()):
            self.assertIn("its own copy of a constant", self.check("row", *state, status=2)["reason"])

    def test_live_variables_are_not_set_back_and_a_right_function_agrees(self):
        for function in ("score", "bonus", "scale"):
            self.assertIn(self.check(function, *self.save(at=function, gpr={A0: 3}), status=0)["verdict"],
                          ("agrees", "identical"))

    def test_another_state_is_another_result(self):
        state = {"at": "heal", "gpr": {A0: PLAYER, A1: 10}}
        self.check("heal", *self.save(**state))
        self.assertTrue(self.check("heal", *self.save(**state))["cached"])
        self.poke(PLAYER, 0)
        result = self.check("heal", *self.save(**state))
        self.assertEqual((result["cached"], "reach" in result["reason"]), (False, False))

    def test_a_linked_candidate_is_refused(self):
        done = self.eeparity("equiv", "game.elf", "game.elf", *self.save(), status=2)
        self.assertIn("give the object files", done.stdout)


if __name__ == "__main__":
    harness.main()
