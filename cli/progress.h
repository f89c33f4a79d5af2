/* A sweep's progress on standard error: a bar on a terminal, and elsewhere a plain line now and then. */
#ifndef EEP_CLI_PROGRESS_H
#define EEP_CLI_PROGRESS_H

#include "run/sweep.h"

/* A zeroed one is ready. */
typedef struct {
    double shown_at;
    bool bar_visible;
} cli_progress;

void cli_progress_show(cli_progress *state, const eep_progress *progress);

/* For other work: whether it is time for a line, and the line. `total` is not 0. */
bool cli_progress_due(cli_progress *state, double seconds);
void cli_progress_put(cli_progress *state, uint64_t done, uint64_t total, const char *text);

/* Takes the bar away, before anything else is printed. */
void cli_progress_hide(cli_progress *state);

#endif
