/* Steps through one run of the original, to learn which edits could matter and which to try first. */
#ifndef EEP_BISECT_SURVEY_H
#define EEP_BISECT_SURVEY_H

#include "bisect/edits.h"
#include "run/timeline.h"

/* Gives the edits that change something before the draws diverge, the most promising first: those that are
 * light, and that come into play shortly before the first difference. *last gets the instruction that ran
 * just before that. The survey is cut short at `deadline`, by CLOCK_MONOTONIC. */
eep_edits eep_survey(eep_observer *observer, const eep_resolved_case *resolved, const eep_timeline *timeline,
                     const eep_clues *clues, double deadline, uint32_t *last);

#endif
