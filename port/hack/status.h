/* How a stage ends a generator early: it fills in the status and returns false. */
#ifndef EEP_PORT_HACK_STATUS_H
#define EEP_PORT_HACK_STATUS_H

#include <eeparity/hack.h>

#define HACK_SUCCESS ((eep_hack_status){EEP_HACK_OK, NULL})

static inline bool hangs(eep_hack_status *status, const char *reason)
{
    *status = (eep_hack_status){EEP_HACK_HANG, reason};
    return false;
}

static inline bool is_invalid(eep_hack_status *status, const char *reason)
{
    *status = (eep_hack_status){EEP_HACK_INVALID, reason};
    return false;
}

/* Whether a table of `count` rows can be drawn from. */
static inline bool is_drawable(size_t count)
{
    return count > 0 && count <= INT32_MAX;
}

#endif
