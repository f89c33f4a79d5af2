#include "tests/support/testing.h"

#include <eeparity/target.h>

#include <string.h>

#include "diff/rate.h"
#include "diff/snapshot_json.h"

typedef struct {
    eep_snapshot *original, *port;
    eep_differences found;
} pair;

static int set_up(void **state)
{
    pair *p = *state = test_calloc(1, sizeof(pair));
    p->original = eep_snapshot_create();
    p->port = eep_snapshot_create();
    return 0;
}

static int tear_down(void **state)
{
    pair *p = *state;
    eep_snapshot_destroy(p->original);
    eep_snapshot_destroy(p->port);
    eep_differences_free(&p->found);
    test_free(p);
    return 0;
}

static const char *compare(pair *p, eep_field_def def)
{
    const eep_field_def defs[] = {def, {0}};
    p->found.count = 0;
    assert_int_equal(eep_compare(defs, NULL, false, p->original, p->port, &p->found), 1);
    return p->found.count ? p->found.items[0].text : "";
}

static void a_float_difference_names_its_cell_and_distance(void **state)
{
    pair *p = *state;
    uint32_t heights[6400] = {[12 * 80 + 40] = 0x4312aaab};
    eep_snapshot_add(p->original, "heights", EEP_F32, heights, 6400, 0);
    heights[12 * 80 + 40]--;
    for (size_t i = 0; i < 861; i++) {
        heights[5000 + i] = 1;
    }
    eep_snapshot_add(p->port, "heights", EEP_F32, heights, 6400, 0);
    assert_string_equal(
        compare(p, (eep_field_def){"heights", EEP_F32, false, {80}}),
        "heights[12][40]: original 0x4312aaab (146.66667), port 0x4312aaaa, 1 ulp; 862 of 6400 differ");
    assert_int_equal(p->found.items[0].index, 1000);
    assert_string_equal(p->found.items[0].port, "0x4312aaaa");
}

static void integers_are_compared_by_value(void **state)
{
    static const struct {
        const char *want;
        eep_type type;
        int64_t original, port[2];
        size_t port_count;
    } rows[] = {
        {"", EEP_U8, 200, {200}, 1},
        {"f[0]: original 0, port 256; 1 of 1 differ", EEP_U8, 0, {256}, 1},
        {"f[0]: original 4294967295, port -1; 1 of 1 differ", EEP_U32, UINT32_MAX, {-1}, 1},
        {"f[0]: original -1, port 255; 1 of 1 differ", EEP_I8, -1, {255}, 1},
        {"f[0]: original 0x00000000 (0), port 0x80000000 (-0); 1 of 1 differ", EEP_F32, 0, {0x80000000}, 1},
        {"f[0]: original 0x00000001 (0), port 4294967297; 1 of 1 differ", EEP_F32, 1, {0x100000001}, 1},
        {"f[1]: original has none, port 0; length: original 1, port 2; 1 of 2 differ", EEP_U8, 7, {7, 0}, 2},
        {"f[0]: original 0, port has none; length: original 1, port 0; 1 of 1 differ", EEP_U8, 0, {0}, 0},
    };
    pair *p = *state;
    for (size_t i = 0; i < EEP_COUNT(rows); i++) {
        eep_snapshot_clear(p->original);
        eep_snapshot_clear(p->port);
        eep_field_add_int(eep_snapshot_field(p->original, "f", rows[i].type), rows[i].original);
        eep_field *field = eep_snapshot_field(p->port, "f", rows[i].type);
        for (size_t k = 0; k < rows[i].port_count; k++) {
            eep_field_add_int(field, rows[i].port[k]);
        }
        assert_string_equal(compare(p, (eep_field_def){.name = "f", .type = rows[i].type}), rows[i].want);
    }
}

static void widening_keeps_earlier_elements(void **state)
{
    pair *p = *state;
    const int16_t strided[] = {-1, 9, 2, 9, -3, 9};
    eep_field *field = eep_snapshot_add(p->port, "f", EEP_I16, strided, 3, 4);
    eep_field_add_int(field, INT64_MAX);
    eep_buffer json = {0};
    eep_field_json(field, false, &json);
    assert_string_equal(json.data, "[-1,2,-3,9223372036854775807]");
    eep_buffer_free(&json);
}

