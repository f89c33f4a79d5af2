/* Which instruction of the original last wrote each value that differs, and when. */
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "bisect/diagnose.h"
#include "emu/instructions/disasm.h"

enum {
    STACK_DEPTH = 12,
    STORES_COUNTED = 64, /* different instructions that write one field */
};

/* The last store to one byte that left it as the target read it: memory may have changed since. */
typedef struct {
    uint32_t pc; /* 0 for none */
    uint32_t draws;
    uint8_t value;
    bool was_read; /* as `value`, for a number; otherwise that is what was stored */
} byte_write;

struct eep_writes {
    eep_observer *observer;
    eep_machine *m;
    const eep_field_def *defs;
    const eep_differences *differences;
    const eep_snapshot *original, *port;

    uint32_t start, end; /* of the RAM that holds all the fields that differ */
    byte_write *bytes;
    bool noting;

    /* While one element is being described */
    eep_writer *writer;
    uint32_t address, size;
    eep_element element;
    eep_origins *origins;
};

static uint32_t in_ram(uint32_t address)
{
    return address & 0x1FFFFFFF;
}

static void name_instruction(const eep_writes *w, uint32_t pc, eep_instruction *out)
{
    const eep_program *program = eep_machine_program(w->m);
    eep_buffer text = {0};
    *out = (eep_instruction){.pc = pc};
    eep_function_name(program, pc, out->function);
    eep_disassemble(&text, program, pc, eep_machine_load32(w->m, pc));
    snprintf(out->text, sizeof out->text, "%s", eep_buffer_text(&text));
    eep_buffer_free(&text);
}

static void name_author(const eep_program *program, const uint32_t *pcs, size_t depth, eep_writer *out)
{
    static const char *const movers[] = {"memset", "memcpy", "memmove", "strcpy", "strncpy"};
    bool moves = true;
    for (size_t frame = 0; frame < depth && moves; frame++) {
        eep_function_name(program, pcs[frame], out->author);
        moves = false;
        for (size_t i = 0; i < EEP_COUNT(movers); i++) {
            moves |= strcmp(out->author, movers[i]) == 0;
        }
    }
}

/* A store changes no register, so its operands can be read after it. */
static void describe_store(const eep_writes *w)
{
    eep_writer *out = w->writer;
    uint32_t pcs[STACK_DEPTH];
    size_t depth = eep_machine_stack(w->m, pcs, STACK_DEPTH);
    eep_buffer text = {0};
    name_instruction(w, pcs[0], &out->store);
    name_author(eep_machine_program(w->m), pcs, depth, out);
    eep_describe_inputs(&text, w->m, eep_machine_load32(w->m, pcs[0]));
    snprintf(out->store.operands, sizeof out->store.operands, "%s", eep_buffer_text(&text));
    eep_buffer_clear(&text);
    eep_stack_text(eep_machine_program(w->m), pcs, depth, &text);
    snprintf(out->stack, sizeof out->stack, "%s", eep_buffer_text(&text));
    eep_buffer_free(&text);
    out->draws = eep_observer_draws(w->observer);
    out->computed.pc = w->origins ? eep_origin_of(w->origins, w->address) : 0;
}

/* Whether the store left its part of the element being described as the target read it. */
static bool stored_element(const eep_writes *w, uint32_t address, uint32_t size)
{
    uint32_t start = EEP_MAX(address, w->address);
    uint32_t end = EEP_MIN(address + size, w->address + w->size);
    uint64_t value = (uint64_t)eep_field_int(w->element.field, w->element.index);
    for (uint32_t at = start; at < end && w->element.field->type != EEP_TEXT; at++) {
        if (eep_machine_load8(w->m, at) != (uint8_t)(value >> 8 * (at - w->address))) {
            return false;
        }
    }
    return start < end;
}

static void on_store(eep_machine *m, uint32_t address, uint32_t size, void *data)
{
    eep_writes *w = data;
    address = in_ram(address);
    if (w->writer && stored_element(w, address, size)) {
        describe_store(w);
    }
    if (!w->noting) {
        return;
    }
    uint32_t pc = 0;
    eep_machine_stack(m, &pc, 1);
    for (uint32_t at = EEP_MAX(address, w->start); at < address + size && at < w->end; at++) {
        byte_write *write = &w->bytes[at - w->start];
        uint8_t value = eep_machine_load8(m, at);
        if (!write->was_read || write->value == value) {
            *write = (byte_write){pc, (uint32_t)eep_observer_draws(w->observer), value, write->was_read};
        }
    }
}

