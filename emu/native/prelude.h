/* What generated code is written in. The build makes this, with the headers that it includes, into one text.
 *
 * A routine keeps each scalar register in a variable, and also stores each result in the machine at once. So
 * it can leave at any instruction with nothing to save, and only has to read the variables again after a
 * call.
 */
#define EEP_NATIVE
#include "emu/engines/vector_ops.h"

#define ROUTINE(name) eep_native_exit name(eep_machine *m, uint32_t pc, int64_t budget)

#define BEGIN                                                                                                \
    uint64_t r0 = 0, unused = 0, next = pc;                                                                  \
    eep_native_exit returned

#define OPERANDS(...) (&(const operands){__VA_ARGS__})

/* `out` is a label: the routine's end, or code that first records the call of a copied function. */
#define LEAVE(to, done, out)                                                                                 \
    {                                                                                                        \
        next = (to);                                                                                         \
        budget -= (done);                                                                                    \
        goto out;                                                                                            \
    }
#define STUCK(at, done, out) LEAVE((at) | NATIVE_STUCK, done, out)
#define JUMP_OUT(from, to, out)                                                                              \
    {                                                                                                        \
        m->came_from = (from);                                                                               \
        LEAVE(to, 0, out)                                                                                    \
    }

#define IS_SETTLED(at, way) USUALLY(m->settled[(at) / 4] & (way))

/* One test for several accesses, whose offsets from `base` lie from `low` to `high`. */
FAST bool spans_ram(uint64_t base, int32_t low, int32_t high, unsigned alignment)
{
    uint64_t least = low < 0 ? -low : 0;
    return USUALLY(base % alignment == 0) &&
           USUALLY(base - least < EEP_RAM_SIZE - (high < 0 ? 0 : high) - least);
}

#define GENERAL(group, row, word) m->groups[group]->rows[row].execute(m, word)

#define LINK(slot, variable, address) m->r.low[slot] = (variable) = (address)

#define RETURNS_TO(address)                                                                                  \
    USUALLY(m->depth != 0 && m->frames[(m->depth - 1) % CALL_CAPACITY].return_address == (address))

/* A guest's call is the host's, but for every so many, which unwinds the host's stack. */
#define CALL(from, to)                                                                                       \
    {                                                                                                        \
        eep_native_code *code = native_code_at(m, to);                                                       \
        push_frame(m, (from) + 8, to, NULL);                                                                 \
        if (RARELY(!code) || RARELY(budget < 0) || RARELY(m->depth % 256 == 0))                              \
            JUMP_OUT(from, to, out)                                                                          \
        returned = code(m, to, budget);                                                                      \
        if (RARELY(returned.pc != (from) + 8) || RARELY(returned.budget < 0))                                \
            return returned;                                                                                 \
        budget = returned.budget;                                                                            \
    }
