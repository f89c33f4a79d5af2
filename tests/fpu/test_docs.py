"""Runs the examples in the docs of the float library and the port, which must build without the rest."""

import re
import shutil
import subprocess

import harness

SUFFIXES = {"c": ".c", "rust": ".rs", "python": ".py"}


def examples(page):
    """Yields (language, source, command, output) for each console block and the code block before it."""
    language = source = None
    markdown = (harness.SOURCE / "docs" / page).read_text()
    for kind, text in re.findall(r"^```(\w+)\n(.*?)^```$", markdown, re.M | re.S):
        if kind == "console":
            command, _, output = text.removeprefix("$ ").partition("\n")
            yield language, source, command, output
            language = source = None
        else:
            language, source = kind, text


class Examples(harness.CommandTest):
    def run_example(self, page, *wanted):
        """Runs the page's examples in these languages, after the commands that come with no code."""
        for folder in "fpu", "include", "port":
            shutil.copytree(harness.SOURCE / folder, self.dir / folder)
        ran = []
        for language, source, command, output in examples(page):
            if language not in (None, *wanted):
                continue
            if language:
                self.write(re.search(rf" (\w+\{SUFFIXES[language]})\b", command)[1], source)
            command = re.sub("^python3", '"${EEPARITY_PYTHON:-python3}"', command)
            done = subprocess.run(command, shell=True, cwd=self.dir, capture_output=True, text=True)
            self.assertEqual((done.returncode, done.stdout), (0, output), f"{command}\n{done.stderr}")
            ran.append(language)
        self.assertLessEqual(set(wanted), set(ran))

    def test_floats_from_c_and_python(self):
        self.run_example("floats.md", "c", "python")

    @harness.alone
    def test_floats_from_rust(self):
        if subprocess.run("rustc --version", shell=True, capture_output=True).returncode:
            self.skipTest("no rustc")
        self.run_example("floats.md", "rust")

    def test_port_from_c(self):
        self.run_example("hack-port.md", "c")


if __name__ == "__main__":
    harness.main()
