/* The targets that are part of the program. */
#ifndef EEP_TARGETS_BUILTIN_H
#define EEP_TARGETS_BUILTIN_H

#include <eeparity/target.h>

/* The default comes first, and NULL last. */
extern const eep_target *const eep_built_in_targets[];

/* What the default target adds to a command's --help, as indented lines, or NULL. */
const char *eep_default_target_help(const char *command);

#endif
