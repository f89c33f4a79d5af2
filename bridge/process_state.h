/* What the two kinds of outside port share. */
#ifndef EEP_BRIDGE_PROCESS_STATE_H
#define EEP_BRIDGE_PROCESS_STATE_H

#include "bridge/child.h"
#include "bridge/process.h"

enum {
    EEP_REPLY_LIMIT = 16 << 20,         /* bytes */
    EEP_TRACED_REPLY_LIMIT = 192 << 20, /* with draws */
    EEP_VERSION_LIMIT = 1024,
};

struct eep_port_process {
    eep_port_spec spec;
    const _Atomic bool *abandon; /* may be NULL */
    eep_child child;
    bool fresh;    /* the process has not finished a case yet */
    bool died;     /* in this case */
    int killed_by; /* the signal that ended it in this case, if that may have come from outside */
    eep_buffer errors, version;
};

/* Each of these that returns false has made `out` a fault, after which the process is of no more use. */

bool eep_process_start(eep_port_process *port, const char *const *argv, eep_snapshot *out);

/* Waits for more output, until the port ends, is late, or has written more than a reply may hold. */
bool eep_process_receive(eep_port_process *port, bool traced, eep_snapshot *out);

/* Replaces whatever `out` holds. `summary` is the same for every failure of its sort. */
bool eep_process_fail(eep_snapshot *out, const char *summary, const char *format, ...) EEP_PRINTF(3);

/* The same for what says nothing about the case: see eep_snapshot_halt. */
bool eep_process_halt(eep_snapshot *out, const char *format, ...) EEP_PRINTF(2);

bool eep_process_run_command(eep_port_process *port, const eep_resolved_case *resolved, eep_trace *trace,
                             eep_snapshot *out);
bool eep_process_run_library(eep_port_process *port, const eep_resolved_case *resolved, eep_trace *trace,
                             eep_snapshot *out);

/* Starts the library's host, and waits until it has loaded the library. */
bool eep_process_load_library(eep_port_process *port, eep_snapshot *out);

/* Sets an outcome other than EEP_OK that the port itself gave, with its own words, which may be "". */
void eep_process_outcome(eep_snapshot *out, eep_outcome outcome, const char *message);

/* Reads a command's reply, without its newline. `version` is left alone if the reply has none. */
bool eep_reply_parse(const eep_resolved_case *resolved, const eep_filter *filter, const char *line,
                     size_t size, eep_trace *trace, eep_buffer *version, eep_snapshot *out);

#endif
