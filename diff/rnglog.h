/* A log of RNG calls: a game's own, as text or JSON, or one of our traces. docs/align.md has the formats. */
#ifndef EEP_DIFF_RNGLOG_H
#define EEP_DIFF_RNGLOG_H

#include <eeparity/error.h>

#include "diff/trace.h"

enum {
    EEP_RNGLOG_SIZE_LIMIT = 1 << 30,
    EEP_RNGLOG_CALL_LIMIT = 1 << 25,
    EEP_RNGLOG_FUNCTION_LIMIT = 1 << 20,
    EEP_RNGLOG_CALL_LENGTH = 255, /* of a call's name, arguments and result together */
};

typedef struct {
    uint32_t offset;   /* of its line in `text` */
    uint32_t function; /* its number in `functions` plus 1, or 0 for none */
} eep_logged_call;

/* A zeroed log is empty and ready. */
typedef struct {
    eep_buffer text; /* an entry a line */
    bool is_trace;   /* one of ours */

    /* Calls are equal if their tokens agree. A trace's token is the bound, and a draw with no bound matches
     * any. */
    uint64_t *tokens;
    eep_logged_call *calls;
    size_t count, token_capacity, call_capacity;
    eep_names functions;
    size_t composites; /* whether kept or not */
    uint64_t unread;   /* a hash of the calls that it has but that cannot be read, or 0 */

    size_t *step_offsets; /* of a JSON log: where in `text` each step begins */
    size_t step_count, step_capacity;

    /* A last line that stops within its call, as far as it goes, without its number and spaces. */
    bool is_cut;
    bool cut_counts; /* it reads as a call, and is the last of `calls` */
    size_t cut_offset;
    char cut[EEP_RNGLOG_CALL_LENGTH + 1];

    eep_buffer warnings; /* one a line */
} eep_rnglog;

/* Each fills a zeroed log, to be freed even on failure. A log without calls is an error. `composites` keeps
 * the calls that are made of other calls; `name` is for messages. */
bool eep_rnglog_parse(eep_rnglog *log, const char *name, const char *bytes, size_t size, bool composites,
                      eep_error *err);
bool eep_rnglog_read(eep_rnglog *log, const char *path, bool composites, eep_error *err);
void eep_rnglog_free(eep_rnglog *log);

/* Gives the text that follows draw `index` in its line, such as a call stack; NULL for none. */
typedef const char *eep_draw_remark(const void *data, size_t index);

/* Fills a zeroed log from a trace, which may be empty. Its `text` is the trace as a file. */
void eep_rnglog_of_trace(eep_rnglog *log, const eep_trace *trace, eep_draw_remark *remark, const void *data);

/* If the log's last line is cut off where `other` has a last call that begins alike, takes it to be that. */
void eep_rnglog_complete(eep_rnglog *log, const eep_rnglog *other);

/* The function that made a call, or NULL. */
const char *eep_rnglog_function(const eep_rnglog *log, size_t index);

/* The RNG's state after a call, if the log is a trace that has it. */
bool eep_rnglog_state(const eep_rnglog *log, size_t index, uint64_t *state);

/* Where a call is in its file: the step of a JSON log, from 0, or the line of a text, from 1. */
size_t eep_rnglog_place(const eep_rnglog *log, size_t index);

/* For the readers: turns the JSON in log->text into an entry a line. */
bool eep_rnglog_flatten(eep_rnglog *log, eep_error *err);

/* For the readers: adds to `unread`. */
void eep_rnglog_pass_over(eep_rnglog *log, const void *calls, size_t size);

#endif
