/* What `call`, `exec` and `disasm` share: loading the program that is their first operand, and running it. */
#ifndef EEP_CLI_EMULATOR_H
#define EEP_CLI_EMULATOR_H

#include <eeparity/call.h>

#include "cli/debugging.h"

extern const cli_option cli_program_options[];
extern const cli_option cli_state_options[];
extern const cli_option cli_machine_options[];

/* With its overlays, its symbol files (or else ELF.syms, where that exists) and its saved state. */
eep_program *cli_open_program(const cli_args *args, eep_error *err);

/* The address of an instruction, given as a symbol or a number. */
bool cli_code_address(const eep_program *program, const char *text, uint32_t *address, eep_error *err);

/* RAM is seen again at multiples of 256 MB. */
#define CLI_MIRROR_MASK 0x0FFFFFFFU

/* The segment whose file holds the word at `address` or a mirror of it. Anywhere else are only zeros, which
 * would run as `nop` into whatever follows. */
const eep_segment *cli_code_segment(const eep_program *program, uint32_t address, eep_error *err);

typedef struct {
    eep_program *program;
    eep_machine *machine;
    uint64_t budget;
    eep_value *stub_results;
} cli_emulator;

/* Runs `action` on a machine set up as cli_machine_options say, and returns the exit status. The action
 * returns one too, unless it leaves the machine failed. */
int cli_emulate(const cli_args *args, int (*action)(const cli_args *args, const cli_emulator *emulator));

/* Adds "00100000  27bdfff0  addiu $sp, $sp, -16". */
void cli_add_instruction(eep_buffer *line, const eep_program *program, uint32_t pc, uint32_t word);

/* Writes the line, which may hold names from a file, as printable text, and empties it. */
void cli_put_line(eep_buffer *line, FILE *stream);

#endif
