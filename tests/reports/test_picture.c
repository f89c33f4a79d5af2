/* The canvas, and the .hack pictures of snapshots that no generator would make. */
#include "tests/support/testing.h"

#include <limits.h>
#include <string.h>

#include "reports/picture.h"
#include "targets/hack/draw.h"

enum {
    WHITE = 0xFFFFFF,
    MARK = 0xE0115F,
};

static int count_colour(const eep_picture *picture, uint32_t colour)
{
    int count = 0;
    for (int i = 0; i < picture->width * picture->height; i++) {
        count += picture->pixels[i] == colour;
    }
    return count;
}

static void shapes_are_clipped(void **state)
{
    static const struct {
        const char *rule;
        bool dot;
        int x, y, size, want;
    } rows[] = {
        {"a box inside", false, 2, 2, 3, 9},
        {"a box over the corner", false, -2, -2, 3, 1},
        {"a box of negative size", false, 5, 5, -3, 0},
        {"a box whose far edge overflows", false, 9, 9, INT_MAX, 1},
        {"a box far away", false, INT_MIN, INT_MIN, INT_MAX, 0},
        {"a dot of radius 0 is a pixel", true, 5, 5, 0, 1},
        {"a dot of radius 2 is a square without corners", true, 5, 5, 2, 21},
        {"a dot of negative radius", true, 5, 5, -1, 0},
        {"a dot that holds the picture", true, 5, 5, INT_MAX, 100},
    };
    (void)state;
    eep_picture picture = {0};
    for (size_t i = 0; i < EEP_COUNT(rows); i++) {
        eep_picture_begin(&picture, 10, 10, WHITE);
        if (rows[i].dot) {
            eep_picture_dot(&picture, rows[i].x, rows[i].y, rows[i].size, 0);
        } else {
            eep_picture_box(&picture, rows[i].x, rows[i].y, rows[i].size, rows[i].size, 0);
        }
        eep_picture_text(&picture, INT_MAX, INT_MAX, "far away", 0);
        if (count_colour(&picture, 0) != rows[i].want) {
            fail_msg("%s: %d pixels, not %d", rows[i].rule, count_colour(&picture, 0), rows[i].want);
        }
    }
    eep_picture_begin(&picture, INT_MAX, -1, WHITE);
    assert_int_equal(picture.width, 4096);
    assert_int_equal(picture.height, 1);
    eep_picture_free(&picture);
}

static void every_letter_looks_different(void **state)
{
    (void)state;
    uint64_t shapes[128] = {0};
    for (int letter = ' '; letter < 128; letter++) {
        for (int i = 0; i < EEP_LETTER_WIDTH * EEP_LETTER_HEIGHT; i++) {
            shapes[letter] |=
                (uint64_t)eep_letter_has_ink((char)letter, i % EEP_LETTER_WIDTH, i / EEP_LETTER_WIDTH) << i;
        }
        for (int earlier = ' '; earlier < letter; earlier++) {
            if (shapes[earlier] == shapes[letter]) {
                fail_msg("%c looks like %c", letter, earlier);
            }
        }
    }
}

typedef struct {
    const char *name;
    size_t count;
    bool in_dungeon;
} drawn_field;

static const drawn_field drawn[] = {
    {"heights", 6400, false},
    {"check", 1600, false},
    {"check2", 1600, false},
    {"check3", 1600, false},
    {"mnt", 1600, false},
    {"start", 2, false},
    {"objects.kind", 1, false},
    {"objects.row", 1, false},
    {"objects.cell_x", 1, false},
    {"objects.cell_y", 1, false},
    {"objects.z", 1, false},
    {"scenery.kind", 1, false},
    {"scenery.row", 1, false},
    {"scenery.cell_x", 1, false},
    {"scenery.cell_y", 1, false},
    {"scenery.z", 1, false},
    {"scenery.chip_x", 1, false},
    {"scenery.chip_y", 1, false},
    {"covers.chip_x", 1, false},
    {"covers.chip_y", 1, false},
    {"covers.quadrant", 1, false},
    {"map.door", 6400, true},
    {"map.next", 6400, true},
    {"map.room", 6400, true},
    {"stairs.up", 1, true},
    {"stairs.down", 1, true},
    {"stairs.up_facing", 1, true},
    {"stairs.down_facing", 1, true},
    {"rooms.row", 1, true},
    {"rooms.variant", 1, true},
    {"rooms.size", 1, true},
    {"rooms.rotation", 1, true},
    {"rooms.x", 1, true},
    {"rooms.y", 1, true},
    {"rooms.minimap_size", 1, true},
    {"rooms.minimap_code", 1, true},
    {"gimmicks.floor", 1, true},
    {"gimmicks.room", 1, true},
    {"gimmicks.kind", 1, true},
};

/* Every element is `value`, but for the lowest bit of the last element of `changed`. */
static eep_snapshot *filled(int64_t value, const drawn_field *changed)
{
    eep_snapshot *snapshot = eep_snapshot_create();
    for (const drawn_field *field = drawn; field < drawn + EEP_COUNT(drawn); field++) {
        for (size_t i = 0; i < field->count; i++) {
            eep_snapshot_add_int(snapshot, field->name, value ^ (field == changed && i + 1 == field->count));
        }
    }
    return snapshot;
}

/* Whether the port's picture differs from the original's, or gets a mark. */
static bool shows(bool dungeon, const eep_snapshot *original, const eep_snapshot *port)
{
    eep_picture a = {0}, b = {0};
    (dungeon ? eep_hack_draw_dungeon : eep_hack_draw_field)(NULL, original, &a);
    (dungeon ? eep_hack_draw_dungeon : eep_hack_draw_field)(NULL, port, &b);
    assert_int_equal(count_colour(&a, MARK), 0);
    (dungeon ? eep_hack_mark_dungeon : eep_hack_mark_field)(original, port, &b);
    bool differs = a.width != b.width || a.height != b.height ||
                   memcmp(a.pixels, b.pixels, sizeof(uint32_t) * (size_t)a.width * (size_t)a.height) != 0;
    eep_picture_free(&a);
    eep_picture_free(&b);
    return differs;
}

static void one_bit_of_any_drawn_field_shows(void **state)
{
    (void)state;
    eep_snapshot *original = filled(0, NULL);
    assert_false(shows(false, original, original) || shows(true, original, original));
    for (const drawn_field *field = drawn; field < drawn + EEP_COUNT(drawn); field++) {
        eep_snapshot *port = filled(0, field);
        if (!shows(field->in_dungeon, original, port)) {
            fail_msg("a change in %s does not show", field->name);
        }
        eep_snapshot_destroy(port);
    }
    eep_snapshot_destroy(original);
}

static void wild_values_and_missing_fields_are_drawn_safely(void **state)
{
    static const int64_t values[] = {INT64_MIN, INT64_MAX, -1, 0x7F800000, 0xFF7FFFFF, 0x7F7FFFFF};
    (void)state;
    eep_snapshot *empty = eep_snapshot_create();
    for (size_t i = 0; i < EEP_COUNT(values); i++) {
        eep_snapshot *wild = filled(values[i], NULL);
        for (int dungeon = 0; dungeon < 2; dungeon++) {
            assert_true(shows(dungeon, empty, wild) && shows(dungeon, wild, empty));
        }
        eep_snapshot_destroy(wild);
    }
    eep_snapshot_destroy(empty);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(shapes_are_clipped),
        cmocka_unit_test(every_letter_looks_different),
        cmocka_unit_test(one_bit_of_any_drawn_field_shows),
        cmocka_unit_test(wild_values_and_missing_fields_are_drawn_safely),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
