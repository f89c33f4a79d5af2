/* Where eeparity's own files are, in a build tree, an install or a wheel. The caller frees each path. */
#ifndef EEP_CLI_HOME_H
#define EEP_CLI_HOME_H

char *cli_data_folder(void);

/* The script that runs a Python target, or NULL if the Python package is missing. */
char *cli_python_runner(void);

#endif
