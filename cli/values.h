/* The values and the memory that a user types for a call. */
#ifndef EEP_CLI_VALUES_H
#define EEP_CLI_VALUES_H

#include <eeparity/call.h>

#include "cli/cli.h"

typedef struct {
    const char *text; /* as typed */
    uint32_t address, size;
    bool guarded; /* it is an out: buffer */
} cli_range;

/* WHERE:SIZE, all of which must be memory. */
bool cli_parse_range(eep_machine *m, const char *text, cli_range *range, eep_error *err);

/* An argument or a stub's result. Strings and buffers go to the machine's heap, and *out, if given, gets the
 * range of an out: buffer. */
bool cli_parse_value(eep_machine *m, const char *text, eep_value *value, cli_range *out, eep_error *err);

/* Fails the machine if the guest wrote past the end of an out: buffer. */
bool cli_check_guard(eep_machine *m, const cli_range *range);

/* Obeys --heap, --stack and --set, in that order. */
bool cli_lay_out_memory(const cli_args *args, eep_machine *m, eep_error *err);

#endif
