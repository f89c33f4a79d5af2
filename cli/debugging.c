#include "cli/debugging.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "base/text.h"

const cli_option cli_debugger_options[] = {
    {"gdb", "PORT|-", "wait for GDB on this port of 127.0.0.1 (0: any), or on standard input and output", 0},
    {"gdb-at", "N", "run N instructions before the first stop (0); for equiv also `difference`", 0},
    {0},
};

static int copy_of(int descriptor)
{
    return fcntl(descriptor, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
}

bool cli_debugging_open(const cli_args *args, const char *place, cli_debugging *out, eep_error *err)
{
    const char *where = cli_value(args, "gdb");
    const char *at = cli_value(args, "gdb-at");
    uint64_t number = 0;
    if (!where) {
        return !at || eep_fail(err, EEP_BAD_INPUT, "--gdb-at goes with --gdb");
    }
    if (at && place && strcasecmp(at, place) == 0) {
        out->first_stop = UINT64_MAX;
    } else if (!cli_number(args, "gdb-at", 0, INT64_MAX, &out->first_stop, err)) {
        return false;
    }
    if (strcmp(where, "-") == 0) {
        fflush(stdout);
        out->own_output = copy_of(STDOUT_FILENO);
        out->debugger = eep_debugger_over(copy_of(STDIN_FILENO), copy_of(STDOUT_FILENO));
        return dup2(STDERR_FILENO, STDOUT_FILENO) >= 0 ||
               eep_fail(err, EEP_SYSTEM, "--gdb -: %s", strerror(errno));
    }
    if (!eep_parse_uint(where + (*where == ':'), &number) || number > UINT16_MAX) {
        return eep_fail(
            err, EEP_BAD_INPUT,
            "--gdb is \"%s\"; expected a port from 0 to 65535, or -. The address is always 127.0.0.1", where);
    }
    uint16_t port = (uint16_t)number;
    out->debugger = eep_debugger_listen(&port, err);
    if (out->debugger) {
        fprintf(stderr, "waiting for GDB: target remote 127.0.0.1:%u\n", port);
    }
    return out->debugger != NULL;
}

int cli_debugging_close(cli_debugging *debugging, int status)
{
    fflush(stdout);
    if (debugging->debugger && !eep_debugger_close(debugging->debugger, status)) {
        cli_warn("the run ended before its first stop, so GDB was not served");
        status = CLI_EXIT_ERROR;
    }
    if (debugging->own_output > 0) {
        dup2(debugging->own_output, STDOUT_FILENO);
        close(debugging->own_output);
    }
    *debugging = (cli_debugging){0};
    return status;
}
