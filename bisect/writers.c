/* How the original came by the value of one element. */
#include <stdio.h>
#include <string.h>

#include <eeparity/debug.h>

#include "bisect/diagnose.h"
#include "emu/instructions/disasm.h"

enum {
    STACK_DEPTH = 12
};

typedef struct {
    eep_observer *observer;
    eep_machine *m;
    uint32_t address;
    uint64_t moment;
    eep_origins *origins; /* for a float */
    eep_writer *writer;
} watch;

static void name_instruction(const watch *w, uint32_t pc, eep_instruction *out)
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
static void on_store(eep_machine *m, uint32_t address, uint32_t size, void *data)
{
    (void)m;
    (void)address;
    (void)size;
    const watch *w = data;
    if (eep_observer_moment(w->observer) != w->moment) {
        return;
    }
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

void eep_describe_writer(eep_observer *observer, const eep_resolved_case *resolved, const eep_field *field,
                         size_t index, uint64_t moment, eep_writer *out)
{
    watch w = {observer, eep_observer_machine(observer), .moment = moment, .writer = out};
    uint32_t size = 0;
    eep_field_source(field, index, &w.address, &size);
    w.address &= 0x1FFFFFFF;
    w.origins = field->type == EEP_F32 ? eep_origins_create(w.m) : NULL;
    eep_machine_clear_failure(w.m);
    eep_handle handle = eep_machine_add_watch(w.m, w.address, size, EEP_ACCESS_WRITE, on_store, &w);
    eep_snapshot *unused = eep_snapshot_create();
    eep_recording run = eep_observer_run(observer, resolved, unused);
    eep_recording_free(&run);
    eep_snapshot_destroy(unused);
    eep_machine_remove(w.m, handle);
    eep_origins_destroy(w.origins);
    if (out->computed.pc) {
        name_instruction(&w, out->computed.pc, &out->computed);
    }
}
