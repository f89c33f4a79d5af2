#include "run/coverage.h"

#include <string.h>

#include "base/memory.h"
#include "emu/instructions/disasm.h"
#include "emu/system.h"
#include "reports/coverage.h"

_Static_assert((int)EEP_FLAG_RAN == EEP_COVER_RAN && (int)EEP_FLAG_TAKEN == EEP_COVER_TAKEN &&
                   (int)EEP_FLAG_NOT_TAKEN == EEP_COVER_NOT_TAKEN,
               "the machine's bits are stored as they are");

typedef struct {
    const eep_symbol *symbol;
    const uint8_t *code;
    size_t length;    /* in instructions */
    uint8_t *flags;   /* NULL until it is found to belong in the report */
    uint64_t reached; /* the number of the last gathering that came by */
} function;

struct eep_coverage {
    const eep_program *program;
    function *functions; /* by address */
    size_t count;
    function **pending; /* reached in this gathering, and not yet read */
    size_t pending_count;
    uint64_t gathering;
};

static uint32_t word_at(const function *f, size_t index)
{
    const uint8_t *b = f->code + 4 * index;
    return b[0] | b[1] << 8 | b[2] << 16 | (uint32_t)b[3] << 24;
}

static bool is_named(const char *name, const char *mnemonic)
{
    return name && strcmp(name, mnemonic) == 0;
}

/* Whether what follows the delay slot is not reached from here: `j`, `jr`, and `b` in its disguises. */
static bool never_falls_through(uint32_t word)
{
    const char *name = eep_mnemonic(word);
    bool may_be_b = is_named(name, "beq") || is_named(name, "beql") || is_named(name, "bgez");
    return is_named(name, "j") || is_named(name, "jr") || (may_be_b && !eep_is_conditional_branch(word));
}

/* Where a direct jump, call or branch leads; 0 for any other instruction. */
static uint32_t destination(const function *f, size_t index)
{
    uint32_t word = word_at(f, index), next = f->symbol->address + 4 * (uint32_t)index + 4;
    const char *name = eep_mnemonic(word);
    if (is_named(name, "j") || is_named(name, "jal")) {
        return (next & 0xF0000000) | (word & 0x03FFFFFF) << 2;
    }
    bool is_branch = name && name[0] == 'b' && strcmp(name, "break") != 0;
    return is_branch ? next + 4 * (uint32_t)(int16_t)word : 0;
}

/* Finds a function's code. One of unknown size runs up to `next`, the following symbol. */
static void locate(const eep_program *program, function *f, uint32_t next)
{
    size_t count = 0;
    const eep_segment *segments = eep_program_segments(program, &count);
    uint32_t address = f->symbol->address, size = f->symbol->size ? f->symbol->size : next - address;
    for (size_t i = 0; i < count; i++) {
        uint32_t offset = address - segments[i].address;
        if (offset < segments[i].size) {
            f->code = segments[i].bytes + offset;
            f->length = EEP_MIN(size, segments[i].size - offset) / 4;
        }
    }
}

eep_coverage *eep_coverage_create(const eep_sides *sides)
{
    size_t count = 0;
    const eep_symbol *symbols =
        sides->opened.program ? eep_program_symbols(sides->opened.program, &count) : NULL;
    eep_coverage *coverage = eep_alloc(1, sizeof *coverage);
    *coverage = (eep_coverage){.program = sides->opened.program,
                               .functions = eep_alloc(count, sizeof(function)),
                               .pending = eep_alloc(count, sizeof(function *))};
    for (size_t i = 0, next = 0; i < count; i++) {
        while (next < count && symbols[next].address <= symbols[i].address) {
            next++;
        }
        bool is_alias =
            coverage->count && coverage->functions[coverage->count - 1].symbol->address == symbols[i].address;
        if (symbols[i].type == EEP_SYMBOL_FUNCTION && symbols[i].address % 4 == 0 && !is_alias) {
            function f = {.symbol = &symbols[i]};
            locate(sides->opened.program, &f, next < count ? symbols[next].address : UINT32_MAX);
            coverage->functions[coverage->count] = f;
            coverage->count += f.length > 0;
        }
    }
    return coverage;
}

