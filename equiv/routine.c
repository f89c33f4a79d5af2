#include "equiv/routine.h"

#include <fnmatch.h>
#include <string.h>

#include "base/memory.h"
#include "equiv/flow.h"

enum {
    /* How many calls deep the analysis looks. Each depth is remembered apart, so that what is known of a
     * function does not depend on which was asked for first. */
    DEPTH = 3,
    SMALL_LEAF = 256,
    LARGEST_FUNCTION = 0x40000,
    MOST_CALLERS = 8,
    RETURN = 0x03E00008,
};

/* The first that matches counts. The names without underscores are ee-gcc's and CodeWarrior's. */
static const struct {
    const char *patterns[12];
    eep_routine_class class;
} classes[] = {
    {{"__[lg][te]df2", "__eqdf2", "__nedf2", "__cmpdf2", "__unorddf2", "dpcmp", "_dpf[lg][te]", "_dpfeq",
      "_dpfne"},
     EEP_ROUTINE_COMPARISON},
    {{"__???df[23]", "__truncdfsf2", "__fixdf[sd]i", "__fixunsdf[sd]i", "dpadd", "dpsub", "dpmul", "dpdiv",
      "dpto[lu][il]", "dptofp"},
     EEP_ROUTINE_DOUBLES},
    {{"__extendsfdf2", "__float[sd]i[sd]f", "__floatun[sd]i[sd]f", "__fixsf[sd]i", "__fixunssf[sd]i",
      "__???di3", "__u???di3", "litodp", "fptodp", "fptoui"},
     EEP_ROUTINE_ARITHMETIC},
    {{"memcpy", "memmove", "memset", "memcmp", "strlen", "strchr", "st[rp]cpy", "strncpy", "strcat", "strcmp",
      "strncmp", "__ptmf_*"},
     EEP_ROUTINE_SMALL},
};

/* These end in ways that the analysis cannot see through. */
static const char *const never_returning[] = {"abort",   "exit",     "_exit",        "_Exit",
                                              "longjmp", "__assert", "__assert_func"};

static eep_routine_class class_of(const char *name, bool is_small_leaf)
{
    for (size_t i = 0; name && i < EEP_COUNT(classes); i++) {
        for (size_t k = 0; k < EEP_COUNT(classes[i].patterns) && classes[i].patterns[k]; k++) {
            if (fnmatch(classes[i].patterns[k], name, 0) == 0) {
                return classes[i].class;
            }
        }
    }
    return is_small_leaf ? EEP_ROUTINE_SMALL : EEP_ROUTINE_ORDINARY;
}

/* Up to the first return that no branch leads past. */
static uint32_t size_by_code(eep_code *code, uint32_t address)
{
    uint32_t furthest = address;
    for (uint32_t pc = address; pc - address < LARGEST_FUNCTION && pc < EEP_RAM_SIZE - 8; pc += 4) {
        const eep_effects *e = eep_effects_of(&code->effects, eep_machine_load32(code->machine, pc));
        if (!e->row || (e->word == RETURN && pc >= furthest)) {
            return e->row ? pc + 8 - address : pc - address;
        }
        furthest = e->is_conditional ? EEP_MAX(furthest, near_target(pc, e->word)) : furthest;
    }
    return 0;
}

static bool is_in_files(const eep_program *program, uint32_t address)
{
    size_t count = 0;
    const eep_segment *segments = eep_program_segments(program, &count);
    for (size_t i = 0; i < count; i++) {
        if (address - segments[i].address < segments[i].size) {
            return true;
        }
    }
    return false;
}

