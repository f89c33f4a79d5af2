/* The user's --stub and --no-stub, each written [KIND:]FUNCTION, and --stub with an optional =VALUE. */
#ifndef EEP_RUN_STUBS_H
#define EEP_RUN_STUBS_H

#include <eeparity/target.h>

/* Whether --no-stub takes this one of the kind's stubs away. */
bool eep_stub_dropped(const eep_target *target, const eep_kind *kind, const eep_setup *setup,
                      const eep_program *program, const char *function);

#endif
