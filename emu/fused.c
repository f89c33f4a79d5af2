/* Runners for two to four ops at once. A host pays more for the jump between two runners than for what most
 * ops do. fusion.cmake says which sequences have one; each is its ops' own bodies, one after the other. */
#include "emu/dispatch.h"

#define RUNNER(name, count, steps)                                                                           \
    static eep_leave name(eep_machine *m, eep_op *op, int64_t fuel)                                          \
    {                                                                                                        \
        steps return run_op(m, op + (count), fuel);                                                          \
    }
#define FUSE2(a, b) RUNNER(run_##a##_##b, 2, RUN(a, 0) RUN(b, 1))
#define FUSE3(a, b, c) RUNNER(run_##a##_##b##_##c, 3, RUN(a, 0) RUN(b, 1) RUN(c, 2))
#define FUSE4(a, b, c, d) RUNNER(run_##a##_##b##_##c##_##d, 4, RUN(a, 0) RUN(b, 1) RUN(c, 2) RUN(d, 3))
#include "fused.inc"
#undef FUSE2
#undef FUSE3
#undef FUSE4

eep_op_runner *eep_fused_runner(const uint8_t *kinds, size_t count)
{
    uint64_t key = count;
    for (size_t i = 0; i < count; i++) {
        key = key << 8 | kinds[i];
    }
    switch (key) {
#define FUSE2(a, b)                                                                                          \
    case 2 << 16 | OP_##a << 8 | OP_##b:                                                                     \
        return run_##a##_##b;
#define FUSE3(a, b, c)                                                                                       \
    case 3 << 24 | OP_##a << 16 | OP_##b << 8 | OP_##c:                                                      \
        return run_##a##_##b##_##c;
#define FUSE4(a, b, c, d)                                                                                    \
    case UINT64_C(4) << 32 | OP_##a << 24 | OP_##b << 16 | OP_##c << 8 | OP_##d:                             \
        return run_##a##_##b##_##c##_##d;
#include "fused.inc"
    default:
        return NULL;
    }
}