static void note_values(eep_writes *w, const eep_field *field)
{
    for (size_t n = 0; field && field->type != EEP_TEXT && n < field->source_count; n++) {
        const eep_source *source = &field->sources[n];
        for (size_t i = 0; i < source->count; i++) {
            size_t at = in_ram(source->address) + i * source->stride;
            if (at >= w->start && at < w->end && !w->bytes[at - w->start].was_read) {
                uint8_t value = (uint8_t)eep_field_int(field, source->first + i);
                w->bytes[at - w->start] = (byte_write){.value = value, .was_read = true};
            }
        }
    }
}

static void include_field(eep_writes *w, const eep_field *field)
{
    for (size_t i = 0; field && i < field->source_count; i++) {
        const eep_source *source = &field->sources[i];
        uint32_t start = in_ram(source->address);
        uint64_t end = start + (uint64_t)(source->count - 1) * source->stride + source->size;
        if (source->count && end <= EEP_RAM_SIZE) {
            w->start = EEP_MIN(w->start, start);
            w->end = EEP_MAX(w->end, (uint32_t)end);
        }
    }
}

eep_writes *eep_writes_watch(eep_observer *observer, const eep_field_def *defs,
                             const eep_differences *differences, const eep_snapshot *original,
                             const eep_snapshot *port)
{
    eep_writes *w = eep_alloc(1, sizeof *w);
    *w = (eep_writes){.observer = observer,
                      .m = eep_observer_machine(observer),
                      .defs = defs,
                      .differences = differences,
                      .original = original,
                      .port = port,
                      .start = EEP_RAM_SIZE,
                      .noting = true};
    for (size_t i = 0; i < differences->count; i++) {
        include_field(w, eep_snapshot_find(original, differences->items[i].field));
    }
    if (w->start < w->end) {
        w->bytes = eep_alloc(w->end - w->start, sizeof *w->bytes);
        for (size_t i = 0; i < differences->count; i++) {
            note_values(w, eep_snapshot_find(original, differences->items[i].field));
        }
        eep_machine_watch(w->m, w->start, w->end - w->start, on_store, w);
    }
    return w;
}

/* A byte that no longer holds what was stored has since been reset, or written by the host. */
void eep_writes_stop(eep_writes *writes)
{
    writes->noting = false;
    const uint8_t *ram =
        writes->bytes ? eep_machine_view(writes->m, writes->start, writes->end - writes->start) : NULL;
    for (uint32_t i = 0; ram && i < writes->end - writes->start; i++) {
        if (writes->bytes[i].pc && !writes->bytes[i].was_read && writes->bytes[i].value != ram[i]) {
            writes->bytes[i].pc = 0;
        }
    }
}

void eep_writes_destroy(eep_writes *writes)
{
    if (writes) {
        free(writes->bytes);
        free(writes);
    }
}

/* NULL if no instruction wrote the element. The RNG's own words say nothing that the trace does not. */
static const byte_write *write_of(const eep_writes *w, const eep_field *field, size_t index)
{
    uint32_t address = 0;
    uint32_t size = 0;
    if (!eep_field_source(field, index, &address, &size) || eep_observer_is_rng(w->observer, address) ||
        in_ram(address) < w->start || in_ram(address) >= w->end) {
        return NULL;
    }
    const byte_write *write = &w->bytes[in_ram(address) - w->start];
    return write->pc ? write : NULL;
}

/* The two sides of the n-th difference; false unless both have that field. */
static bool sides_of(const eep_writes *w, size_t n, const eep_field **original, const eep_field **port)
{
    *original = eep_snapshot_find(w->original, w->differences->items[n].field);
    *port = eep_snapshot_find(w->port, w->differences->items[n].field);
    return *original && *port;
}

static size_t first_written(const eep_writes *w, const eep_field *original, const eep_field *port,
                            bool filled)
{
    size_t first = EEP_NOWHERE;
    uint32_t draws = 0;
    for (size_t i = 0; i < original->count; i++) {
        const byte_write *write = eep_elements_differ(original, port, i) ? write_of(w, original, i) : NULL;
        if (write && first == EEP_NOWHERE) {
            first = i;
            draws = write->draws;
        } else if (write && filled && write->draws != draws) {
            return write->draws > draws ? i : first;
        }
    }
    return first;
}

