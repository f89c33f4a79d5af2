/* Memory that is released all at once. A zeroed pool is empty and ready. */
#ifndef EEP_REF_HACK_POOL_H
#define EEP_REF_HACK_POOL_H

#include <eeparity/api.h>

typedef struct {
    struct eep_hack_block *newest;
} eep_hack_pool;

/* `count` zeroed elements. Aborts if the host has no memory left, so check a size from a disc first. */
void *eep_hack_take(eep_hack_pool *pool, size_t count, size_t size) __attribute__((returns_nonnull));

/* A copy of at most `limit` bytes of `text`. */
char *eep_hack_take_text(eep_hack_pool *pool, const char *text, size_t limit);

void eep_hack_pool_free(eep_hack_pool *pool);

#endif
