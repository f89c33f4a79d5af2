/* The two sides of a check: a target with its disc, and a port. Once open they are only read, so threads
 * share them. */
#ifndef EEP_RUN_SIDES_H
#define EEP_RUN_SIDES_H

#include <eeparity/check.h>

#include "bridge/digests.h"
#include "bridge/process.h"

/* The caller fills in the first group of members, and zeroes the rest. */
typedef struct {
    const char *target_name;             /* a built-in target or a library's path; NULL for the default */
    const eep_target *const *built_in;   /* the default first, then NULL */
    const eep_supplied_target *supplied; /* if set, it is the target */
    eep_setup setup;
    const char *const *overlays; /* each --overlay, then NULL */
    const char *state;           /* a saved state's file, or NULL */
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
    eep_digests *digests;
    const char *expect; /* how a message names their files */
} eep_sides;

/* Finds the target and settles the float model; this is the first step of eep_sides_open. */
bool eep_sides_find_target(eep_sides *sides, eep_error *err);

/* Close the sides even if this fails. */
bool eep_sides_open(eep_sides *sides, eep_error *err);
void eep_sides_close(eep_sides *sides);

/* The target's kind of this name, or NULL with a message that lists the kinds. `err` may be NULL. */
const eep_kind *eep_sides_kind(const eep_sides *sides, const char *name, eep_error *err);

/* Checks a line that is one case. *full gets it with every default, and `text` its canonical form. */
const eep_kind *eep_sides_read_case(const eep_sides *sides, const char *line, eep_case *full,
                                    char text[EEP_CASE_TEXT], eep_error *err);

/* Writes what players call a case, as one printable line, and returns `title`; NULL if it has none. */
const char *eep_sides_title(const eep_sides *sides, const char *line, char title[EEP_CASE_TEXT]);

/* Sets each key of --with that is among `keys`. */
bool eep_sides_alter_case(const eep_sides *sides, const eep_key *keys, eep_case *c, eep_error *err);

/* Whether the target is a library or is supplied, and so not built in. */
bool eep_sides_is_users(const eep_sides *sides);

/* Whether the port is the command that a supplied target brings. */
bool eep_sides_has_supplied_port(const eep_sides *sides);

/* Appends the options that change what a side does or what is compared, each after a space. */
void eep_sides_adjustments(const eep_sides *sides, eep_buffer *out);

/* `port`, completed from the open sides. */
eep_port_spec eep_sides_port(const eep_sides *sides);

bool eep_sides_alters_cases(const eep_sides *sides);
bool eep_sides_has_outside_port(const eep_sides *sides);

/* Whether this kind's original can be run. */
bool eep_sides_has_original(const eep_sides *sides, const eep_kind *kind);

#endif
