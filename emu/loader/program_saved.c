/* Gives a program a saved state, if the code in that is the program's. */
#include "base/memory.h"
#include "emu/instructions/table.h"
#include "emu/loader/free_memory.h"
#include "emu/loader/program_private.h"

enum {
    RETURN = 0x03E00008,   /* jr $ra */
    PROLOGUE = 0x27BD8000, /* addiu $sp, $sp, -N */
    PROLOGUE_MASK = ~0x7FFF,
};

typedef struct {
    const eep_program *program;
    const uint8_t *ram;
    uint32_t first, count; /* of the instructions that differ */
    uint32_t done;         /* up to here, in this pass over the code */
} comparison;

static void compare(comparison *c, uint32_t start, uint32_t size)
{
    const eep_program *program = c->program;
    const eep_segment *segment = eep_segment_at(program->segments, program->segment_count, start);
    if (!segment || start % 4 || start >= EEP_RAM_SIZE) {
        return;
    }
    uint64_t end = EEP_MIN((uint64_t)start + size, segment->address + segment->size);
    for (uint32_t at = EEP_MAX(start, c->done); at + 4 <= end; c->done = at += 4) {
        if (eep_word_at(segment->bytes + (at - segment->address)) != eep_word_at(c->ram + at)) {
            const eep_symbol *symbol = eep_program_symbol_at(program, at);
            bool is_code = !symbol || symbol->type == EEP_SYMBOL_FUNCTION;
            c->first = c->count || !is_code ? c->first : at;
            c->count += is_code;
        }
    }
}

/* A retail executable has no symbols, and its code and data in one segment. So code is also whatever runs
 * from the entry, a prologue or the end of a function to a return, and is all instructions. */
static void compare_unnamed(comparison *c, const eep_segment *segment)
{
    bool in_code = false;
    c->done = 0;
    for (uint32_t at = -segment->address % 4, start = 0; at + 8 <= segment->size; at += 4) {
        uint32_t word = eep_word_at(segment->bytes + at);
        if (!in_code && (segment->address + at == c->program->entry || (word & PROLOGUE_MASK) == PROLOGUE)) {
            in_code = true;
            start = at;
        }
        in_code = in_code && eep_decode(word);
        if (in_code && word == RETURN) {
            compare(c, segment->address + start, at + 8 - start);
            start = at + 8;
        }
    }
}

static bool check_code(const eep_program *program, const eep_saved_state *state, eep_error *err)
{
    comparison c = {program, state->memories->bytes, 0, 0, 0};
    for (size_t i = 0; i < program->symbols.visible_count; i++) {
        const eep_symbol *symbol = &program->symbols.visible[i];
        compare(&c, symbol->address, symbol->type == EEP_SYMBOL_FUNCTION ? symbol->size : 0);
    }
    for (size_t i = 0; i < program->segment_count && !c.count; i++) {
        compare_unnamed(&c, &program->segments[i]);
    }
    const eep_symbol *function = c.count ? eep_program_symbol_at(program, c.first) : NULL;
    return !c.count ||
           eep_fail(err, EEP_BAD_INPUT,
                    "its code is not that of %s: %u instruction%s, the first at 0x%08x%s%s. It may be of "
                    "another release or overlay, or have been saved with cheats or patches on",
                    program->name, c.count, c.count == 1 ? " differs" : "s differ", c.first,
                    function ? " in " : "", function ? function->readable : "");
}

bool eep_program_add_state(eep_program *program, const char *name, const void *bytes, size_t size,
                           eep_error *err)
{
    eep_saved_state *state =
        eep_program_check_size(size, err) ? eep_saved_state_read(bytes, size, err) : NULL;
    if (!state || !check_code(program, state, err)) {
        eep_saved_state_destroy(state);
        return eep_fail_within(err, "%s", name);
    }
    state->signs_of_use = eep_signs_of_use(state);
    eep_program_drop_image(program);
    eep_saved_state_destroy(program->state);
    program->state = state;
    return true;
}

const eep_saved_state *eep_program_saved_state(const eep_program *program)
{
    return program ? program->state : NULL;
}

const eep_saved_state *eep_program_state_at(const eep_program *program, uint32_t address)
{
    const eep_saved_state *state = eep_program_saved_state(program);
    return state && state->has_registers && state->registers[EEP_REG_PC].u32[0] == address ? state : NULL;
}

const eep_symbol *eep_program_saved_function(const eep_program *program)
{
    const eep_saved_state *state = eep_program_saved_state(program);
    return state ? eep_program_symbol_at(program, state->registers[EEP_REG_PC].u32[0]) : NULL;
}

void eep_state_adjustment(const eep_program *program, eep_buffer *out)
{
    if (eep_program_saved_state(program)) {
        eep_buffer_printf(out, " --state sha256:%.16s", program->state->hash);
    }
}
