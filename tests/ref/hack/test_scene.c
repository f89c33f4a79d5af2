/* Scene files and the archive's index, built here byte by byte. Every length is worked out by hand. */
#include "ref/hack/scene.h"

#include <stdio.h>
#include <string.h>

#include "base/buffer.h"
#include "ref/hack/archive.h"
#include "tests/support/testing.h"

/* The objects of every test file. Those from LINK on have no name. */
enum {
    ROOM = 1,
    PPI,
    PPM,
    PPG,
    FOUNTAIN,
    PS0,
    PS1,
    PS2,
    PS3,
    PPG_LONGER,
    FOUNTAIN_SHORTER,
    FULL,
    LINK,
    OBJECTS = 40
};

static const char *const names[OBJECTS] = {
    "",
    "ANM_room",
    "OBJ_0ppi07",
    "OBJ_0ppm",
    "OBJ_0ppg",
    "OBJ_o_fountain_l0_",
    "OBJ_0ps0_a",
    "OBJ_0ps1",
    "OBJ_0ps2",
    "OBJ_0ps33",
    "OBJ_0ppg1",
    "OBJ_o_fountain_l0",
    "ANM_a_name_of_all_thirty_bytes",
};

#define WORDS(file, ...) eep_buffer_add(file, (uint32_t[]){__VA_ARGS__}, sizeof((uint32_t[]){__VA_ARGS__}))

static void add_name(eep_buffer *file, const char *name)
{
    char entry[32] = {[30] = 1}; /* the file's number follows a name at once */
    memcpy(entry, name ? name : "", name ? strnlen(name, 30) : 0);
    eep_buffer_add(file, entry, sizeof entry);
}

static eep_buffer begin_file(uint32_t version)
{
    eep_buffer file = {0};
    WORDS(&file, 0xcccc0001, 13, 0x46534343);
    add_name(&file, "test");
    WORDS(&file, version, 0, 0, 0, 0xcccc0002, 2 + 8 * (2 + OBJECTS), 2, OBJECTS);
    add_name(&file, "");
    add_name(&file, "test.max");
    for (int i = 0; i < OBJECTS; i++) {
        add_name(&file, names[i]);
    }
    return file;
}

/* Each track is followed by a sub-chunk of another kind that also begins with the object's number. */
static void add_animation(eep_buffer *file, uint32_t name, const uint32_t *objects, uint32_t count)
{
    WORDS(file, 0xcccc0700, 3 + 7 * count, name, 60, 7 * count);
    for (uint32_t i = 0; i < count; i++) {
        WORDS(file, 0xcccc0102, 2, objects[i], 0, 0xcccc0101, 1, objects[i]);
    }
}

/* Closes and frees the file, and gives the dummies of `model` as digits, or the error. */
static const char *scan(eep_buffer *file, const char *model, eep_error *result)
{
    WORDS(file, 0x00000005, 0, 0xffffffff);
    eep_hack_pool pool = {0};
    eep_hack_scene scene;
    if (eep_hack_scene_scan(file->data, file->size, &pool, &scene, result)) {
        const eep_hack_model *found = eep_hack_scene_find(&scene, model);
        snprintf(result->message, sizeof result->message, "absent");
        for (int i = 0; found && i < EEP_HACK_DUMMY_NAMES; i++) {
            snprintf(result->message + i, 20, "%u%s", found->dummies[i], scene.doubtful ? ", doubtful" : "");
        }
    }
    eep_hack_pool_free(&pool);
    eep_buffer_free(file);
    return result->message;
}

static void dummies_are_counted_by_name(void **state)
{
    (void)state;
    static const struct {
        const char *rule, *asked;
        uint32_t animation, count, objects[9];
        const char *want;
    } rows[] = {
        {"each name has its column",
         "ANM_room",
         ROOM,
         9,
         {PS3, PS2, PS1, PS0, FOUNTAIN, PPG, PPM, PPI, PPI},
         "21111111"},
        {"a name without * must be whole", "ANM_room", ROOM, 2, {PPG_LONGER, FOUNTAIN_SHORTER}, "00000000"},
        {"an object beyond the index is none", "ANM_room", ROOM, 2, {OBJECTS, PPM}, "01000000"},
        {"a name may fill its 30 bytes", "ANM_a_name_of_all_thirty_bytes", FULL, 1, {PS1}, "00000100"},
        {"an object is no model", "OBJ_0ppg", ROOM, 1, {PPG}, "absent"},
    };
    for (size_t i = 0; i < EEP_COUNT(rows); i++) {
        eep_buffer file = begin_file(0x100);
        add_animation(&file, rows[i].animation, rows[i].objects, rows[i].count);
        eep_error result;
        if (strcmp(scan(&file, rows[i].asked, &result), rows[i].want) != 0) {
            fail_msg("%s: got %s", rows[i].rule, result.message);
        }
    }
}

