#ifndef EEP_BASE_HASH_H
#define EEP_BASE_HASH_H

#include <eeparity/api.h>

/* SHA-256, as 64 hex digits and a NUL. */
void eep_hash(const void *bytes, size_t size, char hex[65]);

#endif
