/* Symbol files need not say what is a function, so the bytes decide: a function returns, opens a stack frame
 * or ends in a jump.
 */
#include <string.h>

#include "base/memory.h"
#include "emu/loader/program_private.h"

enum {
    JR_RA = 0x03E00008,
    JR_T9 = 0x03200008,
    ERET = 0x42000018,
    OPCODE_J = 2,
    OPCODE_JAL = 3,
    SYSCALL = 0x0000000C,
    BRANCH = 0x1000,               /* the upper half of b */
    LOAD_V1 = 0x2403,              /* of li $v1, which numbers a system call */
    OPEN_FRAME = 0x27BD8000 >> 15, /* addiu $sp, $sp, -N */
    LONGEST_PADDING = 64,
    LONGEST_PROLOGUE = 16,
};

typedef struct {
    const eep_program *program;
    uint64_t searched;     /* no return lies between the symbol at hand and here */
    uint64_t function_end; /* the furthest of the functions so far */
} survey;

/* 0 outside the segment's bytes. */
static uint32_t word_at(const eep_segment *segment, uint64_t address)
{
    uint32_t word = 0;
    if (address >= segment->address && address - segment->address + sizeof word <= segment->size) {
        memcpy(&word, segment->bytes + (address - segment->address), sizeof word);
    }
    return word;
}

/* Whether the word at `at` can end a function that starts at `start`. */
static bool is_jump(const eep_program *program, const eep_segment *code, uint64_t start, uint64_t at)
{
    uint32_t word = word_at(code, at);
    if (word >> 16 == BRANCH) {
        return (int16_t)word < 0 && (int64_t)(at - start) + 4 + 4 * (int64_t)(int16_t)word >= 0;
    }
    if (word == SYSCALL) {
        return word_at(code, at - 4) >> 16 == LOAD_V1;
    }
    if (word >> 26 == OPCODE_J || word >> 26 == OPCODE_JAL) {
        uint32_t target = word << 6 >> 4;
        const eep_segment *segment = eep_segment_at(program->segments, program->segment_count, target);
        return segment && target - segment->address < segment->size;
    }
    return word == JR_RA || word == JR_T9 || word == ERET;
}

/* The address of the last word before `end` that is not padding; 0 if there is none near. */
static uint64_t last_word(const eep_segment *segment, uint64_t end)
{
    for (uint64_t back = 4; back <= LONGEST_PADDING; back += 4) {
        if (word_at(segment, end - back)) {
            return end - back;
        }
    }
    return 0;
}

/* Whether the word at `last` is a jump, or the delay slot of one, from `start` on. */
static bool ends_in_jump(const survey *s, const eep_segment *segment, uint64_t start, uint64_t last)
{
    return (last >= start && is_jump(s->program, segment, start, last)) ||
           (last >= start + 4 && is_jump(s->program, segment, start, last - 4));
}

static bool opens_frame(const eep_segment *segment, uint64_t start, uint64_t end)
{
    for (uint64_t at = start; at < EEP_MIN(end, start + LONGEST_PROLOGUE); at += 4) {
        if (word_at(segment, at) >> 15 == OPEN_FRAME) {
            return true;
        }
    }
    return false;
}

static bool is_code(survey *s, const eep_segment *segment, uint32_t start, uint64_t end)
{
    end = EEP_MIN(end, (uint64_t)segment->address + segment->size) & ~UINT64_C(3);
    s->searched = EEP_MAX(s->searched, start);
    while (s->searched < end && word_at(segment, s->searched) != JR_RA) {
        s->searched += 4;
    }
    bool returns = s->searched < end && word_at(segment, s->searched) == JR_RA;
    return returns || opens_frame(segment, start, end) ||
           ends_in_jump(s, segment, start, last_word(segment, end));
}

/* `next` is the address of the next symbol. */
static eep_symbol_type type_of(survey *s, const eep_symbol_entry *entry, uint64_t next)
{
    const eep_segment *segment =
        eep_segment_at(s->program->segments, s->program->segment_count, entry->address);
    if (!segment) {
        return EEP_SYMBOL_OTHER;
    }
    bool aligned = (entry->address | entry->size) % 4 == 0;
    if (entry->size) {
        return aligned && is_code(s, segment, entry->address, (uint64_t)entry->address + entry->size)
                   ? EEP_SYMBOL_FUNCTION
                   : EEP_SYMBOL_OBJECT;
    }
    /* A label within a function must not cut it in two. */
    uint64_t before = last_word(segment, entry->address);
    bool starts = entry->address >= s->function_end && (!before || ends_in_jump(s, segment, 0, before));
    return aligned && starts && is_code(s, segment, entry->address, next) ? EEP_SYMBOL_FUNCTION
                                                                          : EEP_SYMBOL_OTHER;
}

bool eep_program_type_symbols(eep_program *program)
{
    survey s = {.program = program};
    bool changed = false;
    eep_symbol_entry *end = program->symbols.entries + program->symbols.count;
    const eep_symbol_entry *next = program->symbols.entries;
    for (eep_symbol_entry *entry = program->symbols.entries; entry < end; entry++) {
        if (!eep_program_shows(program, entry)) {
            continue;
        }
        if (entry->untyped) {
            while (next < end && (next->address <= entry->address || !eep_program_shows(program, next))) {
                next++;
            }
            eep_symbol_type type = type_of(&s, entry, next < end ? next->address : UINT32_MAX);
            changed |= type != entry->type;
            entry->type = type;
        }
        if (entry->type == EEP_SYMBOL_FUNCTION) {
            s.function_end = EEP_MAX(s.function_end, (uint64_t)entry->address + entry->size);
        }
    }
    return changed;
}
