/* The options and operands that choose a command's cases. */
#ifndef EEP_CLI_SELECTION_H
#define EEP_CLI_SELECTION_H

#include "cli/cli.h"
#include "run/plan.h"

/* --cases, --story, --edges, --random, --seed, --all, --kind, --shard, -j */
extern const cli_option cli_selection_options[];

/* Makes the plan, and appends to *words what it is of. With `keep_repeats` a case runs as often as it is
 * listed. Free the plan even on failure. */
bool cli_plan_make(const cli_args *args, eep_worker *worker, bool keep_repeats, eep_plan *plan,
                   eep_buffer *words, eep_error *err);
void cli_plan_free(eep_plan *plan);

/* -j, or else the number of processors that this process may use. */
bool cli_threads(const cli_args *args, unsigned *threads, eep_error *err);

/* Appends the operands as lines, each followed by a NUL, and returns how many. A case or an address that was
 * typed without quotes is put together again. */
size_t cli_operand_lines(const cli_args *args, eep_buffer *lines);

bool cli_check_kinds(const eep_sides *sides, const char *const *kinds, eep_error *err);

#endif
