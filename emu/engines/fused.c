/* Runners for several ops at once. A host pays more for the jump between two runners than for what most ops
 * do. fusion.cmake says which sequences have one; each is its ops' own bodies, one after the other. */
#include "emu/engines/dispatch.h"

#define FUSED(name, count, key, steps) RUNNER(name, count, steps)
#include "fused.inc"
#undef FUSED

/* A sequence's key is a 1 and then its kinds, a byte each. */
#define THEN(key, kind) ((uint64_t)(key) << 8 | (kind))

eep_op_runner *eep_fused_runner(const uint8_t *kinds, size_t count)
{
    uint64_t sequence = 1;
    for (size_t i = 0; i < count; i++) {
        sequence = THEN(sequence, kinds[i]);
    }
    switch (sequence) {
#define FUSED(name, count, key, steps)                                                                       \
    case key:                                                                                                \
        return name;
#include "fused.inc"
    default:
        return NULL;
    }
}
