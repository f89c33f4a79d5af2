/* The targets that are part of the program. */
#ifndef EEP_TARGETS_BUILTIN_H
#define EEP_TARGETS_BUILTIN_H

#include <eeparity/target.h>

#define EEP_BUILTIN_TARGETS "hack, psz"

/* The target of this name, the default one for NULL, or NULL if there is none. */
const eep_target *eep_builtin_target(const char *name);

#endif
