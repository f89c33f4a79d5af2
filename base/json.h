/* Jansson, for text that may not be valid UTF-8. */
#ifndef EEP_BASE_JSON_H
#define EEP_BASE_JSON_H

#include <jansson.h>

#include "base/buffer.h"

/* A JSON string made as by eep_buffer_printable, or JSON null for NULL. */
json_t *eep_json_text(const char *text);

/* Appends `value` on one line, and releases it. */
void eep_json_append(eep_buffer *out, json_t *value);

/* Makes Jansson allocate as eep_alloc does. Left alone it drops what it has no memory for, and a port would
 * be blamed for the request that it then got. */
void eep_json_never_run_short(void);

#endif
