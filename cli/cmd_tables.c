#include <stdio.h>
#include <stdlib.h>

#include "cli/side_options.h"

static bool print_tables(const eep_sides *sides, eep_error *err)
{
    char *json = sides->target->tables ? sides->target->tables(sides->opened.game) : NULL;
    if (!json) {
        return eep_fail(err, EEP_NOT_FOUND, "target %s has no tables to print", sides->target->name);
    }
    puts(json);
    free(json);
    return true;
}

static int run_tables(const cli_args *args)
{
    if (args->operand_count > 0) {
        return cli_usage(args, "tables takes no operand; name a disc with --disc %s", args->operands[0]);
    }
    eep_sides sides = {0};
    eep_error err;
    int status =
        cli_sides_open(args, &sides, &err) && print_tables(&sides, &err) ? CLI_EXIT_OK : cli_fail(&err);
    cli_sides_close(&sides);
    return status;
}

static const cli_option options[] = {
    {"json", NULL, "changes nothing: the output is always JSON", 0},
    {0},
};

const cli_command cli_command_tables = {
    .name = "tables",
    .operands = "",
    .summary = "print the disc's tables as JSON, for an outside port",
    .details =
        "These are the tables that the built-in port is given. From a real disc they are the game's data,\n"
        "so do not publish them.",
    .examples = "eeparity tables > tables.json\n"
                "eeparity tables --disc game.iso | jq keys\n",
    .options = {options, cli_disc_options},
    .run = run_tables,
};
