/* The built-in target for .hack//Infection and its sequels. docs/hack.md describes it. */
#ifndef EEP_TARGETS_HACK_TARGET_H
#define EEP_TARGETS_HACK_TARGET_H

#include <eeparity/target.h>

extern const eep_target eep_hack_target;

/* See eep_default_target_help. */
const char *eep_hack_help(const char *command);

#endif
