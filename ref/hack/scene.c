#include "ref/hack/scene.h"

#include <stdlib.h>
#include <string.h>

enum {
    CHUNK_HEADER = 0x0001,
    CHUNK_INDEX = 0x0002,
    CHUNK_END = 0x0005,
    CHUNK_TEXTURE = 0x0300,
    CHUNK_ANIMATION = 0x0700,
    CHUNK_MODEL = 0x0800,
    CHUNK_ALIAS = 0x0a00,
    TRACK_OBJECT = 0x0102, /* a sub-chunk of an animation */

    INDEX_ENTRY = 32,
    NAME_LENGTH = 30,
    MAX_HOPS = 16,
};

static const char *const dummy_patterns[EEP_HACK_DUMMY_NAMES] = {
    "OBJ_0ppi*", "OBJ_0ppm*", "OBJ_0ppg",  "OBJ_o_fountain_l0_",
    "OBJ_0ps0*", "OBJ_0ps1*", "OBJ_0ps2*", "OBJ_0ps3*",
};

/* Reading past the end gives zeros and leaves `at` beyond `size`, so it is enough to check now and then. */
typedef struct {
    const uint8_t *bytes;
    uint64_t size, at;
} cursor;

typedef struct {
    bool is_alias, has_animation;
    uint32_t target;
    cursor tracks;
} object;

typedef struct {
    cursor file;
    unsigned version;
    const char *names;
    object *objects;
    uint32_t object_count;
    size_t animation_count;
} scanner;

static bool overran(const cursor *c)
{
    return c->at > c->size;
}

static uint32_t peek(const cursor *c, uint64_t offset, unsigned size)
{
    uint32_t value = 0;
    if (c->at + offset + size <= c->size) {
        for (unsigned i = 0; i < size; i++) {
            value |= (uint32_t)c->bytes[c->at + offset + i] << 8 * i;
        }
    }
    return value;
}

static uint32_t next_word(cursor *c)
{
    uint32_t value = peek(c, 0, 4);
    c->at += 4;
    return value;
}

/* Takes `words` words from `c`, as a cursor of their own that is empty if they are not all there. */
static cursor next_words(cursor *c, uint64_t words)
{
    cursor part = {c->bytes, c->at + 4 * words, c->at};
    c->at = part.size;
    return overran(c) ? (cursor){c->bytes, 0, 0} : part;
}

static uint64_t padded(uint64_t size)
{
    return (size + 3) / 4 * 4;
}

static void skip_texture(cursor *c, unsigned version)
{
    c->at += version < 0x92 ? 8 : 12;
    unsigned levels = 1 + peek(c, 2, 1);
    c->at += 8;
    for (unsigned level = 0; level < levels; level++) {
        c->at += 4;
        next_words(c, next_word(c));
    }
}

static void skip_part_body(cursor *c, unsigned type, uint64_t vertices, uint64_t weights)
{
    if (type & 4 && weights > 0) {
        uint64_t size = 12 * weights;
        for (uint64_t i = 0; i < weights && c->at + size <= c->size; i++) {
            size += peek(c, 8 * i + 7, 1) & 2 ? 4 : 0;
        }
        c->at += size;
    } else if (type & 4) {
        c->at += padded(4 + 6 * vertices) + 8 * vertices;
    } else if (type & 8) {
        uint64_t own_vertices = next_word(c);
        uint64_t indices = next_word(c);
        c->at += own_vertices ? padded(6 * own_vertices) + 12 * (indices / 3) : 0;
    } else {
        unsigned arrays = !(type & 0x40) + !(type & 0x200) + !(type & 0x400);
        c->at += padded(6 * vertices) + 4 * vertices * arrays;
    }
}

static void skip_model(cursor *c, unsigned version)
{
    unsigned type = peek(c, 8, version < 0x100 ? 1 : 2);
    unsigned parts = peek(c, 10, 2);
    c->at += 20;
    for (unsigned part = 0; part < parts && !overran(c); part++) {
        uint32_t vertices = 0;
        uint32_t weights = 0;
        if (type & 2) {
            vertices = peek(c, 8, 4);
            weights = peek(c, 16, 4);
            c->at += 20;
        } else if (type & 4) {
            vertices = peek(c, 4, 4);
            weights = peek(c, 8, 4);
            c->at += 12;
        } else if (!(type & 8)) {
            vertices = peek(c, 8, 4);
            c->at += 12;
        }
        skip_part_body(c, type, vertices, weights);
    }
}

static bool read_header(scanner *s, eep_error *err)
{
    uint32_t kind = next_word(&s->file) & 0xffff;
    cursor header = next_words(&s->file, next_word(&s->file));
    if (kind != CHUNK_HEADER || header.size - header.at < 40 ||
        memcmp(header.bytes + header.at, "CCSF", 4) != 0) {
        return eep_fail(err, EEP_BAD_INPUT, "not a scene file: it does not begin with a CCSF chunk");
    }
    s->version = peek(&header, 36, 2);
    return true;
}

static bool read_index(scanner *s, eep_hack_pool *scratch, eep_error *err)
{
    uint32_t kind = next_word(&s->file) & 0xffff;
    cursor index = next_words(&s->file, next_word(&s->file));
    uint64_t files = next_word(&index);
    uint32_t objects = next_word(&index);
    if (kind != CHUNK_INDEX || index.at + (files + objects) * INDEX_ENTRY > index.size) {
        return eep_fail(err, EEP_BAD_INPUT, "its second chunk is not a whole index of files and objects");
    }
    s->names = (const char *)index.bytes + index.at + files * INDEX_ENTRY;
    s->objects = eep_hack_take(scratch, objects, sizeof *s->objects);
    s->object_count = objects;
    return true;
}

