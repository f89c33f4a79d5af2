/* Whole files in and out. */
#ifndef EEP_BASE_FILE_H
#define EEP_BASE_FILE_H

#include <eeparity/error.h>

#include "base/buffer.h"

/* Appends the file at `path` ("-" is standard input) to *content. More than `limit` bytes is EEP_TOO_LARGE,
 * which a regular file is found to be without being read. */
bool eep_file_read(const char *path, size_t limit, eep_buffer *content, eep_error *err);

/* Maps a file for reading, until munmap. NULL for what cannot be mapped, such as a pipe. */
void *eep_file_map(const char *path, size_t *size);

/* Creates or replaces the file at `path`. */
bool eep_file_write(const char *path, const void *bytes, size_t size, eep_error *err);

/* How a message names `path`. */
const char *eep_file_name(const char *path);

#endif
