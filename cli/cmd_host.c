/* The process in which a port library runs. */
#include <fcntl.h>
#include <stdio.h>
#include <sysexits.h>
#include <unistd.h>

#include "base/memory.h"
#include "bridge/host.h"
#include "cli/cli.h"

static void give_up(void)
{
    _exit(EX_OSERR);
}

static int run(const cli_args *args)
{
    if (args->operand_count != 1 || isatty(STDIN_FILENO)) {
        return cli_usage(args, "this command is for eeparity's own use; try `eeparity check --port LIBRARY`");
    }
    /* The exchange moves out of the library's way: it reads nothing, and prints to standard error. */
    int input = fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    int output = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    if (input < 0 || output < 0 || !freopen("/dev/null", "r", stdin) ||
        dup2(STDERR_FILENO, STDOUT_FILENO) < 0) {
        perror("eeparity host");
        return CLI_EXIT_ERROR;
    }
    eep_on_out_of_memory(give_up);
    setvbuf(stdout, NULL, _IONBF, 0);
    eep_host_serve(args->operands[0], input, output);
    return CLI_EXIT_OK;
}

const cli_command cli_command_host = {
    .name = "host",
    .operands = "LIBRARY",
    .summary = "run a port library for another eeparity process",
    .examples = "eeparity check --port LIBRARY",
    .run = run,
    .hidden = true,
};
