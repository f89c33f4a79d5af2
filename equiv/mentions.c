/* Follows the value of each lui, and of $gp, along the function's branches to the instructions that add the
 * low half of an address. */
#include "equiv/mentions.h"

#include <elf.h>
#include <string.h>

#include <eeparity/machine.h>

#include "base/memory.h"

enum {
    WORD_LIMIT = 1 << 16,
    PASS_LIMIT = 32,
};

/* What a register holds. */
enum {
    PLAIN,   /* nothing that is followed */
    UNCLEAR, /* perhaps something that was followed */
    GP,
    UPPER, /* UPPER + i is what the lui in word i loaded */
    INDEXED = 1 << 30,
};

enum {
    SPECIAL = 0,
    REGIMM = 1,
    J = 2,
    JAL = 3,
    BEQ = 4,
    ADDI = 8,
    ADDIU = 9,
    LUI = 15,
    COP0 = 16,
    COP2 = 18,
    DADDIU = 25,
    MMI = 28,
    JR = 8,
    JALR = 9,
    ADDU = 33,
    OR = 37,
    DADDU = 45,
};

/* Sets of opcodes. */
#define OPCODES(first, last) ((UINT64_C(2) << (last)) - (UINT64_C(1) << (first)))
#define LOADS (OPCODES(26, 27) | OPCODES(30, 30) | OPCODES(32, 39) | OPCODES(55, 55))
#define STORES (OPCODES(31, 31) | OPCODES(40, 46) | OPCODES(63, 63))
#define COPROCESSOR_STORES (OPCODES(57, 57) | OPCODES(62, 62))
#define ACCESSES (OPCODES(26, 27) | OPCODES(30, 63))
#define IMMEDIATES (OPCODES(8, 14) | OPCODES(24, 25))
#define LIKELY OPCODES(20, 23)
#define BRANCHES (OPCODES(4, 7) | LIKELY)

typedef struct {
    uint32_t registers[32];
    bool reached;
} state;

typedef struct {
    state before;
    bool targeted;
    uint32_t twin;  /* 1 + a lui of the same value on another path */
    uint32_t lower; /* 1 + the number of a mention that completes this lui */
} word_facts;

typedef struct {
    const eep_code *code;
    uint32_t count;
    word_facts *words;
    state at_switch; /* after any jump through a register */
    bool changed, lost;
} tracker;

typedef struct {
    bool jumps, has_target, always, likely, calls;
    uint32_t target;
} transfer;

static bool among(uint64_t opcodes, uint32_t word)
{
    return opcodes >> (word >> 26) & 1;
}

bool eep_is_store(uint32_t word)
{
    return among(STORES | COPROCESSOR_STORES, word);
}

static uint32_t word_at(const tracker *t, uint32_t i)
{
    uint32_t word = 0;
    if (i < t->count) {
        memcpy(&word, t->code->bytes + (size_t)4 * i, sizeof word);
    }
    return word;
}

/* `next` is the address of the delay slot. */
static transfer transfer_of(uint32_t word, uint32_t next)
{
    uint32_t opcode = word >> 26;
    uint32_t rs = word >> 21 & 31;
    uint32_t rt = word >> 16 & 31;

    if (opcode == J || opcode == JAL) {
        return (transfer){.jumps = true,
                          .has_target = true,
                          .always = opcode == J,
                          .calls = opcode == JAL,
                          .target = (next & 0xF0000000) | word << 6 >> 4};
    }
    if (opcode == SPECIAL && ((word & 63) == JR || (word & 63) == JALR)) {
        return (transfer){.jumps = true, .always = (word & 63) == JR, .calls = (word & 63) == JALR};
    }
    bool by_rt = (opcode == REGIMM && !(rt & 12)) || (opcode >= COP0 && opcode <= COP2 && rs == 8);
    if (!by_rt && !among(BRANCHES, word)) {
        return (transfer){0};
    }
    return (transfer){.jumps = true,
                      .has_target = true,
                      .always = (opcode == BEQ && rs == rt) || (opcode == REGIMM && rt == 1 && !rs),
                      .likely = by_rt ? rt & 2 : among(LIKELY, word),
                      .calls = opcode == REGIMM && rt & 16,
                      .target = next + 4 * (uint32_t)(int16_t)word};
}

