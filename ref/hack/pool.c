#include "ref/hack/pool.h"

#include <string.h>

#include "base/memory.h"

struct eep_hack_block {
    struct eep_hack_block *older;
    max_align_t bytes[];
};

void *eep_hack_take(eep_hack_pool *pool, size_t count, size_t size)
{
    struct eep_hack_block *block = eep_alloc(1, sizeof *block + count * size);
    block->older = pool->newest;
    pool->newest = block;
    return block->bytes;
}

char *eep_hack_take_text(eep_hack_pool *pool, const char *text, size_t limit)
{
    size_t length = strnlen(text, limit);
    return memcpy(eep_hack_take(pool, length + 1, 1), text, length);
}

void eep_hack_pool_free(eep_hack_pool *pool)
{
    while (pool->newest) {
        struct eep_hack_block *block = pool->newest;
        pool->newest = block->older;
        free(block);
    }
}
