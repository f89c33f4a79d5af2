/* R5900 instructions as text. The project's instruction table decides what a word is; Capstone prints those
 * that are plain MIPS. */
#ifndef EEP_EMU_INSTRUCTIONS_DISASM_H
#define EEP_EMU_INSTRUCTIONS_DISASM_H

#include "base/buffer.h"

#include <eeparity/machine.h>

/* The instruction's own name, never an alias and without lanes: "daddu" for a move, "vaddx" for vaddx.xyz.
 * NULL for a word that is no instruction. */
const char *eep_mnemonic(uint32_t word);

/* Whether the word is a branch that can go either way; `b` and `bal` cannot. */
bool eep_is_conditional_branch(uint32_t word);

/* Adds the text of the instruction at `pc`, with no line ending: "jal 0x0019c460 <rand>". Targets get
 * their names from `program`, which may be NULL. An unknown word prints as ".word 0x...". */
void eep_disassemble(eep_buffer *out, const eep_program *program, uint32_t pc, uint32_t word);

/* Adds the registers that the instruction reads, with the values that they now have in `m`:
 * "$a0 = 0x40, $f12 = 0x3f800000 (1)". Adds nothing if it reads none. */
void eep_describe_inputs(eep_buffer *out, const eep_machine *m, uint32_t word);

#endif