/* Notes an alias or an animation. One about an object that is not in the index can name no model. */
static void note_chunk(scanner *s, unsigned kind, cursor *payload)
{
    uint32_t number = next_word(payload);
    payload->at += 4; /* the parent, or the count of frames */
    uint32_t third = next_word(payload);
    if (number >= s->object_count) {
        return;
    }
    object *o = &s->objects[number];
    if (kind == CHUNK_ALIAS) {
        o->is_alias = true;
        o->target = third;
    } else if (!o->has_animation) {
        o->has_animation = true;
        o->tracks = next_words(payload, third);
        s->animation_count++;
    }
}

static bool read_chunks(scanner *s, eep_error *err)
{
    while (s->file.at < s->file.size) {
        size_t start = s->file.at;
        uint32_t word = next_word(&s->file);
        uint32_t words = next_word(&s->file);
        unsigned kind = word & 0xffff;
        if (word >> 16 != 0xcccc && word >> 16 != 0) {
            return eep_fail(err, EEP_BAD_INPUT,
                            "no chunk begins at byte %zu: its tag is 0x%04x, not 0xcccc or 0", start,
                            word >> 16);
        }
        if (kind == CHUNK_END) {
            return true;
        }
        cursor payload = {0};
        if (kind == CHUNK_TEXTURE) { /* the size words of these two kinds are wrong */
            skip_texture(&s->file, s->version);
        } else if (kind == CHUNK_MODEL) {
            skip_model(&s->file, s->version);
        } else {
            payload = next_words(&s->file, words);
        }
        if (kind == CHUNK_ALIAS || kind == CHUNK_ANIMATION) {
            note_chunk(s, kind, &payload);
        }
        if (overran(&s->file) || overran(&payload)) {
            return eep_fail(err, EEP_BAD_INPUT, "the chunk of kind 0x%04x at byte %zu is cut short", kind,
                            start);
        }
    }
    return eep_fail(err, EEP_BAD_INPUT, "it is cut short: there is no closing chunk (kind 0x0005)");
}

static const char *name_of(const scanner *s, uint32_t number)
{
    return s->names + (size_t)number * INDEX_ENTRY;
}

static eep_hack_dummy dummy_of_object(const scanner *s, uint32_t number)
{
    for (int hops = 0; hops < MAX_HOPS && number < s->object_count && s->objects[number].is_alias; hops++) {
        number = s->objects[number].target;
    }
    for (int dummy = 0; dummy < EEP_HACK_DUMMY_NAMES && number < s->object_count; dummy++) {
        const char *pattern = dummy_patterns[dummy];
        size_t length = strcspn(pattern, "*");
        if (strncmp(name_of(s, number), pattern, pattern[length] ? length : NAME_LENGTH) == 0) {
            return dummy;
        }
    }
    return EEP_HACK_DUMMY_NAMES;
}

/* False if the sub-chunks do not fill the animation exactly, or a count wraps. Most animations are of no
 * room, so that is no reason to refuse the file. */
static bool count_dummies(const scanner *s, cursor tracks, eep_hack_model *model)
{
    bool sound = true;
    while (tracks.at < tracks.size) {
        unsigned kind = next_word(&tracks) & 0xffff;
        uint64_t words = next_word(&tracks);
        if (kind == TRACK_OBJECT && words > 0) {
            eep_hack_dummy dummy = dummy_of_object(s, peek(&tracks, 0, 4));
            sound &= dummy == EEP_HACK_DUMMY_NAMES || ++model->dummies[dummy] != 0;
        }
        tracks.at += 4 * words;
    }
    return sound && !overran(&tracks);
}

static int by_name(const void *a, const void *b)
{
    return strcmp(((const eep_hack_model *)a)->name, ((const eep_hack_model *)b)->name);
}

static eep_hack_scene list_models(const scanner *s, eep_hack_pool *pool)
{
    eep_hack_model *models = eep_hack_take(pool, s->animation_count, sizeof *models);
    eep_hack_scene scene = {.models = models};
    for (uint32_t number = 0; number < s->object_count; number++) {
        if (s->objects[number].has_animation) {
            eep_hack_model *model = &models[scene.count++];
            model->name = eep_hack_take_text(pool, name_of(s, number), NAME_LENGTH);
            scene.doubtful += !count_dummies(s, s->objects[number].tracks, model);
        }
    }
    qsort(models, scene.count, sizeof *models, by_name);
    return scene;
}

bool eep_hack_scene_scan(const void *bytes, size_t size, eep_hack_pool *pool, eep_hack_scene *scene,
                         eep_error *err)
{
    if (size > EEP_HACK_SCENE_LIMIT) {
        return eep_fail(err, EEP_TOO_LARGE, "it has %zu bytes; the limit is %u", size, EEP_HACK_SCENE_LIMIT);
    }
    scanner s = {.file = {bytes, size, 0}};
    eep_hack_pool scratch = {0};
    bool ok = read_header(&s, err) && read_index(&s, &scratch, err) && read_chunks(&s, err);
    if (ok) {
        *scene = list_models(&s, pool);
    }
    eep_hack_pool_free(&scratch);
    return ok;
}

const eep_hack_model *eep_hack_scene_find(const eep_hack_scene *scene, const char *name)
{
    eep_hack_model key = {.name = name};
    return scene->count ? bsearch(&key, scene->models, scene->count, sizeof key, by_name) : NULL;
}

eep_hack_dummy eep_hack_dummy_of_pattern(const char *pattern)
{
    int dummy = 0;
    while (dummy < EEP_HACK_DUMMY_NAMES && strcmp(pattern, dummy_patterns[dummy]) != 0) {
        dummy++;
    }
    return dummy;
}
