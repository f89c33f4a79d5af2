/* The picture of a case: labelled panels of the original, the port and their difference. */
#ifndef EEP_RUN_PICTURE_H
#define EEP_RUN_PICTURE_H

#include "reports/picture.h"
#include "run/worker.h"

/* If either snapshot is NULL, the other stands alone. `note` is a line for the foot, or NULL. False if the
 * kind has no `draw`. */
bool eep_draw_case(const eep_sides *sides, const eep_resolved_case *resolved, const eep_snapshot *original,
                   const eep_snapshot *port, const char *note, eep_picture *sheet);

/* The same, appended as a PNG file. */
bool eep_picture_of_case(const eep_sides *sides, const eep_resolved_case *resolved,
                         const eep_snapshot *original, const eep_snapshot *port, eep_buffer *png);

#endif