bool eep_is_jump(uint32_t word)
{
    return transfer_of(word, 0).jumps;
}

static transfer transfer_at(const tracker *t, uint32_t i)
{
    return transfer_of(word_at(t, i), t->code->address + 4 * i + 4);
}

static uint32_t index_of(const tracker *t, uint32_t address)
{
    return (address - t->code->address) / 4;
}

static bool is_followed_lui(const tracker *t, uint32_t word)
{
    uint64_t value = word << 16;
    return word >> 26 == LUI && value + 0x8000 > t->code->lowest &&
           value <= t->code->highest + UINT64_C(0x8000);
}

static uint32_t join(tracker *t, uint32_t a, uint32_t b)
{
    uint32_t first = a & ~INDEXED;
    uint32_t second = b & ~INDEXED;
    if (first == second) {
        return a | b;
    }
    if (first < UPPER || second < UPPER ||
        (uint16_t)word_at(t, first - UPPER) != (uint16_t)word_at(t, second - UPPER)) {
        return UNCLEAR;
    }
    t->words[EEP_MAX(first, second) - UPPER].twin = EEP_MIN(first, second) - UPPER + 1;
    return EEP_MIN(first, second) | ((a | b) & INDEXED);
}

static void merge(tracker *t, state *into, const state *from)
{
    if (!into->reached) {
        *into = *from;
        t->changed |= from->reached;
    }
    for (unsigned r = 0; from->reached && r < 32; r++) {
        uint32_t joined = join(t, into->registers[r], from->registers[r]);
        t->changed |= joined != into->registers[r];
        into->registers[r] = joined;
    }
}

static void flow_to(tracker *t, uint32_t i, const state *from)
{
    if (i < t->count) {
        merge(t, &t->words[i].before, from);
    }
}

static void execute(const tracker *t, uint32_t i, uint32_t registers[32])
{
    uint32_t word = word_at(t, i);
    uint32_t opcode = word >> 26;
    uint32_t rs = word >> 21 & 31;
    uint32_t rt = word >> 16 & 31;
    uint32_t a = registers[rs];
    uint32_t b = registers[rt];
    if (opcode == SPECIAL || opcode == MMI) {
        uint32_t function = opcode == SPECIAL ? word & 63 : 0;
        bool adds = function == ADDU || function == DADDU;
        uint32_t result = a || b ? UNCLEAR : PLAIN;
        if ((adds || function == OR) && (!rs || !rt)) {
            result = a | b;
        } else if (adds && (!a || !b) && (a | b) >= GP) {
            result = a | b | INDEXED;
        }
        registers[word >> 11 & 31] = result;
    } else if (opcode == LUI) {
        registers[rt] = is_followed_lui(t, word) ? UPPER + i : PLAIN;
    } else if (among(IMMEDIATES, word)) {
        registers[rt] = a && opcode != ADDIU && opcode != DADDIU && opcode != ADDI ? UNCLEAR : PLAIN;
    } else if (among(LOADS, word) || (opcode >= COP0 && opcode <= COP2 && rs < 4)) {
        registers[rt] = PLAIN;
    }
    registers[0] = PLAIN;
    registers[EEP_REG_GP] = GP;
}

/* A call spoils no register here: a compiler that knows the callee may keep a value in any of them. */
static void step(tracker *t, uint32_t i)
{
    if (!t->words[i].targeted && transfer_at(t, i - 2).always) {
        flow_to(t, i, &t->at_switch);
    }
    state now = t->words[i].before;
    if (!now.reached) {
        return;
    }
    execute(t, i, now.registers);
    if (transfer_at(t, i).likely) {
        flow_to(t, i + 2, &now);
    }
    transfer before = transfer_at(t, i - 1);
    if (before.calls) {
        now.registers[EEP_REG_V0] = now.registers[EEP_REG_V0] ? UNCLEAR : PLAIN;
    } else if (before.has_target) {
        flow_to(t, index_of(t, before.target), &now);
    } else if (before.jumps && (word_at(t, i - 1) >> 21 & 31) != EEP_REG_RA) {
        merge(t, &t->at_switch, &now);
    }
    if (before.calls || !(before.always || before.likely)) {
        flow_to(t, i + 1, &now);
    }
}

