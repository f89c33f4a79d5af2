/* The C library's string and memory functions in host code, for a game whose own cannot be run. */
#ifndef EEP_REF_HOST_LIBC_H
#define EEP_REF_HOST_LIBC_H

#include <eeparity/machine.h>

/* Stubs those of strcmp, strncmp, strlen, strcpy, strcat, memcpy, memmove, memset and memcmp that the
 * machine's program has. */
void eep_host_libc_install(eep_machine *m);

#endif
