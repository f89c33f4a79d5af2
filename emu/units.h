/* The state of the two coprocessors, apart from what is in the machine's slots. */
#ifndef EEP_EMU_UNITS_H
#define EEP_EMU_UNITS_H

#include "emu/system.h"

/* FCR31 is kept in parts, so that the common operations can each store theirs without reading it. */
typedef struct {
    uint32_t range_flags; /* O and U */
    uint32_t other_flags; /* all but those and C */
} eep_cop1;

enum {
    VF_DISCARD = 32, /* translated code writes here in place of vf0 */
    VF_ACC,
    VF_SCALARS, /* I and Q, so that they broadcast as any lane does */
    VF_COUNT,
    LANE_I = 0,
    LANE_Q = 1,
};

typedef struct {
    _Alignas(16) eep_quad vf[VF_COUNT];
    uint32_t acc_overflowed; /* the hidden mark of each lane of ACC; x is bit 0 */
    /* Flags that translated code has yet to put in `mac` and `status`: four zero bits, then four sign bits,
     * each with x lowest. Call eep_vu0_settle_flags before touching either register. */
    uint32_t last_flags; /* of the last result, with VU_FLAGS_PENDING */
    uint32_t all_flags;  /* of every result and product */
    uint32_t mac, status, clip;
    uint32_t r; /* its 23 bits */
    uint32_t fbrst, cmsar0, cmsar1;
    uint16_t vi[16];
} eep_vu0;

enum {
    VU_FLAGS_PENDING = 0x100
};

void eep_vu0_settle_flags(eep_vu0 *vu);

/* Writes the lanes of vector register `index` that the instruction names. */
void eep_vu0_write(eep_vu0 *vu, unsigned index, uint32_t word, eep_quad value);

#endif
