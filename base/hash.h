#ifndef EEP_BASE_HASH_H
#define EEP_BASE_HASH_H

#include <eeparity/api.h>
#include <nettle/sha2.h>

/* SHA-256, as 64 hex digits and a NUL. */
void eep_hash(const void *bytes, size_t size, char hex[65]);

/* The same for what sha256_update was given. Use it for sha256_digest, which differs in Nettle 3 and 4. */
void eep_hash_finish(struct sha256_ctx *context, char hex[65]);

#endif