void eep_coverage_destroy(eep_coverage *coverage)
{
    if (coverage) {
        for (size_t i = 0; i < coverage->count; i++) {
            free(coverage->functions[i].flags);
        }
        free(coverage->functions);
        free(coverage->pending);
        free(coverage);
    }
}

static int holds_address(const void *key, const void *item)
{
    uint32_t address = *(const uint32_t *)key;
    const function *f = item;
    return address < f->symbol->address ? -1 : (address - f->symbol->address) / 4 >= f->length;
}

/* Sets the flags that the code alone decides. */
static void classify(function *f)
{
    f->flags = eep_alloc(f->length, 1);
    bool *is_label = eep_alloc(f->length, sizeof(bool));
    for (size_t i = 0; i < f->length; i++) {
        size_t target = (destination(f, i) - f->symbol->address) / 4;
        if (target < f->length) {
            is_label[target] = true;
        }
    }
    for (size_t i = 0; i < f->length; i++) {
        if (word_at(f, i) == 0 && !is_label[i] && i >= 2 &&
            (never_falls_through(word_at(f, i - 2)) || f->flags[i - 1] == EEP_FLAG_PADDING)) {
            f->flags[i] = EEP_FLAG_PADDING;
        } else if (eep_is_conditional_branch(word_at(f, i))) {
            f->flags[i] = EEP_FLAG_BRANCH;
        }
    }
    free(is_label);
}

static void reach(eep_coverage *coverage, function *f)
{
    f->reached = coverage->gathering;
    coverage->pending[coverage->pending_count++] = f;
}

static void read_function(eep_coverage *coverage, eep_machine *m, function *f)
{
    if (!f->flags) {
        classify(f);
    }
    for (size_t i = 0; i < f->length; i++) {
        unsigned seen = eep_machine_coverage(m, f->symbol->address + 4 * (uint32_t)i);
        f->flags[i] |= (uint8_t)(f->flags[i] & EEP_FLAG_BRANCH ? seen : seen & EEP_COVER_RAN);
        uint32_t target = destination(f, i);
        function *callee =
            target ? bsearch(&target, coverage->functions, coverage->count, sizeof(function), holds_address)
                   : NULL;
        if (callee && callee->reached != coverage->gathering &&
            !eep_machine_was_hooked(m, callee->symbol->address)) {
            reach(coverage, callee);
        }
    }
}

void eep_coverage_gather(eep_coverage *coverage, eep_machine *m)
{
    coverage->gathering++;
    for (size_t i = 0; i < coverage->count; i++) {
        if (eep_machine_coverage(m, coverage->functions[i].symbol->address) & EEP_COVER_RAN) {
            reach(coverage, &coverage->functions[i]);
        }
    }
    while (coverage->pending_count) {
        read_function(coverage, m, coverage->pending[--coverage->pending_count]);
    }
}

static void insert(const eep_program *program, const function *f, eep_store *store, int64_t run,
                   bool disassembly)
{
    eep_buffer listing = {0};
    for (size_t i = 0; disassembly && i < f->length; i++) {
        eep_disassemble(&listing, program, f->symbol->address + 4 * (uint32_t)i, word_at(f, i));
        eep_buffer_puts(&listing, "\n");
    }
    eep_coverage_insert(store, run,
                        &(eep_covered_function){.name = f->symbol->readable,
                                                .address = f->symbol->address,
                                                .flags = f->flags,
                                                .length = f->length,
                                                .listing = &listing});
    eep_buffer_free(&listing);
}

void eep_coverage_store(const eep_coverage *coverage, eep_store *store, int64_t run, bool disassembly)
{
    for (const function *f = coverage->functions; f < coverage->functions + coverage->count; f++) {
        if (f->flags &&
            !eep_coverage_update(store, run, f->symbol->address, f->flags, f->length, disassembly)) {
            insert(coverage->program, f, store, run, disassembly);
        }
    }
}
