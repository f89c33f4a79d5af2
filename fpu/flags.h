/* How the events of unit.h reach the FPU's FCR31 and VU0's MAC, status and clipping registers. Each function
 * takes a register's value and returns its next one. */
#ifndef EEP_FPU_FLAGS_H
#define EEP_FPU_FLAGS_H

#include "fpu/unit.h"

enum {
    EEP_FCR31_CONDITION = 1 << 23,
    EEP_FCR31_RESET = 0x01000001, /* bits that always read as 1 */
    EEP_FCR31_WRITABLE = 0x0083C078,
    EEP_VU_STATUS_STICKY = 0xFC0, /* all that ctc2 writes */
};

EEP_FPU_INLINE uint32_t eep_fcr31_written(uint32_t value)
{
    return (value & EEP_FCR31_WRITABLE) | EEP_FCR31_RESET;
}

/* Replaces the flags in `kinds` by `events`, and adds those to the sticky flags. */
EEP_FPU_INLINE uint32_t eep_fcr31_record(uint32_t fcr31, uint32_t kinds, uint32_t events)
{
    return (fcr31 & ~(kinds << 14)) | (events & kinds) << 14 | (events & kinds) << 3;
}

/* Adds, multiplies and multiply-adds; with no events, also max, min, abs and neg. */
EEP_FPU_INLINE uint32_t eep_fcr31_after_arithmetic(uint32_t fcr31, uint32_t events)
{
    uint32_t sticky_only = events & EEP_FPU_PRODUCT_UNDERFLOW ? EEP_FPU_UNDERFLOW << 3 : 0;
    return eep_fcr31_record(fcr31, EEP_FPU_UNDERFLOW | EEP_FPU_OVERFLOW, events) | sticky_only;
}

/* div, sqrt and rsqrt. That sqrt keeps O and U is a guess: no capture shows it. */
EEP_FPU_INLINE uint32_t eep_fcr31_after_divide(uint32_t fcr31, uint32_t events)
{
    return eep_fcr31_record(fcr31, EEP_FPU_DIVIDE_BY_ZERO | EEP_FPU_INVALID, events);
}

/* One lane's share of MAC, for lane 0 (x) to 3 (w). MAC is the OR of this over the lanes written. */
EEP_FPU_INLINE uint32_t eep_vu_mac_lane(eep_fpu_result result, unsigned lane)
{
    uint32_t flags =
        (eep_fpu_exponent(result.bits) == 0 ? 0x0001 : 0) | (result.bits & EEP_FPU_SIGN ? 0x0010 : 0) |
        (result.events & EEP_FPU_UNDERFLOW ? 0x0100 : 0) | (result.events & EEP_FPU_OVERFLOW ? 0x1000 : 0);
    return flags << (3 - lane);
}

/* `mac` is the new MAC, and `events` the OR of the written lanes' events. */
EEP_FPU_INLINE uint32_t eep_vu_status_after_arithmetic(uint32_t status, uint32_t mac, uint32_t events)
{
    uint32_t now =
        (mac & 0x000F ? 1 : 0) | (mac & 0x00F0 ? 2 : 0) | (mac & 0x0F00 ? 4 : 0) | (mac & 0xF000 ? 8 : 0);
    return (status & ~UINT32_C(0xF)) | now | now << 6 | (events & EEP_VU_STATUS_STICKY);
}

/* vdiv, vsqrt and vrsqrt. */
EEP_FPU_INLINE uint32_t eep_vu_status_after_divide(uint32_t status, uint32_t events)
{
    uint32_t now = (events & EEP_FPU_INVALID ? 0x10 : 0) | (events & EEP_FPU_DIVIDE_BY_ZERO ? 0x20 : 0);
    return (status & ~UINT32_C(0x30)) | now | now << 6;
}

/* vclip: judges x, y and z against the magnitude of w. */
EEP_FPU_INLINE uint32_t eep_vu_clip(uint32_t clip, const uint32_t xyz[3], uint32_t w)
{
    clip = clip << 6 & 0xFFFFFF;
    for (unsigned lane = 0; lane < 3; lane++) {
        if (eep_fpu_value_rank(eep_fpu_abs(xyz[lane])) > eep_fpu_value_rank(eep_fpu_abs(w))) {
            clip |= UINT32_C(1) << (2 * lane + (xyz[lane] >> 31));
        }
    }
    return clip;
}

#endif
