/* The memory and registers of a running game, from a PCSX2 savestate or a plain dump of RAM. */
#ifndef EEP_EMU_LOADER_SAVED_STATE_H
#define EEP_EMU_LOADER_SAVED_STATE_H

#include <eeparity/debug.h>

#include "base/buffer.h"

enum {
    EEP_SAVED_MEMORIES = 3
};

typedef struct {
    char hash[65];                            /* of the file */
    eep_segment memories[EEP_SAVED_MEMORIES]; /* RAM, the scratchpad, VU0's data; empty if it lacks one */
    bool has_registers;                       /* and is not in a delay slot */
    eep_quad registers[EEP_REG_COUNT];
    uint8_t *signs_of_use; /* see free_memory.c */
} eep_saved_state;

/* Messages do not name the file. */
eep_saved_state *eep_saved_state_read(const void *bytes, size_t size, eep_error *err);
void eep_saved_state_destroy(eep_saved_state *state);

/* These accept a NULL program, and return NULL if it has no state. The second also does unless the state was
 * saved just before the instruction at `address`. */
const eep_saved_state *eep_program_saved_state(const eep_program *program);
const eep_saved_state *eep_program_state_at(const eep_program *program, uint32_t address);

/* The function in which the state was saved; NULL without a state, or without a symbol there. */
const eep_symbol *eep_program_saved_function(const eep_program *program);

/* Appends " --state sha256:..." if it has one: how a run's identity names it. */
void eep_state_adjustment(const eep_program *program, eep_buffer *out);

#endif