static void absence_and_text_never_equal_zero(void **state)
{
    pair *p = *state;
    eep_field_def def = {.name = "f", .type = EEP_TEXT};
    assert_string_equal(compare(p, def), "f: missing from both sides");
    eep_field *original = eep_snapshot_field(p->original, "f", EEP_TEXT);
    assert_string_equal(compare(p, def), "f: missing from the port");
    eep_field *port = eep_snapshot_field(p->port, "f", EEP_U32);
    assert_string_equal(compare(p, def), "");
    eep_field_add_text(original, "");
    eep_field_add_int(port, 0);
    assert_string_equal(compare(p, def), "f[0]: original \"\", port 0; 1 of 1 differ");
    eep_field_add_text(port, "x");
    assert_int_equal(eep_snapshot_outcome(p->port), EEP_FAULT);
}

static void a_text_is_kept_as_whole_printable_characters(void **state)
{
    pair *p = *state;
    char accents[1200] = "";
    for (size_t i = 0; i + 2 < sizeof accents; i += 2) {
        accents[i] = '\xC3';
        accents[i + 1] = '\xA9';
    }
    eep_field_add_text(eep_snapshot_field(p->original, "f", EEP_TEXT), "\x82\xA0");
    eep_field_add_text(eep_snapshot_field(p->port, "f", EEP_TEXT), accents);
    compare(p, (eep_field_def){.name = "f", .type = EEP_TEXT});
    assert_string_equal(p->found.items[0].original, "\\x82\\xa0");
    assert_int_equal(strlen(p->found.items[0].port), 94);
    assert_int_equal(strlen(eep_differences_add(&p->found, "f", "%s", accents)->text), 510);
}

static void unlisted_fields_count_only_when_asked(void **state)
{
    pair *p = *state;
    const eep_field_def listed[] = {{.name = "f"}, {0}};
    eep_snapshot_add_int(p->original, "f", 0);
    eep_snapshot_add_int(p->port, "f", 0);
    eep_snapshot_add_int(p->original, "extra", 1);
    eep_snapshot_add_int(p->port, "extra", 2);
    assert_int_equal(eep_compare(listed, NULL, false, p->original, p->port, &p->found), 1);
    assert_int_equal(eep_compare(listed, NULL, true, p->original, p->port, &p->found), 2);
    assert_string_equal(p->found.items[0].field, "extra");
}

static void filters_take_names_tables_and_patterns(void **state)
{
    (void)state;
    eep_filter filter = {.only = (const char *[]){"objects", "check", "rng.*", NULL},
                         .ignore = (const char *[]){"objects.z", NULL}};
    assert_true(eep_filter_admits(&filter, "objects.row"));
    assert_true(eep_filter_admits(&filter, "rng.seed"));
    assert_false(eep_filter_admits(&filter, "objects.z"));
    assert_false(eep_filter_admits(&filter, "check2"));
}

/* The exact binomial tail of each row is in its rule: far below one in a million, or far above. */
static void a_rate_is_missed_only_when_chance_cannot_explain_it(void **state)
{
    static const struct {
        const char *rule;
        int trials, hits;
        double probability;
        bool missed;
    } rows[] = {
        {"0 of 3 at 85%: 0.003", 3, 0, 0.85, false},
        {"1 of 1 at 0.1%: 0.001", 1, 1, 0.001, false},
        {"3 standard deviations: 0.001", 10000, 5150, 0.5, false},
        {"8 standard deviations: 1e-15", 10000, 5400, 0.5, true},
        {"7 of 66 at 85%: 1e-40", 66, 7, 0.85, true},
    };
    (void)state;
    for (size_t i = 0; i < EEP_COUNT(rows); i++) {
        eep_tally tally = {0};
        for (int trial = 0; trial < rows[i].trials; trial++) {
            eep_tally_add(&tally, trial < rows[i].hits, rows[i].probability);
        }
        if (eep_tally_estimate(&tally).missed != rows[i].missed) {
            fail_msg("%s", rows[i].rule);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(a_float_difference_names_its_cell_and_distance, set_up, tear_down),
        cmocka_unit_test_setup_teardown(integers_are_compared_by_value, set_up, tear_down),
        cmocka_unit_test_setup_teardown(widening_keeps_earlier_elements, set_up, tear_down),
        cmocka_unit_test_setup_teardown(absence_and_text_never_equal_zero, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_text_is_kept_as_whole_printable_characters, set_up, tear_down),
        cmocka_unit_test_setup_teardown(unlisted_fields_count_only_when_asked, set_up, tear_down),
        cmocka_unit_test(filters_take_names_tables_and_patterns),
        cmocka_unit_test(a_rate_is_missed_only_when_chance_cannot_explain_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
