/* eeparity manual: the man page, made from the tables that --help prints. The build installs it. */
#include <stdio.h>

#include "cli/cli.h"
#include "targets/builtin.h"

/* Prints text so that roff takes none of it for a request, and ends the line. */
static void print_text(const char *text)
{
    bool line_start = true;
    for (; *text; text++) {
        if (line_start && (*text == '.' || *text == '\'')) {
            fputs("\\&", stdout);
        }
        const char *escaped = *text == '\\' ? "\\e" : *text == '-' ? "\\-" : *text == '\'' ? "\\(aq" : NULL;
        printf("%s%.*s", escaped ? escaped : "", !escaped, text);
        line_start = *text == '\n';
    }
    fputs(line_start ? "" : "\n", stdout);
}

static void print_option(const cli_option *option)
{
    char form[CLI_OPTION_FORM];
    fputs(".TP\n.B ", stdout);
    print_text(cli_option_form(option, form));
    print_text(option->help);
}

static void print_command(const cli_command *command)
{
    printf(".SS eeparity %s [OPTION...] %s\n", command->name, command->operands);
    print_text(command->summary);
    if (command->details) {
        puts(".PP");
        print_text(command->details);
    }
    for (size_t i = 0; i < EEP_COUNT(command->options) && command->options[i]; i++) {
        for (const cli_option *option = command->options[i]; option->name; option++) {
            print_option(option);
        }
    }
    puts(".PP\n.EX");
    print_text(command->examples);
    const char *more = eep_default_target_help(command->name);
    if (more) {
        printf("\nWith the default target, %s:\n", eep_built_in_targets[0]->name);
        print_text(more);
    }
    puts(".EE");
}

static int run_manual(const cli_args *args)
{
    (void)args;
    puts(".TH EEPARITY 1 \"\" \"eeparity " EEP_VERSION "\"\n"
         ".SH NAME\n"
         "eeparity \\- does a port do exactly what the original PlayStation 2 code does?\n"
         ".SH SYNOPSIS\n"
         ".B eeparity\n"
         "COMMAND [OPTION...] [ARGUMENT...]\n"
         ".SH DESCRIPTION\n"
         "eeparity runs a game's own functions in an R5900 emulator beside a port of them, compares every\n"
         "field of the results, and stores what differs in SQLite. With no disc it uses a stand-in, and a "
         "match\n"
         "on the stand-in is not a match with the game.\n"
         ".SH COMMANDS");
    for (const cli_command *const *command = cli_commands; *command; command++) {
        if (!(*command)->hidden) {
            print_command(*command);
        }
    }
    puts(".SH ENVIRONMENT\n"
         ".TP\n.B EEPARITY_ENGINE\nThe default of \\-\\-engine.\n"
         ".TP\n.B EEPARITY_CC\nThe C compiler for native code, which is cached in ~/.cache/eeparity.\n"
         ".TP\n.B EEPARITY_DISC\nThe disc to use when \\-\\-disc is not given.\n"
         ".TP\n.B NO_COLOR\nIf set, there is no colour on a terminal.\n"
         ".SH EXIT STATUS\n"
         "1 if anything mismatched; otherwise 2 if there was an error or nothing was checked; otherwise 0.\n"
         ".SH SEE ALSO\n"
         "The manual in share/doc/eeparity.");
    return CLI_EXIT_OK;
}

const cli_command cli_command_manual = {
    .name = "manual",
    .operands = "",
    .summary = "print the man page",
    .examples = "eeparity manual | man -l -\n",
    .run = run_manual,
    .hidden = true,
};
