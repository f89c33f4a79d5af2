/* The rig: a target, its disc and the two sides to compare. Once open it is only read, so threads share it.
 */
#ifndef EEP_RUN_SIDES_H
#define EEP_RUN_SIDES_H

#include <eeparity/check.h>

#include "diff/compare.h"

typedef struct eep_expectations eep_expectations;

/* An outside port. With neither a command nor a library, the port is the built-in one. */
typedef struct {
    const char *command;
    const char *library;
    const char *host;  /* the eeparity program, which loads a library in a process of its own */
    double time_limit; /* seconds for one case */
} eep_port_spec;

/* The caller fills in the first group of members, and zeroes the rest. */
typedef struct {
    const char *target_name;             /* a built-in target or a library's path; NULL for the default */
    const eep_supplied_target *supplied; /* if set, it is the target */
    eep_setup setup;
    const char *const *overlays; /* each --overlay, then NULL */
    bool fpu_given;              /* else setup.fpu becomes that of the digests, or the target's */
    bool require_game, fail_on_skip;
    eep_port_spec port;
    const char *const *expect_files; /* digests, which take the original's place; then NULL */
    eep_filter filter;
    const char *const *with; /* each --with KEY=VALUE, then NULL */
    char *own_data_folder;   /* for the caller to free: a target library replaces setup.data_folder */

    const eep_target *target;
    void *library;
    char *library_folder;
    bool has_disc; /* false if the digests made one needless; `opened` then has only their disc's name */
    eep_opened opened;
    eep_program *own_program; /* loaded for a target that has no `open` */
    eep_expectations *expectations;
    const char *expect; /* how a message names their files */
} eep_rig;

/* Finds the target and settles the float model; this is the first step of eep_rig_open. */
bool eep_rig_find_target(eep_rig *rig, eep_error *err);

/* Close the rig even if this fails. */
bool eep_rig_open(eep_rig *rig, eep_error *err);
void eep_rig_close(eep_rig *rig);

/* The target's kind of this name, or NULL with a message that lists the kinds. `err` may be NULL. */
const eep_kind *eep_rig_kind(const eep_rig *rig, const char *name, eep_error *err);

/* Checks a line that is one case. *full gets it with every default, and `text` its canonical form. */
const eep_kind *eep_rig_read_case(const eep_rig *rig, const char *line, eep_case *full,
                                  char text[EEP_CASE_TEXT], eep_error *err);

/* Sets each key of --with that is among `keys`. */
bool eep_rig_alter_case(const eep_rig *rig, const eep_key *keys, eep_case *c, eep_error *err);

/* Whether the target is a library or is supplied, and so not built in. */
bool eep_rig_is_users(const eep_rig *rig);

/* Whether the port is the command that a supplied target brings. */
bool eep_rig_has_supplied_port(const eep_rig *rig);

/* Appends the options that change what a side does or what is compared, each after a space. */
void eep_rig_adjustments(const eep_rig *rig, eep_buffer *out);

bool eep_rig_alters_cases(const eep_rig *rig);
bool eep_rig_has_outside_port(const eep_rig *rig);

/* Whether this kind's original can be run. */
bool eep_rig_has_original(const eep_rig *rig, const eep_kind *kind);

#endif