static void add(eep_mentions *found, eep_mention mention)
{
    found->items = eep_grow(found->items, &found->capacity, found->count + 1, sizeof mention);
    found->items[found->count++] = mention;
}

static void collect(tracker *t, uint32_t i, eep_mentions *found)
{
    uint32_t word = word_at(t, i);
    uint32_t opcode = word >> 26;
    const state *now = &t->words[i].before;
    transfer jump = transfer_at(t, i);
    bool absolute = opcode == J || opcode == JAL;
    if (jump.has_target && (absolute || index_of(t, jump.target) >= t->count)) {
        add(found,
            (eep_mention){.type = absolute ? R_MIPS_26 : R_MIPS_PC16, .at = 4 * i, .address = jump.target});
    }
    bool hides = among(STORES, word) || (opcode >= COP0 && opcode <= COP2 && (word >> 23 & 7) == 1);
    t->lost |= (word && !now->reached) || (hides && now->registers[word >> 16 & 31]);
    uint32_t base = now->registers[word >> 21 & 31];
    if (!base || !(among(ACCESSES, word) || opcode == ADDIU || opcode == DADDIU || opcode == ADDI)) {
        return;
    }
    eep_mention mention = {.at = 4 * i,
                           .address = (uint32_t)(int16_t)word,
                           .direct = among(ACCESSES, word) && !(base & INDEXED)};
    base &= ~INDEXED;
    if (base == UNCLEAR) {
        t->lost = true;
        return;
    }
    mention.type = base == GP ? R_MIPS_GPREL16 : R_MIPS_LO16;
    mention.address += base == GP ? t->code->gp : word_at(t, base - UPPER) << 16;
    if (base != GP) {
        mention.partner = 4 * (base - UPPER);
        t->words[base - UPPER].lower = (uint32_t)found->count + 1;
    }
    add(found, mention);
}

static void collect_upper(tracker *t, uint32_t i, eep_mentions *found)
{
    word_facts *facts = &t->words[i];
    if (!facts->lower && facts->twin) {
        facts->lower = t->words[facts->twin - 1].lower;
    }
    if (facts->lower) {
        eep_mention low = found->items[facts->lower - 1];
        add(found, (eep_mention){R_MIPS_HI16, 4 * i, low.at, low.address, low.direct});
    } else {
        t->lost |= is_followed_lui(t, word_at(t, i));
    }
}

bool eep_find_mentions(const eep_code *code, eep_mentions *found)
{
    found->count = 0;
    tracker t = {.code = code, .count = EEP_MIN(code->size / 4, WORD_LIMIT)};
    t.words = eep_alloc(t.count, sizeof *t.words);
    for (uint32_t i = 0; i < t.count; i++) {
        transfer jump = transfer_at(&t, i);
        if (jump.has_target && index_of(&t, jump.target) < t.count) {
            t.words[index_of(&t, jump.target)].targeted = true;
        }
    }
    flow_to(&t, 0, &(state){.registers[EEP_REG_GP] = GP, .reached = true});
    for (int pass = 0; t.changed && pass < PASS_LIMIT; pass++) {
        t.changed = false;
        for (uint32_t i = 0; i < t.count; i++) {
            step(&t, i);
        }
    }
    for (uint32_t i = 0; i < t.count; i++) {
        collect(&t, i, found);
    }
    for (uint32_t i = 0; i < t.count; i++) {
        collect_upper(&t, i, found);
    }
    free(t.words);
    return !t.lost && !t.changed && code->size / 4 <= WORD_LIMIT;
}
