#ifndef EEP_DIFF_RESOLVED_CASE_H
#define EEP_DIFF_RESOLVED_CASE_H

#include <eeparity/target.h>

/* A case that is ready to run. */
typedef struct {
    const eep_kind *kind;
    char text[EEP_CASE_TEXT]; /* canonical */
    eep_case params;
    eep_case altered; /* the params that the port gets instead, under --with */
} eep_resolved_case;

#endif