eep_element eep_writes_first(const eep_writes *writes, bool filled)
{
    const eep_field *original = NULL;
    const eep_field *port = NULL;
    for (size_t n = 0; n < writes->differences->count; n++) {
        size_t i = sides_of(writes, n, &original, &port) ? first_written(writes, original, port, filled)
                                                         : EEP_NOWHERE;
        if (i != EEP_NOWHERE) {
            return (eep_element){original, i};
        }
    }
    return (eep_element){0};
}

/* An element that the original wrote early may differ only because the port, once astray, wrote over it or
 * moved it. That is ruled out for a field that is written from first to last; for a float that is only a
 * rounding away; and in a grid, where most of what one instruction wrote is wrong. */

typedef struct {
    bool in_order;
    struct {
        uint32_t pc;
        size_t wrote, wrong;
    } stores[STORES_COUNTED + 1]; /* the last is for all others */
} field_history;

static size_t store_number(field_history *history, uint32_t pc)
{
    size_t n = 0;
    while (n < STORES_COUNTED && history->stores[n].pc && history->stores[n].pc != pc) {
        n++;
    }
    history->stores[n].pc = pc;
    return n;
}

static field_history history_of(const eep_writes *w, const eep_field *original, const eep_field *port,
                                size_t before)
{
    field_history history = {.in_order = true};
    uint32_t latest = 0;
    for (size_t i = 0; i < original->count; i++) {
        const byte_write *write = write_of(w, original, i);
        if (write) {
            size_t n = store_number(&history, write->pc);
            history.stores[n].wrote += write->draws < before;
            history.stores[n].wrong += write->draws < before && eep_elements_differ(original, port, i);
            /* Slots that were cleared at the start and never used do not break the order. */
            history.in_order &= write->draws >= latest || !eep_elements_differ(original, port, i);
            latest = EEP_MAX(latest, write->draws);
        }
    }
    return history;
}

eep_element eep_writes_earliest(const eep_writes *writes, size_t before)
{
    eep_element earliest = {0};
    size_t earliest_draws = before;
    const eep_field *original = NULL;
    const eep_field *port = NULL;
    for (size_t n = 0; n < writes->differences->count; n++) {
        if (!sides_of(writes, n, &original, &port)) {
            continue;
        }
        const eep_field_def *def = eep_field_def_find(writes->defs, original->name);
        field_history history = history_of(writes, original, port, before);
        for (size_t i = 0; i < original->count; i++) {
            const byte_write *write = write_of(writes, original, i);
            if (!write || write->draws >= earliest_draws || !eep_elements_differ(original, port, i)) {
                continue;
            }
            size_t store = store_number(&history, write->pc);
            bool mostly_wrong =
                def && def->inner[0] && 4 * history.stores[store].wrong >= 3 * history.stores[store].wrote;
            if (history.in_order || mostly_wrong || eep_elements_are_near(original, port, i)) {
                earliest = (eep_element){original, i};
                earliest_draws = write->draws;
            }
        }
    }
    return earliest;
}

void eep_writes_describe(eep_writes *writes, eep_element element, eep_writer *out)
{
    const eep_field_def *def = eep_field_def_find(writes->defs, element.field->name);
    eep_field_def unlisted = {.name = element.field->name};
    eep_buffer name = {0};
    eep_element_name(def ? def : &unlisted, element.index, &name);
    snprintf(out->element, sizeof out->element, "%s", eep_buffer_text(&name));
    eep_buffer_free(&name);

    eep_field_source(element.field, element.index, &writes->address, &writes->size);
    writes->address = in_ram(writes->address);
    writes->writer = out;
    writes->element = element;
    writes->origins = element.field->type == EEP_F32 ? eep_origins_create(writes->m) : NULL;
    eep_recording run = eep_observer_run(writes->observer, 0, 0);
    eep_recording_free(&run);
    eep_origins_destroy(writes->origins);
    writes->origins = NULL;
    writes->writer = NULL;
    if (out->computed.pc) {
        name_instruction(writes, out->computed.pc, &out->computed);
    }
}
