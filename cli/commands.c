#include "cli/cli.h"

#define COMMAND(name) extern const cli_command cli_command_##name;
#include "commands.inc"
#undef COMMAND

const cli_command *const cli_commands[] = {
#define COMMAND(name) &cli_command_##name,
#include "commands.inc"
    NULL,
};
