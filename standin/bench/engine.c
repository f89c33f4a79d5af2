/* The engine functions whose results matter, doing what the harness's stubs do. bench/idle.S has the rest. */
#include "engine.h"
#include "bench.h"

enum {
    HEAP_SIZE = 1 << 20,
    PATTERNS = 8,
};

/* A room's model, and how many of its dummies fit each pattern. */
struct Chunk {
    const char *name;
    int dummies[PATTERNS];
};

/* A scene's models are sorted by name. */
struct Stream {
    Chunk *models;
    int count;
};

extern Stream sceneModels[];
extern const char *const dummyPatterns[PATTERNS];

static _Alignas(16) uint8_t heap[HEAP_SIZE];
static size_t heap_used;
static Coord any_node;

void reset_heap(void)
{
    memset(heap, 0, heap_used);
    heap_used = 0;
}

Stream *dungeon_scene(int type)
{
    return &sceneModels[type];
}

void *operator_new(size_t size)
{
    void *block = &heap[heap_used];
    heap_used += (size + 15) / 16 * 16;
    if (heap_used > HEAP_SIZE) {
        __builtin_trap();
    }
    return block;
}

void *operator_new_array(size_t size)
{
    return operator_new(size);
}

/* A field's scene is null, and has no models. */
Chunk *Stream_GetChunk(Stream *stream, const char *name, int flags)
{
    (void)flags;
    for (int low = 0, high = stream ? stream->count : 0; low < high;) {
        int middle = (low + high) / 2, order = strcmp(name, stream->models[middle].name);
        if (order == 0) {
            return &stream->models[middle];
        }
        if (order < 0) {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    return NULL;
}

Anm *Anm_Construct(void *memory)
{
    return memory;
}

void Anm_Set(Anm *anm, Chunk *chunk, uint32_t frame)
{
    (void)frame;
    anm->chunk = chunk;
}

Coord *Anm_Find(Anm *anm, const char *name, bool deep)
{
    (void)name;
    (void)deep;
    return &anm->root;
}

void Anm_Search(Anm *anm, const char *pattern, SearchResult *result)
{
    for (int i = 0; anm->chunk && i < PATTERNS; i++) {
        int count = anm->chunk->dummies[i];
        if (count > 0 && strcmp(pattern, dummyPatterns[i]) == 0) {
            while (count-- > 0) {
                result->entries[result->count++] = (SearchEntry){&any_node, 0x0100};
            }
            return;
        }
    }
}
