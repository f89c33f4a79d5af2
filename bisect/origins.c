/* Each register and each word of RAM carries the pc of the float arithmetic that made its value, or 0. */
#include "base/memory.h"
#include "bisect/diagnose.h"

enum {
    OP_COP1 = 0x11,
    OP_LQ = 0x1E,
    OP_SQ = 0x1F,
    OP_LW = 0x23,
    OP_SB = 0x28,
    OP_SW = 0x2B,
    OP_SWR = 0x2E,
    OP_LWC1 = 0x31,
    OP_LD = 0x37,
    OP_SWC1 = 0x39,
    OP_SQC2 = 0x3E,
    OP_SD = 0x3F,

    COP1_MFC1 = 0x00,
    COP1_MTC1 = 0x04,
    COP1_SINGLE = 0x10,
    COP1_WORD = 0x14,
    SINGLE_MOV = 0x06,
    SINGLE_ADDA = 0x18,
    SINGLE_MULA = 0x1A,
    SINGLE_MADDA = 0x1E,
    SINGLE_MSUBA = 0x1F,
    SINGLE_FIRST_COMPARE = 0x30,

    LANES = 4,
    RAM_WORDS = EEP_RAM_SIZE / 4,
};

/* Integer instructions are not followed. A register keeps its origins while it holds what was put there. */
typedef struct {
    uint32_t origins[LANES];
    uint32_t low_word;
} carrier;

struct eep_origins {
    eep_machine *m;
    uint32_t *ram;
    uint32_t floats[32];
    carrier integers[32];
};

/* RAM's mirrors share its words; anything else, such as the scratchpad, is RAM_WORDS or more. */
static size_t word_at(uint32_t address)
{
    return (address & 0x1FFFFFFF) / 4;
}

uint32_t eep_origin_of(const eep_origins *origins, uint32_t address)
{
    return word_at(address) < RAM_WORDS ? origins->ram[word_at(address)] : 0;
}

static void set_origin(eep_origins *o, uint32_t address, uint32_t pc)
{
    if (eep_origin_of(o, address) != pc && word_at(address) < RAM_WORDS) {
        o->ram[word_at(address)] = pc;
    }
}

static uint32_t carried(const eep_origins *o, unsigned reg, unsigned lane)
{
    const carrier *c = &o->integers[reg];
    return c->low_word == (uint32_t)eep_machine_reg(o->m, reg) ? c->origins[lane] : 0;
}

static void follow_load(eep_origins *o, unsigned reg, uint32_t address, unsigned lanes)
{
    o->integers[reg] = (carrier){0};
    for (unsigned lane = 0; lane < lanes && word_at(address) < RAM_WORDS - LANES; lane++) {
        o->integers[reg].origins[lane] = eep_origin_of(o, address + 4 * lane);
        o->integers[reg].low_word = eep_machine_load32(o->m, (uint32_t)word_at(address) * 4);
    }
}

static void follow_store(eep_origins *o, unsigned reg, uint32_t address, unsigned lanes)
{
    for (unsigned lane = 0; lane < lanes; lane++) {
        set_origin(o, address + 4 * lane, carried(o, reg, lane));
    }
}

static void follow_cop1(eep_origins *o, uint32_t pc, uint32_t word)
{
    unsigned format = word >> 21 & 31;
    unsigned rt = word >> 16 & 31;
    unsigned fs = word >> 11 & 31;
    unsigned function = word & 63;
    bool to_accumulator = (function >= SINGLE_ADDA && function <= SINGLE_MULA) || function == SINGLE_MADDA ||
                          function == SINGLE_MSUBA;
    if (format == COP1_MFC1) {
        o->integers[rt] = (carrier){{o->floats[fs]}, eep_machine_freg(o->m, fs).bits};
    } else if (format == COP1_MTC1) {
        o->floats[fs] = carried(o, rt, 0);
    } else if ((format == COP1_SINGLE || format == COP1_WORD) && !to_accumulator &&
               function < SINGLE_FIRST_COMPARE) {
        o->floats[word >> 6 & 31] = function == SINGLE_MOV ? o->floats[fs] : pc;
    }
}

static unsigned lanes_of(unsigned op)
{
    return op == OP_LQ || op == OP_SQ || op == OP_SQC2 ? 4 : op == OP_LD || op == OP_SD ? 2 : 1;
}

static void follow(eep_machine *m, uint32_t pc, uint32_t word, void *data)
{
    eep_origins *o = data;
    unsigned op = word >> 26;
    if (op < OP_COP1) {
        return;
    }
    unsigned rt = word >> 16 & 31;
    unsigned lanes = lanes_of(op);
    uint32_t address =
        ((uint32_t)eep_machine_reg(m, word >> 21 & 31) + (uint32_t)(int16_t)word) & -(4 * lanes);
    if (op == OP_COP1) {
        follow_cop1(o, pc, word);
    } else if (op == OP_LWC1) {
        o->floats[rt] = eep_origin_of(o, address);
    } else if (op == OP_SWC1) {
        set_origin(o, address, o->floats[rt]);
    } else if (op == OP_LW || op == OP_LD || op == OP_LQ) {
        follow_load(o, rt, address, lanes);
    } else if (op == OP_SW || op == OP_SD || op == OP_SQ) {
        follow_store(o, rt, address, lanes);
    } else if ((op >= OP_SB && op <= OP_SWR) || op == OP_SQC2) {
        follow_store(o, 0, address, lanes);
    }
}

eep_origins *eep_origins_create(eep_machine *m)
{
    eep_origins *origins = eep_alloc(1, sizeof *origins);
    origins->m = m;
    origins->ram = eep_alloc(RAM_WORDS, sizeof *origins->ram);
    eep_machine_trace(m, follow, origins);
    return origins;
}

void eep_origins_destroy(eep_origins *origins)
{
    if (origins) {
        eep_machine_trace(origins->m, NULL, NULL);
        free(origins->ram);
        free(origins);
    }
}
