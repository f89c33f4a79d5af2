/* --target FILE.py: the user's Python loads the file, and runs the command through the library. */
#ifndef EEP_CLI_PYTHON_H
#define EEP_CLI_PYTHON_H

#include "cli/cli.h"

/* The Python file that --target names, or NULL if it names none or the target is already supplied. */
const char *cli_python_target(const cli_args *args);

/* Hands the whole command line to Python, which with `replace` takes this process's place. Returns the exit
 * status. */
int cli_python_run(const char *file, const char *const *words, bool replace);

#endif