static void aliases_are_followed(void **state)
{
    (void)state;
    static const struct {
        const char *rule;
        uint32_t first, hops, last;
        const char *want;
    } rows[] = {
        {"one hop", LINK, 1, PPG, "00100000"},
        {"sixteen", LINK, 16, PPG, "00100000"},
        {"not seventeen", LINK, 17, PPG, "00000000"},
        {"only the final name counts", PPI, 1, PS0, "00001000"},
        {"a ring ends", LINK, 2, LINK, "00000000"},
        {"a target beyond the index", LINK, 1, 0xffffffff, "00000000"},
    };
    for (size_t i = 0; i < EEP_COUNT(rows); i++) {
        eep_buffer file = begin_file(0x100);
        add_animation(&file, ROOM, &rows[i].first, 1); /* the aliases may come later in the file */
        for (uint32_t hop = 0; hop < rows[i].hops; hop++) {
            uint32_t object = rows[i].first + hop;
            WORDS(&file, 0x00000a00, 3, object, PPM, hop + 1 < rows[i].hops ? object + 1 : rows[i].last);
        }
        eep_error result;
        if (strcmp(scan(&file, "ANM_room", &result), rows[i].want) != 0) {
            fail_msg("%s: got %s", rows[i].rule, result.message);
        }
    }
}

#define X 0xeeeeeeee /* filler, which no chunk can begin with */
#define MODEL(type, parts) X, X, (type) | (parts) << 16, X, X

/* A form is its first words and then filler, up to `size` bytes. Any other length loses the animation after
 * it. */
static void every_form_of_chunk_is_stepped_over(void **state)
{
    (void)state;
    static const struct {
        const char *rule;
        uint32_t version, kind, size, count, words[20];
    } rows[] = {
        {"a texture", 0x92, 0x300, 12 + 8 + 8 + 12, 7, {X, X, X, 0xee00eeee, X, X, 3}},
        {"an early texture", 0x91, 0x300, 8 + 8 + 8 + 4, 6, {X, X, 0xee00eeee, X, X, 1}},
        {"a texture's extra levels",
         0x100,
         0x300,
         20 + 12 + 8 + 16,
         12,
         {X, X, X, 0xee02eeee, X, X, 1, X, X, 0, X, 2}},
        {"a model with no parts", 0x100, 0x800, 20, 5, {MODEL(0, 0)}},
        {"a plain part", 0x100, 0x800, 20 + 12 + 20 + 36, 8, {MODEL(0, 1), X, X, 3}},
        {"less one array", 0x100, 0x800, 20 + 12 + 12 + 16, 8, {MODEL(0x40, 1), X, X, 2}},
        {"less all three", 0x100, 0x800, 20 + 12 + 8, 8, {MODEL(0x640, 1), X, X, 1}},
        {"an early type has one byte", 0x96, 0x800, 20 + 12 + 8 + 8, 8, {MODEL(0x640, 1), X, X, 1}},
        {"two parts", 0x100, 0x800, 20 + 12 + 8 + 12 + 12, 13, {MODEL(0x640, 2), X, X, 1, X, X, X, X, 2}},
        {"type 2 has a longer header", 0x100, 0x800, 20 + 20 + 8 + 12, 10, {MODEL(2, 1), X, X, 1, X, 9}},
        {"type 4 without weights", 0x100, 0x800, 20 + 12 + 24 + 24, 8, {MODEL(4, 1), X, 3, 0}},
        {"type 4 with weights",
         0x100,
         0x800,
         20 + 12 + 36 + 8,
         14,
         {MODEL(4, 1), X, 9, 3, X, 0x02000000, X, 0xfdffffff, 0, X}},
        {"types 2 and 4", 0x100, 0x800, 20 + 20 + 12, 12, {MODEL(6, 1), X, X, 9, X, 1, X, 0}},
        {"type 8", 0x100, 0x800, 20 + 8 + 20 + 24, 7, {MODEL(8, 1), 3, 8}},
        {"type 8 without vertices", 0x100, 0x800, 20 + 8, 7, {MODEL(8, 1), 0, 9}},
        {"types 2 and 8", 0x100, 0x800, 20 + 20 + 8 + 8 + 12, 12, {MODEL(10, 1), X, X, 9, X, 9, 1, 3}},
        {"4 goes before 8", 0x100, 0x800, 20 + 12 + 12 + 8, 8, {MODEL(12, 1), X, 1, 0}},
        {"any other kind, by its size", 0x100, 0x200, 4 * 77, 0, {0}},
    };
    for (size_t i = 0; i < EEP_COUNT(rows); i++) {
        eep_buffer file = begin_file(rows[i].version);
        WORDS(&file, 0xcccc0000 | rows[i].kind, 77);
        for (uint32_t word = 0; word < rows[i].size / 4; word++) {
            WORDS(&file, word < rows[i].count ? rows[i].words[word] : X);
        }
        add_animation(&file, ROOM, (uint32_t[]){PS2}, 1);
        eep_error result;
        if (strcmp(scan(&file, "ANM_room", &result), "00000010") != 0) {
            fail_msg("%s: got %s", rows[i].rule, result.message);
        }
    }
}

