/* An input as one word of hexadecimal numbers: the conclusions; then each callee that is run, after a colon;
 * then each variable, after a comma, as KEY.SHAPE.BLOCK.VALUE. */
#include "equiv/trial.h"

#include <ctype.h>
#include <inttypes.h>

#include "base/memory.h"

void eep_write_input(const eep_trial *t, unsigned conclusions, bool is_brief, eep_buffer *out)
{
    const eep_inputs *in = t->conditions.inputs;
    eep_buffer_printf(out, "%x", conclusions | (t->conditions.from_state ? EEP_RUN_FROM_STATE : 0));
    for (size_t i = 0; i < t->conditions.real_count; i++) {
        eep_buffer_printf(out, ":%" PRIx32, t->conditions.real[i]);
    }
    for (unsigned i = 1; i <= in->numbers.count; i++) {
        const eep_variable *v = eep_search_variable(in->search, i);
        uint8_t known = 0;
        uint64_t value =
            eep_search_cell(in->search, v->cell, &known) >> 8 * v->offset & UINT64_MAX >> (64 - 8 * v->size);
        bool has_value = (~known >> v->offset & ((1U << v->size) - 1)) == 0;
        bool is_plain = !v->fills_cell && !v->target && !v->bounded && value == (v->has_usual ? v->usual : 0);
        if (has_value && !(is_brief && is_plain)) {
            eep_buffer_printf(out, ",%" PRIx64 ".%x.%" PRIx32 ".%" PRIx64, in->list[i].key.bits,
                              16 * v->type + v->size,
                              v->target ? (v->target - in->pool) / EEP_BLOCK_SIZE + 1 : 0, value);
        }
    }
}

static bool read_number(const char **text, char before, uint64_t most, uint64_t *number)
{
    const char *digits = *text + (before != 0);
    if ((before && **text != before) || !isxdigit((unsigned char)*digits)) {
        return false;
    }
    char *end = NULL;
    *number = strtoull(digits, &end, 16);
    *text = end;
    return *number <= most;
}

bool eep_read_input(eep_trial *t, const char *word, unsigned *conclusions)
{
    eep_inputs *in = t->conditions.inputs;
    uint64_t number = 0;
    bool ok =
        read_number(&word, 0, EEP_CONCLUDED_RESULT | EEP_CONCLUDED_UNRUNNABLE | EEP_RUN_FROM_STATE, &number);
    *conclusions = (unsigned)number;
    t->conditions.from_state = number & EEP_RUN_FROM_STATE;
    for (t->conditions.real_count = 0; ok && *word == ':';) {
        ok = t->conditions.real_count < EEP_MOST_REAL && read_number(&word, ':', UINT32_MAX, &number);
        if (ok) {
            t->conditions.real[t->conditions.real_count++] = (uint32_t)number;
        }
    }
    while (ok && *word) {
        eep_preset preset = {0};
        uint64_t shape = 0;
        ok = read_number(&word, ',', UINT64_MAX, &preset.key.bits) &&
             read_number(&word, '.', 16 * EEP_VARIABLE_POINTER + 8, &shape) &&
             read_number(&word, '.', in->pool_size / EEP_BLOCK_SIZE - 1, &number) &&
             read_number(&word, '.', UINT64_MAX, &preset.value);
        preset.type = (eep_variable_type)(shape / 16);
        preset.size = shape % 16;
        preset.target = number ? eep_block_address(in->pool, (unsigned)number - 1) : 0;
        in->blocks_taken = EEP_MAX(in->blocks_taken, (unsigned)number);
        in->presets = eep_grow(in->presets, &in->preset_capacity, in->preset_count + 1, sizeof preset);
        in->presets[in->preset_count++] = preset;
    }
    return ok;
}
