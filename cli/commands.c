#include "cli/cli.h"

extern const cli_command cli_command_check;
extern const cli_command cli_command_dump;
extern const cli_command cli_command_bisect;
extern const cli_command cli_command_search;
extern const cli_command cli_command_align;
extern const cli_command cli_command_equiv;
extern const cli_command cli_command_runs;
extern const cli_command cli_command_report;
extern const cli_command cli_command_merge;
extern const cli_command cli_command_render;
extern const cli_command cli_command_doctor;
extern const cli_command cli_command_tables;
extern const cli_command cli_command_call;
extern const cli_command cli_command_exec;
extern const cli_command cli_command_disasm;
extern const cli_command cli_command_host;
extern const cli_command cli_command_manual;

const cli_command *const cli_commands[] = {
    &cli_command_check,  &cli_command_dump,   &cli_command_bisect,
    &cli_command_equiv,  &cli_command_search, &cli_command_align,
    &cli_command_runs,   &cli_command_report, &cli_command_merge,
    &cli_command_render, &cli_command_doctor, &cli_command_tables,
    &cli_command_call,   &cli_command_exec,   &cli_command_disasm,
    &cli_command_host,   &cli_command_manual, NULL,
};