static void damage_is_named(void **state)
{
    (void)state;
    static const struct {
        uint32_t count, words[10];
        const char *says;
    } rows[] = {
        {2, {0x12340200, 0}, "its tag is 0x1234"},
        {2, {0xcccc0200, 0xffffffff}, "kind 0x0200"},
        {4, {0xcccc0a00, 2, LINK, 0}, "kind 0x0a00"},
        {5, {0xcccc0700, 3, ROOM, 0, 1}, "kind 0x0700"},
        {8, {0xcccc0700, 6, ROOM, 0, 3, 0x0102, 9, PPI}, "10000000, doubtful"},
        {6, {0xcccc0700, 4, ROOM, 0, 1, 0x0102}, "00000000, doubtful"},
        {9, {0xcccc0300, 0, 0, 0, 0, 0x00ff0000, 0, 0, 0xffffffff}, "kind 0x0300"},
        {10, {0xcccc0800, 0, MODEL(4, 0xffffU), 0, 0, 0xffffffff}, "kind 0x0800"},
        {2, {0xcccc0200, 3}, "no closing chunk"},
    };
    for (size_t i = 0; i < EEP_COUNT(rows); i++) {
        eep_buffer file = begin_file(0x100);
        eep_buffer_add(&file, rows[i].words, 4 * rows[i].count);
        eep_error result;
        scan(&file, "ANM_room", &result);
        assert_contains(result.message, rows[i].says);
    }
}

static void a_file_cut_anywhere_is_refused(void **state)
{
    (void)state;
    eep_buffer file = begin_file(0x100);
    add_animation(&file, ROOM, (uint32_t[]){PPI}, 1);
    for (size_t size = 0; size <= file.size; size++) {
        eep_hack_pool pool = {0};
        eep_hack_scene scene;
        eep_error err;
        void *exact = memcpy(eep_hack_take(&pool, size, 1), file.data, size);
        assert_false(eep_hack_scene_scan(exact, size, &pool, &scene, &err));
        eep_hack_pool_free(&pool);
    }
    eep_buffer_free(&file);
}

static void the_index_ends_at_a_zero_record(void **state)
{
    (void)state;
    static const struct {
        char name[32];
        uint32_t offset, packed_size, size;
    } records[] = {{"SD10.CCS", 1, 2, 3},
                   {"SD1.CCS", 2048, 50, 60},
                   {"BIG.CCS", 0, 9, 1U << 30},
                   {"", 0, 0, 0},
                   {"SD2.CCS", 1, 2, 3}};
    const uint8_t *bytes = (const uint8_t *)records;
    eep_hack_member member;
    eep_error err;
    assert_true(eep_hack_archive_find(bytes, sizeof records, "sd1", &member, &err));
    assert_memory_equal(&member, &((eep_hack_member){2048, 50, 60}), sizeof member);
    assert_false(eep_hack_archive_find(bytes, 2 * sizeof records[0] - 1, "sd1", &member, &err));
    assert_false(eep_hack_archive_find(bytes, sizeof records, "sd2", &member, &err));
    assert_int_equal(err.status, EEP_NOT_FOUND);
    assert_false(eep_hack_archive_find(bytes, sizeof records, "big", &member, &err));
    assert_int_equal(err.status, EEP_TOO_LARGE);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(dummies_are_counted_by_name),
        cmocka_unit_test(aliases_are_followed),
        cmocka_unit_test(every_form_of_chunk_is_stepped_over),
        cmocka_unit_test(damage_is_named),
        cmocka_unit_test(a_file_cut_anywhere_is_refused),
        cmocka_unit_test(the_index_ends_at_a_zero_record),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
