"""check and bisect against the catalogue of planted faults. The scores are those of docs/bisect.md."""

import json
import os
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor

from faults import FAULTS
from harness import BUILD, SANITIZED, SOURCE, CommandTest, main

# The rows of the docs' table, by the value of EEP_FAULT_TRACE.
ROWS = {"": "bounds, the game's names and states", "names": "bounds and the game's names",
        "own names": "bounds and names of its own", "bounds": "bounds alone", "none": "no trace"}
# Under the sanitizers, which look for other things than the score, a sample will do.
TRIED = FAULTS[::5] if SANITIZED else FAULTS


class Catalogue(CommandTest):
    def run_faulty(self, command, fault, trace, *options):
        done = subprocess.run([BUILD / "eeparity_faulty", command, fault.case, "--json", *options], cwd=self.dir,
                              env=dict(os.environ, EEP_FAULT=fault.name, EEP_FAULT_TRACE=trace),
                              capture_output=True, text=True, timeout=600)
        return done.returncode, json.loads(done.stdout or "null") or done.stderr

    def test_without_a_fault_every_case_matches(self):
        for fault in {fault.case: fault._replace(name="") for fault in FAULTS}.values():
            with self.subTest(fault.case):
                status, got = self.run_faulty("bisect", fault, "")
                self.assertEqual((status, got["cause"], got["first_draw"]), (0, None, None))

    def test_check_catches_every_fault(self):
        for fault in TRIED:
            with self.subTest(fault.name):
                status, got = self.run_faulty("check", fault, "", "-j", "1")
                self.assertEqual((status, got["mismatched"]), (1, 1))

    def score(self, trace):
        """How many functions and how many causes bisect names rightly."""
        with ThreadPoolExecutor(os.cpu_count()) as pool:
            answers = list(pool.map(lambda fault: self.run_faulty("bisect", fault, trace), TRIED))
        functions = causes = 0
        for fault, (status, got) in zip(TRIED, answers):
            with self.subTest(fault.name, trace=trace):
                self.assertEqual(status, 1, got)
                self.assertIn(got["cause"], [fault.cause, "unknown"], got["explanation"])
                functions += got["function"] in fault.functions
                causes += got["cause"] == fault.cause
        print(f"| {ROWS[trace]} | {functions} | {causes} | 0 |")
        return functions, causes

    def test_bisect_scores_as_documented(self):
        page = (SOURCE / "docs" / "bisect.md").read_text()
        self.assertIn(f"{len(FAULTS)} single faults", page)
        # The second row is what an outside port gives; the others take a minute more.
        traces = ROWS if os.environ.get("EEP_WHOLE_CATALOGUE") else ["names"]
        for trace, (functions, causes) in {trace: self.score(trace) for trace in traces}.items():
            documented = re.search(rf"\| {ROWS[trace]} \| (\d+) \| (\d+) \| 0 \|", page).groups()
            if not SANITIZED:
                self.assertGreaterEqual(functions, int(documented[0]), trace)
                self.assertGreaterEqual(causes, int(documented[1]), trace)


if __name__ == "__main__":
    main()
