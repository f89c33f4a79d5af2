#ifndef EEP_BRIDGE_LOADER_H
#define EEP_BRIDGE_LOADER_H

#include <eeparity/error.h>

/* Opens the shared library in the file `path`, searching nowhere else, and stores the address of its function
 * `entry` in the function pointer at `function`. Close *library with dlclose. Messages leave out the path. */
bool eep_library_open(const char *path, const char *entry, void **library, void *function, eep_error *err);

#endif
