/* Parses a command's arguments against its option tables. */
#include "cli/cli.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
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

const char *cli_option_form(const cli_option *option, char form[CLI_OPTION_FORM])
{
    char letter[] = {'-', option->letter, ',', ' ', '\0'};
    snprintf(form, CLI_OPTION_FORM, "%s--%s%s%s", option->letter ? letter : "", option->name,
             option->value ? " " : "", option->value ? option->value : "");
    return form;
}

static bool is_operand(const char *word)
{
    return word[0] != '-' || !word[1] || isdigit((unsigned char)word[1]) || word[1] == '.';
}

size_t cli_word_count(const char *const *words)
{
    size_t count = 0;
    while (words[count]) {
        count++;
    }
    return count;
}

bool cli_parse(const cli_command *command, const char *const *words, cli_args *args, eep_error *err)
{
    size_t count = cli_word_count(words);
    *args = (cli_args){.command = command,
                       .operands = eep_alloc(count + 1, sizeof(char *)),
                       .given = eep_alloc(count, sizeof(cli_given))};
    bool only_operands = false;
    for (size_t i = 0; i < count; i++) {
        const char *word = words[i];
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
        if (option->value && !value && i + 1 < count) {
            value = words[++i];
        }
        /* An empty value is usually a script's unset variable. Only a list can mean something by it. */
        if (option->value && (!value || (!*value && !strstr(option->value, ",...")))) {
            return eep_fail(err, EEP_BAD_INPUT, "--%s needs a value: %s", option->name, option->value);
        }
        args->given[args->given_count++] = (cli_given){option, value ? value : ""};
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

const char *cli_replaced(const cli_args *args, const char *name)
{
    for (const cli_given *given = args->given; given < args->given + args->given_count; given++) {
        if (strcmp(given->option->name, name) == 0 && strcmp(given->value, cli_value(args, name)) != 0) {
            return given->value;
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

const char **cli_list(const cli_args *args, const char *name)
{
    eep_buffer joined = {0};
    for (size_t i = 0; i < args->given_count; i++) {
        if (strcmp(args->given[i].option->name, name) == 0) {
            eep_buffer_printf(&joined, "%s,", args->given[i].value);
        }
    }
    /* One block holds the pointers, and after them the text that they point into. */
    size_t slots = joined.size / 2 + 1;
    const char **items = eep_alloc(slots * sizeof(char *) + joined.size + 1, 1);
    char *text = memcpy(items + slots, eep_buffer_text(&joined), joined.size + 1);
    char *rest = NULL;
    for (size_t count = 0; (items[count] = strtok_r(count ? NULL : text, ", ", &rest));) {
        count++;
    }
    eep_buffer_free(&joined);
    return items;
}

void cli_echo(const cli_args *args, const char *name, eep_buffer *out)
{
    for (size_t i = 0; i < args->given_count; i++) {
        const cli_option *option = args->given[i].option;
        if (strcmp(option->name, name) == 0) {
            eep_buffer_printf(out, " --%s%s", name, option->value ? " " : "");
            if (option->value) {
                eep_buffer_quote(out, args->given[i].value);
            }
        }
    }
}

const char *cli_database(const cli_args *args)
{
    return cli_has(args, "db") ? cli_value(args, "db") : "eeparity.db";
}

bool cli_seconds(const cli_args *args, const char *name, double *seconds, eep_error *err)
{
    const char *text = cli_value(args, name);
    if (!text) {
        return true;
    }
    char *unit = NULL;
    *seconds = strtod(text, &unit);
    *seconds *= !*unit || !strcasecmp(unit, "s") ? 1
                : !strcasecmp(unit, "m")         ? 60
                : !strcasecmp(unit, "h")         ? 3600
                                                 : 0;
    return (*seconds > 0 && *seconds <= 1e6) ||
           eep_fail(err, EEP_BAD_INPUT,
                    "--%s is \"%s\"; expected a time such as 0.5, 90s, 15m or 8h, up to 277h", name, text);
}

bool cli_number(const cli_args *args, const char *name, uint64_t min, uint64_t max, uint64_t *value,
                eep_error *err)
{
    return cli_parse_number(name, cli_value(args, name), min, max, value, err);
}

bool cli_parse_number(const char *name, const char *text, uint64_t min, uint64_t max, uint64_t *value,
                      eep_error *err)
{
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