static void locate(eep_code *code, eep_routine *r)
{
    const eep_part *part = code->candidate ? eep_candidate_part_at(code->candidate, r->address) : NULL;
    const eep_symbol *symbol = part ? NULL : eep_program_symbol_at(code->original, r->address);
    if (part && part->kind == EEP_PART_FUNCTION) {
        uint32_t offset = r->address - part->address;
        *r = (eep_routine){.name = part->name,
                           .address = r->address,
                           .size = part->size - offset,
                           .original = part->original ? part->original + offset : 0};
    } else if (!part && is_in_files(code->original, r->address) &&
               !(symbol && symbol->type == EEP_SYMBOL_OBJECT)) {
        r->name = symbol && symbol->address == r->address ? symbol->readable : NULL;
        r->size = symbol && symbol->size ? symbol->address + symbol->size - r->address
                                         : size_by_code(code, r->address);
        r->original = r->address;
    }
    r->size = EEP_MIN(r->size, EEP_MIN(LARGEST_FUNCTION, EEP_RAM_SIZE - r->address)) & ~3U;
}

typedef struct {
    eep_code *code;
    unsigned depth;
} inquiry;

static const eep_routine *find(void *data, uint32_t address)
{
    const inquiry *asked = data;
    eep_code *code = asked->code;
    if (!asked->depth || address % 4 || address >= EEP_RAM_SIZE) {
        return NULL;
    }
    size_t count = code->known.count;
    uint32_t number = eep_index_add(&code->known, (uint64_t)asked->depth << 32 | address);
    if (number < count) {
        return code->routines[number];
    }
    code->routines = eep_grow(code->routines, &code->capacity, (size_t)number + 1, sizeof(eep_routine *));
    eep_routine found = {.address = address};
    locate(code, &found);
    if (!found.size) {
        return NULL;
    }
    bool is_leaf = eep_analyze_flow(code, &found, find, &(inquiry){code, asked->depth - 1});
    for (size_t i = 0; found.name && i < EEP_COUNT(never_returning); i++) {
        found.returns &= strcmp(found.name, never_returning[i]) != 0;
    }
    found.class = class_of(found.name, is_leaf && found.returns && found.size <= SMALL_LEAF);
    code->routines[number] = eep_alloc(1, sizeof found);
    *code->routines[number] = found;
    return code->routines[number];
}

const eep_routine *eep_routine_at(eep_code *code, uint32_t address)
{
    return find(&(inquiry){code, DEPTH + 1}, address);
}

static int in_order(const void *a, const void *b)
{
    return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

static void list_calls(eep_code *code)
{
    size_t count = 0;
    const eep_segment *segments = eep_program_segments(code->original, &count);
    code->calls = eep_grow(code->calls, &code->call_capacity, 1, sizeof *code->calls);
    for (size_t i = 0; i < count; i++) {
        for (uint32_t offset = 0; offset + 4 <= segments[i].size; offset += 4) {
            uint32_t pc = segments[i].address + offset;
            uint32_t word;
            memcpy(&word, segments[i].bytes + offset, sizeof word);
            if (word >> 26 == 3) {
                code->calls =
                    eep_grow(code->calls, &code->call_capacity, code->call_count + 1, sizeof *code->calls);
                code->calls[code->call_count++] = (uint64_t)far_target(pc, word) << 32 | pc;
            }
        }
    }
    qsort(code->calls, code->call_count, sizeof *code->calls, in_order);
}

bool eep_results_used_by_callers(eep_code *code, uint32_t address, eep_register_set *used)
{
    if (!code->calls) {
        list_calls(code);
    }
    unsigned callers = 0;
    *used = 0;
    for (size_t i = 0; i < code->call_count && callers < MOST_CALLERS; i++) {
        const eep_symbol *symbol = code->calls[i] >> 32 == address
                                       ? eep_program_symbol_at(code->original, (uint32_t)code->calls[i])
                                       : NULL;
        const eep_routine *caller = symbol ? find(&(inquiry){code, 2}, symbol->address) : NULL;
        for (size_t k = 0; caller && k < caller->callee_count; k++) {
            *used |= caller->callees[k] == address ? caller->results_used[k] : 0;
        }
        callers += caller != NULL;
    }
    return callers > 0;
}

void eep_code_free(eep_code *code)
{
    for (size_t i = 0; i < code->known.count; i++) {
        if (code->routines[i]) {
            free(code->routines[i]->marks);
            free(code->routines[i]->callees);
            free(code->routines[i]->results_used);
            free(code->routines[i]);
        }
    }
    free(code->routines);
    free(code->calls);
    eep_index_free(&code->known);
}
