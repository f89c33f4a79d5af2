/* What the commands share: their description, their parsed arguments, and how they report. */
#ifndef EEP_CLI_CLI_H
#define EEP_CLI_CLI_H

#include <eeparity/check.h>

#include "base/json.h"

enum {
    CLI_EXIT_OK = 0,
    CLI_EXIT_MISMATCH = 1,
    CLI_EXIT_ERROR = 2,
};

/* Lists of options end with a zeroed row. */
typedef struct {
    const char *name;  /* "disc" for --disc */
    const char *value; /* "PATH", or NULL for a switch */
    const char *help;
    char letter; /* 'j' for -j, or 0 */
} cli_option;

/* Writes "-j, --jobs N", and returns `form`. */
enum {
    CLI_OPTION_FORM = 64
};
const char *cli_option_form(const cli_option *option, char form[CLI_OPTION_FORM]);

typedef struct cli_args cli_args;

typedef struct {
    const char *name;
    const char *operands; /* "ELF FUNCTION [ARG...]" */
    const char *summary;  /* one line */
    const char *details;  /* paragraphs, or NULL */
    const char *examples; /* command lines, one a line */
    const cli_option *options[6];
    int (*run)(const cli_args *args); /* returns the exit status */
    bool hidden;                      /* for the program's own use */
} cli_command;

/* In the order of --help, then NULL. */
extern const cli_command *const cli_commands[];

typedef struct {
    const cli_option *option;
    const char *value;
} cli_given;

struct cli_args {
    const cli_command *command;
    const char **operands;
    size_t operand_count;
    cli_given *given; /* in the order typed */
    size_t given_count;
    const eep_supplied_target *supplied; /* takes the place of --target; may be NULL */
    bool quiet;                          /* nothing may be printed */
};

/* Runs a command line, as eep_command does. With `may_exec`, another program may take this one's place. */
int cli_main(const eep_supplied_target *supplied, const char *const *words, bool may_exec);

/* How many come before the NULL. */
size_t cli_word_count(const char *const *words);

/* Options and operands may come in any order. "-" and negative numbers are operands, as is all after "--". */
bool cli_parse(const cli_command *command, const char *const *words, cli_args *args, eep_error *err);
void cli_args_free(cli_args *args);

bool cli_has(const cli_args *args, const char *name);

/* The last value of an option, or NULL. */
const char *cli_value(const cli_args *args, const char *name);

/* An earlier value that differs from the last, or NULL. */
const char *cli_replaced(const cli_args *args, const char *name);

/* Every value of an option, followed by NULL. The caller frees the array. */
const char **cli_values(const cli_args *args, const char *name);

/* The same, with each value split at its commas. The caller frees the array alone. */
const char **cli_list(const cli_args *args, const char *name);

/* Appends " --name value" for each time that the option was given, quoted for a shell. */
void cli_echo(const cli_args *args, const char *name, eep_buffer *out);

/* --db, or its default. */
const char *cli_database(const cli_args *args);

/* Each leaves its result as it is when the option was not given. */
bool cli_number(const cli_args *args, const char *name, uint64_t min, uint64_t max, uint64_t *value,
                eep_error *err);
bool cli_parse_number(const char *name, const char *text, uint64_t min, uint64_t max, uint64_t *value,
                      eep_error *err);
bool cli_seconds(const cli_args *args, const char *name, double *seconds, eep_error *err); /* 1.5, 15m, 8h */
bool cli_fpu(const cli_args *args, eep_fpu_model *model, eep_error *err);

/* These print to standard error; the first two return CLI_EXIT_ERROR. */
int cli_fail(const eep_error *err);
int cli_usage(const cli_args *args, const char *format, ...) EEP_PRINTF(2);
void cli_warn(const char *format, ...) EEP_PRINTF(1);

/* Prints `value` on one line of standard output, and releases it. */
void cli_print_json(json_t *value);

#endif
