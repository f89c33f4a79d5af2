/* The files of a PlayStation 2 disc: an ISO image, an extracted folder, or the executable inside one.
 * An open disc is only read, so several threads can share it. */
#ifndef EEPARITY_DISC_H
#define EEPARITY_DISC_H

#include <eeparity/program.h>

typedef struct eep_disc eep_disc;

/* An image may have plain or raw sectors. A container that must be converted first (CHD, CSO, ZIP) is refused
 * with the command for it. Up to 256 MB of directories are searched for a name, with any number of files. */
EEP_API eep_disc *eep_disc_open(const char *path, eep_error *err);
EEP_API void eep_disc_close(eep_disc *disc);

/* The name of the executable in upper case, such as "SLUS_123.45", to pass to the functions below: the file
 * that was opened, or else the one that SYSTEM.CNF boots. */
EEP_API const char *eep_disc_executable(const eep_disc *disc);

/* A `name` is like "DATA/MENU.PRG"; letter case and ";1" endings do not matter. A file that is not there
 * is EEP_NOT_FOUND. */
EEP_API bool eep_disc_size(eep_disc *disc, const char *name, uint64_t *size, eep_error *err);

/* Reads exactly `size` bytes from `offset`. */
EEP_API bool eep_disc_read(eep_disc *disc, const char *name, uint64_t offset, void *bytes, size_t size,
                           eep_error *err);

/* A whole file of at most `limit` bytes, followed by a NUL that *size does not count. The caller frees it. */
EEP_API void *eep_disc_load(eep_disc *disc, const char *name, size_t limit, size_t *size, eep_error *err);

/* Adds to the disc's program the symbol file at `path`. For NULL that is <executable>.syms on the disc, else
 * beside its image or folder, and it is no failure that there is none. */
EEP_API bool eep_disc_add_symbols(eep_disc *disc, eep_program *program, const char *path, eep_error *err);

#endif
