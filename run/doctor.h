/* What `eeparity doctor` finds out about a disc, for any target. */
#ifndef EEP_RUN_DOCTOR_H
#define EEP_RUN_DOCTOR_H

#include "run/sides.h"

typedef struct {
    eep_finding level;
    char *text;
} eep_finding_line;

/* A zeroed list is empty and ready. */
struct eep_findings {
    eep_finding_line *lines;
    size_t count, capacity;
    size_t problems;
};

void eep_findings_free(eep_findings *findings);

/* "ok", "note" or "problem". */
const char *eep_finding_name(eep_finding level);

/* Opens sides whose target has been found, as far as its disc allows, and adds everything that there is to
 * say about it. Close the sides afterwards. */
void eep_doctor(eep_sides *sides, eep_findings *findings);

#endif
