/* Parses a command's arguments against its option tables. */
#include "cli/cli.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"

/* Finds the option that `word` names. *attached is the value in "--name=value" or "-j4", else NULL. */
static const cli_option *find_option(const cli_command *command, const char *word, const char **attached)
{
    bool is_long = word[1] == '-';
    size_t length = is_long ? strcspn(word + 2, "=") : 0;
    const char *rest = word + 2 + length;
    *attached = *rest ? rest + is_long : NULL;
    for (size_t i = 0; i < EEP_COUNT(command->options) && command->options[i]; i++) {
        for (const cli_option *option = command->options[i]; option->name; option++) {
            if (is_long ? strlen(option->name) == length && strncmp(option->name, word + 2, length) == 0
                        : option->letter == word[1]) {
                return option;
            }
        }
    }
    return NULL;
}

static bool is_operand(const char *word)
{
    return word[0] != '-' || !word[1] || isdigit((unsigned char)word[1]) || word[1] == '.';
}

bool cli_parse(const cli_command *command, int argc, char **argv, cli_args *args, eep_error *err)
{
    *args = (cli_args){.command = command,
                       .operands = eep_alloc((size_t)argc + 1, sizeof(char *)),
                       .given = eep_alloc((size_t)argc, sizeof(cli_given))};
    bool only_operands = false;
    for (int i = 0; i < argc; i++) {
        const char *word = argv[i];
        if (only_operands || is_operand(word)) {
            args->operands[args->operand_count++] = word;
            continue;
        }
        if (strcmp(word, "--") == 0) {
            only_operands = true;
            continue;
        }
        const char *value = NULL;
        const cli_option *option = find_option(command, word, &value);
        if (!option) {
            return eep_fail(err, EEP_BAD_INPUT, "%s has no option %s", command->name, word);
        }
        if (!option->value && value) {
            return eep_fail(err, EEP_BAD_INPUT, "--%s takes no value", option->name);
        }
        if (option->value && !value && i + 1 == argc) {
            return eep_fail(err, EEP_BAD_INPUT, "--%s needs a value: %s", option->name, option->value);
        }
        args->given[args->given_count++] = (cli_given){option, !option->value ? ""
                                                               : value        ? value
                                                                              : argv[++i]};
    }
    return true;
}

void cli_args_free(cli_args *args)
{
    free(args->operands);
    free(args->given);
}

bool cli_has(const cli_args *args, const char *name)
{
    return cli_value(args, name) != NULL;
}

const char *cli_value(const cli_args *args, const char *name)
{
    for (size_t i = args->given_count; i-- > 0;) {
        if (strcmp(args->given[i].option->name, name) == 0) {
            return args->given[i].value;
        }
    }
    return NULL;
}

const char **cli_values(const cli_args *args, const char *name)
{
    const char **values = eep_alloc(args->given_count + 1, sizeof(char *));
    for (size_t i = 0, count = 0; i < args->given_count; i++) {
        if (strcmp(args->given[i].option->name, name) == 0) {
            values[count++] = args->given[i].value;
        }
    }
    return values;
}

bool cli_number(const cli_args *args, const char *name, uint64_t min, uint64_t max, uint64_t *value,
                eep_error *err)
{
    const char *text = cli_value(args, name);
    if (text && (!eep_parse_uint(text, value) || *value < min || *value > max)) {
        return eep_fail(err, EEP_BAD_INPUT,
                        "--%s is \"%s\"; expected a whole number from %" PRIu64 " to %" PRIu64, name, text,
                        min, max);
    }
    return true;
}

bool cli_fpu(const cli_args *args, eep_fpu_model *model, eep_error *err)
{
    const char *text = cli_value(args, "fpu");
    return !text || eep_fpu_parse(text, model) ||
           eep_fail(err, EEP_BAD_INPUT, "--fpu is \"%s\"; expected manual, console or ieee", text);
}
