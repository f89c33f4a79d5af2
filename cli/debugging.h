/* --gdb and --gdb-at. */
#ifndef EEP_CLI_DEBUGGING_H
#define EEP_CLI_DEBUGGING_H

#include "cli/cli.h"
#include "emu/debugger/debugger.h"

extern const cli_option cli_debugger_options[];

/* A zeroed one is closed. */
typedef struct {
    eep_debugger *debugger; /* NULL without --gdb */
    uint64_t first_stop;
    int own_output; /* with --gdb -, what standard output was; meanwhile that leads to standard error */
} cli_debugging;

/* `--gdb-at` may also be the word `place`, unless that is NULL. `first_stop` is then UINT64_MAX. */
bool cli_debugging_open(const cli_args *args, const char *place, cli_debugging *out, eep_error *err);

/* Returns the command's exit status, which is `status` unless the debugger never had its turn. */
int cli_debugging_close(cli_debugging *debugging, int status);

#endif
