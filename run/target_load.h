/* Targets from outside. */
#ifndef EEP_RUN_TARGET_LOAD_H
#define EEP_RUN_TARGET_LOAD_H

#include <eeparity/target.h>

/* Loads the target in the file `path`, which is valid until *library is closed with dlclose. Refuses a table
 * that is of another interface version, or that the rest of the program could not rely on. */
bool eep_target_load(const char *path, const eep_target **target, void **library, eep_error *err);

/* Refuses a target that breaks the rules of target.h. */
bool eep_target_check(const eep_target *target, eep_error *err);

#endif
