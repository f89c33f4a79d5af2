/* Lets GDB drive a machine, over its remote protocol.
 *
 * The machine calls the debugger before each instruction, and while it is stopped the debugger answers GDB
 * from inside that call. So whoever runs the machine, even a target in Python, needs to know nothing of it.
 */
#ifndef EEP_EMU_DEBUGGER_DEBUGGER_H
#define EEP_EMU_DEBUGGER_DEBUGGER_H

#include <eeparity/machine.h>

typedef struct eep_debugger eep_debugger;

/* Listens on the loopback address. A *port of 0 is replaced by a free one. */
eep_debugger *eep_debugger_listen(uint16_t *port, eep_error *err);

/* Speaks over two descriptors, which it closes. */
eep_debugger *eep_debugger_over(int input, int output);

/* GDB is given a file of the program's symbols, with any that are added here. */
void eep_debugger_add_function(eep_debugger *d, const char *name, uint32_t address, uint32_t size);

/* Or else this executable, which may have debugging information. */
void eep_debugger_use_executable(eep_debugger *d, const char *path);

/* The machine will stop after so many more instructions, and wait for GDB. If GDB kills it or goes away, it
 * fails. */
void eep_debugger_attach(eep_debugger *d, eep_machine *m, uint64_t instructions);

/* For a machine that does not outlive the debugger. Returns false if GDB killed it. */
bool eep_debugger_leave(eep_debugger *d);

/* Stops at a fault that the host deals with by itself, and so does not fail the machine with. */
void eep_debugger_show_fault(eep_debugger *d, const char *cause);

/* Tells GDB how the program ended. Returns false if it never came to its first stop. */
bool eep_debugger_close(eep_debugger *d, int exit_status);

#endif
