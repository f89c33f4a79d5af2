"""What python.in sets is for Python alone: the programs that a test starts are still checked for leaks."""

import os

for name in "LD_PRELOAD", "LSAN_OPTIONS", "PYTHONMALLOC":
    os.environ.pop(name, None)
