/* The state of the two coprocessors, apart from what is in the machine's slots. */
#ifndef EEP_EMU_UNITS_H
#define EEP_EMU_UNITS_H

#include "emu/system.h"
#include "fpu/unit.h"

/* FCR31 is kept in parts, so that the common operations can each store theirs without reading it. */
typedef struct {
    uint32_t range_flags; /* O and U */
    uint32_t other_flags; /* all but those and C */
    bool acc_overflowed;  /* see marked_accumulator */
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
    eep_quad pending;
    uint32_t acc_overflowed; /* the hidden mark of each lane of ACC; x is bit 0 */
    /* Translated code keeps its last result in place of the flags that follow from it. So call
     * eep_vu0_settle_flags before touching `mac` or `status`. */
    uint32_t pending_lanes; /* those written, with LANES_PRESENT; or 0 */
    bool sticky_flags_full; /* the sticky Z and S are known to be set */
    uint32_t mac, status, clip;
    uint32_t r; /* its 23 bits */
    uint32_t fbrst, cmsar0, cmsar1;
    uint16_t vi[16];
} eep_vu0;

/* Is added to a set of lanes, so that even the empty set is not 0. */
enum {
    LANES_PRESENT = 16
};

/* An op names a vector register by its offset in units that the host's addressing scales for nothing: 8 bytes
 * for a whole register, and 4 for one lane. */
static inline unsigned vector_slot(unsigned index)
{
    return 2 * index;
}
static inline unsigned lane_slot(unsigned index, unsigned lane)
{
    return 4 * index + lane;
}

/* An overflow leaves the largest number, which translated code never writes. So it need not clear the mark.
 */
static inline eep_fpu_accumulator marked_accumulator(uint32_t bits, bool mark)
{
    return (eep_fpu_accumulator){bits, mark && eep_fpu_abs(bits) == EEP_FPU_MAX};
}

void eep_vu0_settle_flags(eep_vu0 *vu);

/* Writes the lanes of vector register `index` that the instruction names. */
void eep_vu0_write(eep_vu0 *vu, unsigned index, uint32_t word, eep_quad value);

#endif
