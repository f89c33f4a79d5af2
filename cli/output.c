/* Messages and JSON on their way to the terminal. */
#include "cli/cli.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

/* A message may quote a user's file, so it is made printable first. */
static void say(const char *prefix, const char *message)
{
    eep_buffer line = {0};
    eep_buffer_printable(&line, message, strlen(message));
    fprintf(stderr, "eeparity: %s%s\n", prefix, eep_buffer_text(&line));
    eep_buffer_free(&line);
}

int cli_fail(const eep_error *err)
{
    say("", err->message);
    return CLI_EXIT_ERROR;
}

int cli_usage(const cli_args *args, const char *format, ...)
{
    char message[1024];
    va_list list;
    va_start(list, format);
    vsnprintf(message, sizeof message, format, list);
    va_end(list);
    eep_error err;
    eep_fail(&err, EEP_BAD_INPUT, "%s (see: eeparity %s --help)", message, args->command->name);
    return cli_fail(&err);
}

void cli_warn(const char *format, ...)
{
    char message[2048];
    va_list list;
    va_start(list, format);
    vsnprintf(message, sizeof message, format, list);
    va_end(list);
    say("warning: ", message);
}

void cli_print_json(json_t *value)
{
    eep_buffer line = {0};
    eep_json_append(&line, value);
    puts(eep_buffer_text(&line));
    eep_buffer_free(&line);
}
