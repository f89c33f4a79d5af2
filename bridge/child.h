/* A child process on three pipes, which cannot block, signal or outlive this one. */
#ifndef EEP_BRIDGE_CHILD_H
#define EEP_BRIDGE_CHILD_H

#include <sys/types.h>

#include <eeparity/error.h>

#include "base/buffer.h"

/* A zeroed child is not running. */
typedef struct {
    pid_t pid;   /* 0 unless it has been started and not stopped */
    pid_t guard; /* leads its process group, and kills that when `lifeline` closes */
    int lifeline;
    int input[2]; /* with the reading end kept open here too, a write never raises SIGPIPE */
    int output, errors;
    bool exited;
    int status; /* once it has exited, as a shell gives it: 128 + N after signal N */

    double time_left;    /* seconds; the caller sets it, and waiting uses it up */
    eep_buffer unsent;   /* the caller adds what the child should read */
    eep_buffer received; /* and removes what it has dealt with */
    eep_buffer error_tail;
} eep_child;

typedef enum {
    EEP_CHILD_BUSY,
    EEP_CHILD_ENDED, /* it has exited or closed its output, all of which has been received */
    EEP_CHILD_LATE,  /* no time is left */
} eep_child_state;

bool eep_child_start(eep_child *child, const char *const *argv, eep_error *err);

/* Sends and receives what can be, waiting at most `seconds` for something to do. */
eep_child_state eep_child_pump(eep_child *child, double seconds);

/* Whether it has read all that was sent. */
bool eep_child_has_read(const eep_child *child);

/* Closes its input and gives it `seconds` to exit, then kills it and all that it started. `exited`, `status`
 * and the buffers stay as they then are. Does nothing to a child that is not running. */
void eep_child_stop(eep_child *child, double seconds);

/* Appends the last few kilobytes of its standard error, printable. */
void eep_child_errors(const eep_child *child, eep_buffer *out);

void eep_child_free(eep_child *child);

#endif
