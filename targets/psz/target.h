/* The built-in target for Phantasy Star Zero's free fields. docs/psz.md describes it. */
#ifndef EEP_TARGETS_PSZ_TARGET_H
#define EEP_TARGETS_PSZ_TARGET_H

#include <eeparity/target.h>

extern const eep_target eep_psz_target;

#endif
