/* An outside port: a process that gets one case at a time, and is started again after it fails. */
#ifndef EEP_BRIDGE_PROCESS_H
#define EEP_BRIDGE_PROCESS_H

#include "diff/compare.h"
#include "diff/resolved_case.h"

/* An outside port. With neither a command nor a library, the port is the built-in one. */
typedef struct {
    const char *command;
    const char *library;
    const char *host;  /* the eeparity program, which loads a library in a process of its own */
    double time_limit; /* seconds for one case */
    eep_fpu_model fpu;
    const eep_filter *filter;
    char *(*tables)(const void *game); /* the target's; NULL if it has none, or no disc */
    const void *game;
} eep_port_spec;

typedef struct eep_port_process eep_port_process;

/* Finds before a run what would fail its every case: a library that is missing or of another version. */
bool eep_process_verify(const eep_port_spec *spec, eep_error *err);

/* The process starts with the first case. Destroying ends it and all that it started; NULL is accepted. */
eep_port_process *eep_process_create(const eep_port_spec *spec);
void eep_process_destroy(eep_port_process *port);

/* Fills the cleared `out`, and `trace` unless that is NULL. A crash, a time-out or a bad reply is EEP_FAULT.
 */
void eep_process_run(eep_port_process *port, const eep_resolved_case *resolved, eep_trace *trace,
                     eep_snapshot *out);

/* Whether the process has answered a case, and so may remember it. */
bool eep_process_is_used(const eep_port_process *port);

/* Ends the process, so that the next case starts another. */
void eep_process_restart(eep_port_process *port);

/* Once *abandon is set, a case fails at once and does not wait for its reply. */
void eep_process_heed(eep_port_process *port, const _Atomic bool *abandon);

const char *eep_process_errors(const eep_port_process *port);
const char *eep_process_version(const eep_port_process *port);

#endif
