/* Finds the command, and answers --help and --version. */
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/text.h"
#include "cli/python.h"
#include "emu/system.h"
#include "targets/builtin.h"

enum {
    GIT_BISECT_SKIP = 125
};

static void print_overview(FILE *out)
{
    fputs("eeparity: does a port do exactly what the original PlayStation 2 code does?\n\n"
          "usage: eeparity COMMAND [OPTION...] [ARGUMENT...]\n\ncommands:\n",
          out);
    for (const cli_command *const *command = cli_commands; *command; command++) {
        if (!(*command)->hidden) {
            fprintf(out, "  %-8s %s\n", (*command)->name, (*command)->summary);
        }
    }
    fputs("\nbuilt-in targets, the default first:", out);
    for (const eep_target *const *target = eep_built_in_targets; *target; target++) {
        fprintf(out, " %s", (*target)->name);
    }
    fputs("\n\nexamples:\n"
          "  eeparity check\n"
          "  eeparity check --disc game.iso --story\n"
          "  eeparity check --port-cmd 'python3 my_port.py' --random 500\n"
          "\nexit status: 0 all matched, 1 a mismatch, 2 an error or nothing checked\n"
          "`eeparity COMMAND --help` lists a command's options; `eeparity --version` gives the version.\n",
          out);
}

static void print_help(const cli_command *command)
{
    printf("usage: eeparity %s [OPTION...] %s\n\n%s\n", command->name, command->operands, command->summary);
    if (command->details) {
        printf("\n%s\n", command->details);
    }
    puts("\noptions:");
    for (size_t i = 0; i < EEP_COUNT(command->options) && command->options[i]; i++) {
        for (const cli_option *option = command->options[i]; option->name; option++) {
            char form[CLI_OPTION_FORM];
            printf("  %-26s %s\n", cli_option_form(option, form), option->help);
        }
    }
    puts("\nexamples:");
    for (eep_lines lines = eep_lines_of(command->examples, strlen(command->examples));
         eep_lines_next(&lines);) {
        printf("  %.*s\n", (int)lines.length, lines.line);
    }
    const char *more = eep_default_target_help(command->name);
    if (more) {
        printf("\nwith the default target, %s:\n%s", eep_built_in_targets[0]->name, more);
    }
}

static bool asks_for_help(const char *word)
{
    return strcmp(word, "--help") == 0 || strcmp(word, "-h") == 0;
}

static bool choose_engine(const cli_args *args, eep_error *err)
{
    const char *name = cli_value(args, "engine");
    eep_engine engine = EEP_ENGINE_AUTO;
    if (name && !eep_engine_parse(name, &engine)) {
        return eep_fail(err, EEP_BAD_INPUT, "--engine is \"%s\"; expected auto, interpreter or native", name);
    }
    eep_choose_engine(name ? (int)engine : -1);
    return true;
}

/* `words` begin with the command's name. */
static int run_command(const cli_command *command, const eep_supplied_target *supplied,
                       const char *const *words, bool may_exec)
{
    for (const char *const *word = words + 1; *word && strcmp(*word, "--") != 0; word++) {
        if (asks_for_help(*word)) {
            print_help(command);
            return CLI_EXIT_OK;
        }
    }
    cli_args args;
    eep_error err;
    bool parsed = cli_parse(command, words + 1, &args, &err) && choose_engine(&args, &err);
    args.supplied = supplied;
    const char *script = cli_python_target(&args);
    int status = !parsed  ? cli_usage(&args, "%s", err.message)
                 : script ? cli_python_run(script, words, may_exec)
                          : command->run(&args);
    eep_choose_engine(-1);
    cli_args_free(&args);
    return status;
}

static int dispatch(const eep_supplied_target *supplied, const char *const *words, bool may_exec)
{
    if (!words[0]) {
        print_overview(stderr);
        return CLI_EXIT_ERROR;
    }
    if (strcmp(words[0], "--version") == 0) {
        puts("eeparity " EEP_VERSION);
        return CLI_EXIT_OK;
    }
    bool help = asks_for_help(words[0]) || strcmp(words[0], "help") == 0;
    if (help && !words[1]) {
        print_overview(stdout);
        return CLI_EXIT_OK;
    }
    const char *name = words[help];
    for (const cli_command *const *command = cli_commands; *command; command++) {
        if (strcmp((*command)->name, name) == 0) {
            return run_command(*command, supplied, help ? (const char *[]){name, "--help", NULL} : words,
                               may_exec);
        }
    }
    eep_error err;
    eep_fail(&err, EEP_BAD_INPUT, "\"%s\" is not a command (see: eeparity --help)", name);
    return cli_fail(&err);
}

static void run_short(int status)
{
    fputs("eeparity: out of memory. What was stored is whole; --resume goes on from there\n", stderr);
    _exit(status);
}

static void run_short_with_error(void)
{
    run_short(CLI_EXIT_ERROR);
}

static void run_short_with_skip(void)
{
    run_short(GIT_BISECT_SKIP);
}

/* By the words themselves, since they may not parse. */
static bool is_for_git(const char *const *words)
{
    while (*words && strcmp(*words, "--git-bisect") != 0) {
        words++;
    }
    return *words;
}

int cli_main(const eep_supplied_target *supplied, const char *const *words, bool may_exec)
{
    bool for_git = is_for_git(words);
    eep_on_out_of_memory(for_git ? run_short_with_skip : run_short_with_error);
    eep_json_never_run_short();
    /* A closed pipe must not end a check, which has results to store. */
    struct sigaction callers_action;
    bool stores = words[0] && (strcmp(words[0], "check") == 0 || strcmp(words[0], "equiv") == 0);
    sigaction(SIGPIPE, stores ? &(struct sigaction){.sa_handler = SIG_IGN} : NULL, &callers_action);
    int status = dispatch(supplied, words, may_exec);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        eep_error err;
        eep_fail(&err, EEP_SYSTEM, "standard output could not be written");
        status = cli_fail(&err);
    }
    sigaction(SIGPIPE, &callers_action, NULL);
    eep_on_out_of_memory(NULL);
    return status == CLI_EXIT_ERROR && for_git ? GIT_BISECT_SKIP : status;
}

int eep_command(const eep_supplied_target *supplied, const char *const *words)
{
    return cli_main(supplied, words, false);
}
