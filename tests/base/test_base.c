#include "tests/support/testing.h"

#include <stdio.h>
#include <string.h>

#include "base/file.h"
#include "base/hash.h"
#include "base/names.h"
#include "base/text.h"

static void integers_are_decimal_or_hex(void **state)
{
    static const struct {
        const char *rule, *text;
        bool ok;
        int64_t want;
    } rows[] = {
        {"a leading zero is not octal", "010", true, 10},
        {"hex in either case", "0XfF", true, 255},
        {"the least", "-9223372036854775808", true, INT64_MIN},
        {"one past the greatest", "9223372036854775808", false, 0},
        {"past 64 bits", "18446744073709551616", false, 0},
        {"no fraction", "1.0", false, 0},
        {"no second sign", "--1", false, 0},
        {"no bare prefix", "0x", false, 0},
        {"not empty", "", false, 0},
    };
    (void)state;
    for (size_t i = 0; i < EEP_COUNT(rows); i++) {
        int64_t got = 0;
        if (eep_parse_int(rows[i].text, &got) != rows[i].ok || (rows[i].ok && got != rows[i].want)) {
            fail_msg("%s", rows[i].rule);
        }
    }
}

static void lines_end_in_any_of_three_ways(void **state)
{
    static const char text[] = "\xEF\xBB\xBF"
                               "a\r\n\nb\rc";
    (void)state;
    eep_buffer seen = {0};
    for (eep_lines lines = eep_lines_of(text, strlen(text)); eep_lines_next(&lines);) {
        eep_buffer_printf(&seen, "%zu[%.*s]%d", lines.number, (int)lines.length, lines.line, lines.ended);
    }
    assert_string_equal(seen.data, "1[a]12[]13[b]14[c]0");
    eep_buffer_free(&seen);
}

static void text_is_quoted_and_made_printable(void **state)
{
    static const char hostile[] = "\xCE\x94\n\033[2J\xFF\xC0\x80\xEF\xBF\xBF";
    (void)state;
    eep_buffer out = {0};
    eep_buffer_quote(&out, "a/b.c");
    eep_buffer_quote(&out, "");
    eep_buffer_quote(&out, "it's $(x)");
    assert_string_equal(out.data, "a/b.c'''it'\\''s $(x)'");
    eep_buffer_clear(&out);
    eep_buffer_printable(&out, hostile, sizeof hostile);
    assert_string_equal(out.data, "\xCE\x94\n\\x1b[2J\\xff\\xc0\\x80\\xef\\xbf\\xbf\\x00");
    eep_buffer_clear(&out);
    eep_buffer_int(&out, INT64_MIN);
    eep_buffer_int(&out, 0);
    assert_string_equal(out.data, "-92233720368547758080");
    eep_buffer_free(&out);
}

static void names_keep_their_numbers_as_the_set_grows(void **state)
{
    (void)state;
    eep_names names = {0};
    assert_int_equal(eep_names_find(&names, "0"), EEP_NO_NAME);
    for (size_t i = 0; i < 2000; i++) {
        char name[16];
        snprintf(name, sizeof name, "%zu", i % 1000);
        assert_int_equal(eep_names_add(&names, name), i % 1000);
    }
    assert_string_equal(eep_names_at(&names, 999), "999");
    assert_int_equal(eep_names_find(&names, "1000"), EEP_NO_NAME);
    eep_names_free(&names);
}

static void the_hash_is_sha256(void **state)
{
    (void)state;
    char hex[65];
    eep_hash("abc", 3, hex); /* FIPS 180-2, appendix B.1 */
    assert_string_equal(hex, "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad");
}

static void an_endless_file_is_refused_at_its_limit(void **state)
{
    (void)state;
    eep_buffer content = {0};
    eep_error err;
    assert_false(eep_file_read("/dev/zero", 1 << 20, &content, &err));
    assert_int_equal(err.status, EEP_TOO_LARGE);
    assert_contains(err.message, "1 MB");
    eep_buffer_free(&content);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(integers_are_decimal_or_hex),
        cmocka_unit_test(lines_end_in_any_of_three_ways),
        cmocka_unit_test(text_is_quoted_and_made_printable),
        cmocka_unit_test(names_keep_their_numbers_as_the_set_grows),
        cmocka_unit_test(the_hash_is_sha256),
        cmocka_unit_test(an_endless_file_is_refused_at_its_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
