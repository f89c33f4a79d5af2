/* What `equiv` prints as text, and the command that replays a difference. */
#ifndef EEP_CLI_EQUIV_OUTPUT_H
#define EEP_CLI_EQUIV_OUTPUT_H

#include "cli/cli.h"
#include "equiv/project.h"
#include "reports/equiv_run.h"

/* eeparity's arguments that show the row's difference again, then NULL; or NULL if it has none. They are one
 * block, which the caller frees. */
const char **cli_equiv_replay(const cli_args *args, const eep_unit *unit, const eep_equiv_row *row);

/* Appends the options that can change a verdict, but for --fpu. */
void cli_equiv_adjustments(const cli_args *args, eep_buffer *out);

/* Appends nothing for a row that the summary says enough about. */
void cli_equiv_row_text(const cli_args *args, const eep_equiv_row *row, eep_buffer *out);

void cli_equiv_print_summary(const cli_args *args, const eep_equiv_run *run, const eep_project *project);

#endif
