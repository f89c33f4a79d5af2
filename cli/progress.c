#include "cli/progress.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

enum {
    BAR_WIDTH = 16
};

static void add_duration(eep_buffer *line, double seconds)
{
    long whole = lround(fmin(seconds, 1e9));
    eep_buffer_printf(line, "%ld:%02ld:%02ld", whole / 3600, whole / 60 % 60, whole % 60);
}

static void describe(const eep_progress *p, eep_buffer *line)
{
    eep_buffer_printf(line, "%.1f%%, %" PRId64 " mismatched, ",
                      100.0 * (double)p->batches_done / (double)p->batches, p->mismatched);
    if (p->errors) {
        eep_buffer_printf(line, "%" PRId64 " error%s, ", p->errors, p->errors == 1 ? "" : "s");
    }
    eep_buffer_printf(line, "%.0f cases/s, ", (double)p->cases_now / p->seconds);
    if (p->batches_now) {
        add_duration(line, p->seconds * (double)(p->batches - p->batches_done) / (double)p->batches_now);
        eep_buffer_puts(line, " left, ");
    }
    eep_buffer_printf(line, "%" PRId64 " done", p->cases);
}

bool cli_progress_due(cli_progress *state, double seconds)
{
    /* In a log the lines grow rarer, from one in 5 seconds to one a minute. */
    double interval = isatty(STDERR_FILENO) ? 0.2 : fmin(fmax(state->shown_at / 4, 5), 60);
    if (seconds - state->shown_at < interval) {
        return false;
    }
    state->shown_at = seconds;
    return true;
}

void cli_progress_put(cli_progress *state, uint64_t done, uint64_t total, const char *text)
{
    bool terminal = isatty(STDERR_FILENO);
    eep_buffer line = {0};
    if (terminal) {
        int filled = (int)(BAR_WIDTH * done / total);
        eep_buffer_printf(&line, "[%-*.*s] ", BAR_WIDTH, filled, "################");
    }
    eep_buffer_puts(&line, text);
    struct winsize size = {0};
    if (terminal) {
        ioctl(STDERR_FILENO, TIOCGWINSZ, &size);
        fprintf(stderr, "\r%.*s\033[K", size.ws_col ? size.ws_col - 1 : 79, line.data);
    } else {
        fprintf(stderr, "progress: %s\n", line.data);
    }
    state->bar_visible = terminal;
    eep_buffer_free(&line);
}

void cli_progress_show(cli_progress *state, const eep_progress *progress)
{
    if (cli_progress_due(state, progress->seconds)) {
        eep_buffer line = {0};
        describe(progress, &line);
        cli_progress_put(state, progress->batches_done, progress->batches, line.data);
        eep_buffer_free(&line);
    }
}

void cli_progress_hide(cli_progress *state)
{
    if (state->bar_visible) {
        fputs("\r\033[K", stderr);
    }
    state->bar_visible = false;
}
