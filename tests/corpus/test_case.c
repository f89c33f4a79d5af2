#include "tests/support/testing.h"

#include <fnmatch.h>
#include <string.h>

#include "base/buffer.h"
#include "base/memory.h"
#include "corpus/keys.h"
#include "corpus/list.h"
#include "corpus/sample.h"
#include "targets/hack/target.h"

static const eep_key keys[] = {
    {.name = "state", .flags = EEP_KEY_WIDE},
    {.name = "area", .min = 1, .max = 7, .flags = EEP_KEY_SHOWN, .fallback = 1},
    {.name = "rare", .min = -1, .max = 99, .flags = EEP_KEY_OPTIONAL, .length = 2},
    {.name = "preset", .flags = EEP_KEY_OPTIONAL, .choices = (const char *[]){"play", "documented", NULL}},
    {.name = "secret", .flags = EEP_KEY_DERIVED},
    {0},
};

static void a_case_has_one_canonical_form_or_one_message(void **state)
{
    static const struct {
        const char *typed, *want;
    } rows[] = {
        {"k state=16", "k state=0x10 area=1"},
        {"  K\tAREA = 07\xC2\xA0State= '0xFFFFFFFFFFFFFFFF' ", "k state=0xffffffffffffffff area=7"},
        {"k state=1 preset=PLAY", "k state=0x1 area=1"},
        {"k preset=Documented rare=\"-1, 0x10\" state=1", "k state=0x1 area=1 rare=-1,16 preset=documented"},
        {"k", "k needs state="},
        {"k state=1 area=8", "area=8 is out of range; expected 1 to 7"},
        {"k state=1 area= rare=1,2", "area is \"\"; expected a whole number from 1 to 7"},
        {"k state=-1", "state is \"-1\"; expected a whole number of at most 64 bits"},
        {"k state=1 rare=1", "rare has 1 values; expected 2, with commas between"},
        {"k state=1 preset=x", "preset is \"x\"; expected play or documented"},
        {"k state=1 secret=1", "this form of k has no key \"secret\"; it has state, area, rare, preset"},
        {"k state=1 State=2", "state is given twice"},
        {"k state=1 two", "\"two\" is not key=value (a value with spaces needs quotes)"},
        {"k state=\"1", "the quote \" in \"1 is never closed"},
        {" ", "the case is empty"},
    };
    (void)state;
    for (size_t i = 0; i < EEP_COUNT(rows); i++) {
        eep_case typed;
        eep_case full;
        eep_case canonical;
        eep_error err;
        char text[EEP_CASE_TEXT];
        bool ok = eep_case_parse(rows[i].typed, &typed, &err) &&
                  eep_keys_apply(keys, NULL, &typed, false, &full, &canonical, &err);
        assert_string_equal(ok ? eep_case_print(&canonical, text) : err.message, rows[i].want);
    }
}

static void any_value_survives_printing(void **state)
{
    static const char *const values[] = {"", "a b", "it's", "\"\\\"", "# $x", "a=b", "x\xC2\xA0y"};
    (void)state;
    for (size_t i = 0; i < EEP_COUNT(values); i++) {
        eep_case c = {.kind = "k"};
        eep_case back;
        eep_error err;
        char text[EEP_CASE_TEXT];
        assert_true(eep_case_set(&c, "v", "%s", values[i]) && eep_case_set_int(&c, "n", -5));
        assert_true(eep_case_parse(eep_case_print(&c, text), &back, &err));
        assert_string_equal(eep_case_get(&back, "v"), values[i]);
        assert_int_equal(eep_case_int(&back, "n"), -5);
    }
}

/* Accepts a line whose words are all of one character, or that has "=". */
static bool collect(const char *line, bool *header, void *lines, eep_error *err)
{
    *header = strcmp(line, "head") == 0;
    bool has_word = fnmatch("*[a-zA-Z][a-zA-Z0-9]*", line, 0) == 0;
    if (strncmp(line, "bad", 3) == 0 || (has_word && !*header && !strchr(line, '='))) {
        return eep_fail(err, EEP_BAD_INPUT, "%s", line);
    }
    if (!*header) {
        eep_buffer_printf(lines, "[%s]", line);
    }
    return true;
}

static void assert_list(const char *text, const char *want)
{
    eep_buffer lines = {0};
    eep_error err;
    bool ok = eep_list_read("f", text, strlen(text), eep_hack_target.headings, collect, &lines, &err);
    assert_string_equal(ok ? eep_buffer_text(&lines) : err.message, want);
    eep_buffer_free(&lines);
}

typedef struct {
    const char *text, *want;
} list_row;

static void lists_are_read_as_people_save_them(void **state)
{
    static const list_row rows[] = {
        {"\xEF\xBB\xBF a \r\n\r\n,,;\r\nb,c,,\r\n", "[a][b,c]"},
        {"# all\na # why\n\"# quoted, too\",,\nb#c\n#\xE9", "[a][b#c]"},
        {"sep=;\nCase\n\"k w=\"\"a b\"\" n=1,2\";\"\"\n\"a\",\"b\"", "[k w=\"a b\" n=1,2][\"a\",\"b\"]"},
        {"bad title\n\nhead\na", "[a]"},
        {"bad first\na\nhead", "f:1: bad first"},
        {"a\nbad second\nhead", "f:2: bad second"},
        {"bad n=1\nhead", "f:1: bad n=1"},
        {"\nbad alone", "f:2: bad alone"},
        {"a\nit\x92s", "f:2: this is not UTF-8 text; save the file as UTF-8"},
    };
    (void)state;
    for (size_t i = 0; i < EEP_COUNT(rows); i++) {
        assert_list(rows[i].text, rows[i].want);
    }
}

#define ROW_OR_COMMENT                                                                                       \
    "a note begins with #, so this may be a row or a comment; take the # away, or put a space after it for " \
    "a comment"

static void a_header_row_says_which_columns_count(void **state)
{
    static const list_row rows[] = {
        {"Server,Keyword 1,Keyword 2,Keyword 3,,\ns,x,y,z\nk w=1,2", "[s,x,y,z][k w=1,2]"},
        {"word_a;word_b;word_c # mine\nx;y;z", "[x;y;z]"},
        {"\"wordA\",\"wordB\",\"wordC\",Server\n\"x\",y,z,s\nx,y,z,", "[s,x,y,z][x,y,z]"},
        {"3rd keyword\t2nd keyword\t1st keyword\nz\ty\tx", "[x,y,z]"},
        {"Keyword,Keyword,Keyword,Area level\nx,y,z,3", "[x,y,z]"},
        {"Level,First,Second,Third\n3,x,y,z", "[x,y,z]"},
        {"#,Keyword #1,Keyword #2,Keyword #3\n1,x,y,z\n# 2,x,y,z", "[x,y,z]"},
        {"A,B,C,Notes,Server\nx,y,z,\"see #3, \"\"it\"\"\",s\nx,y,z,caf\xE9,t # so, well",
         "[s,x,y,z][t,x,y,z]"},
        {"Found by;Address;Server\nme;x y z;s;more\nk n=1", "[s,x y z][k n=1]"},
        {"Case,Note\n\"k w=\"\"a b\"\" n=1,2\",fine", "[k w=\"a b\" n=1,2]"},
        {"Column1,Column2,Column3,Column4\ns,x,y,z", "[s,x,y,z]"},
        {"server first second third\ns x y z", "[s x y z]"},
        {"First,Second,Third,Note\nx,y,z,\nServer,First,Second,Third\ns,x,y,z", "[x,y,z][s,x,y,z]"},
        {"First,Second,Third,World\nx,y,z,\nx,y,z,1",
         "f:3: column 4 might hold the server; head it Server if it does, or else Note"},
        {",First,Second,Third\n1,x,y,z",
         "f:2: column 1 might hold the server; head it Server if it does, or else Note"},
        {"Note,First,Second,Third\nwell,x,,z", "f:2: column 3 is empty"},
        {"First,Second,Third,Note,Server\nx,y,z,\"two\r\n\n# \"\"lines\"\"\",s\nu,v,w", "[s,x,y,z][u,v,w]"},
        {"\"My\nlist\"\n\"First\nword\";Second;Third;Note\nx;y;z;\"a\nb\"\nbad;y;z;\"c\nd\"", "f:7: bad,y,z"},
        {"First,Second,Third,Note\nx,y,z,\"stray\nu,v,w,\"fine\"",
         "f:2: the quote in column 4 is not closed at the end of a cell, within 4096 bytes"},
        {"\"x y z # mine\nu v w\"",
         "f:1: a comment in a row of several lines might hide a case; put it on a line of its own"},
        {"# a,\"b\nx,y,z\n# c\"", "[x,y,z]"},
        {"First,Second,Third,Note\nx,y,z,#N/A\n#TODO\n#why?\n# #REF!", "[x,y,z]"},
        {"First,Second,Third,Note\nbad,y,z,area", "f:2: bad,y,z"},
        {"Level,Keyword\n3,x y z", "f:1: Level,Keyword"},
        {"# ;Keyword 1;Keyword 2;Keyword 3\n1;x;y;z", "[x,y,z]"},
        {"# No, first, second, third\n1,x,y,z", "[x,y,z]"},
        {"########\n####,,\nx,y,z\n####,y,z", "f:4: #### is a spreadsheet's error value; correct the cell, "
                                              "or put a space after the # for a comment"},
        {"First,Second,Third,First,Second,Third\nx,y,z\nx,y,z,u,v,w",
         "f:3: column 4 has the heading of an earlier one; put one list below the other, or head it Note"},
        {"# areas, notes\nx,y,z", "[x,y,z]"},
        {"Note,First,Second,Third\n#mine, really,,\n#1,x,y,z", "f:3: " ROW_OR_COMMENT},
        {"Server,Note,First,Second,Third\n#s,,x,y,z\n,#1,x,y,z", "f:3: " ROW_OR_COMMENT},
        {"Server,Case\ns,k n=1\n s,\"k w=1,2\"\ns,x y z", "[k n=1 server=s][k w=1,2 server=s][s,x y z]"},
        {"Case,Server\nk server=1,s", "f:2: the server is given twice: in its column and in the case"},
    };
    (void)state;
    for (size_t i = 0; i < EEP_COUNT(rows); i++) {
        assert_list(rows[i].text, rows[i].want);
    }
}

static void an_error_value_is_no_comment(void **state)
{
    static const char *const values[] = {"#N/A",      "#REF!", "#DIV/0!", "#NV",
                                         "#¿NOMBRE?", "#Н/Д",  "#YOK",    "#NENÍ_K_DISPOZICI"};
    static const struct {
        const char *before, *after;
    } places[] = {{"x,y,z\n", ",y,z"},
                  {"x,y,z\n", ""},
                  {"\n\"", "\";y;z\nFirst;Second;Third"},
                  {"\nx,y,z,", ""},
                  {"Note,First,Second,Third\nn,", ",y,z"},
                  {"First\tSecond\tThird\tNote\tServer\nx\ty\tz\t#1\t", ""}};
    (void)state;
    for (size_t i = 0; i < EEP_COUNT(values); i++) {
        for (size_t j = 0; j < EEP_COUNT(places); j++) {
            char *text = eep_format("%s%s%s", places[j].before, values[i], places[j].after);
            char *want = eep_format("f:2: %s is a spreadsheet's error value; correct the cell, or put a "
                                    "space after the # for a comment",
                                    values[i]);
            assert_list(text, want);
            free(text);
            free(want);
        }
    }
}

static void a_shuffle_takes_each_item_once(void **state)
{
    static const uint64_t counts[] = {1, 2, 5, 16, 17, 1000};
    (void)state;
    for (size_t i = 0; i < EEP_COUNT(counts); i++) {
        bool seen[1000] = {0};
        for (uint64_t index = 0; index < counts[i]; index++) {
            uint64_t item = eep_shuffled(7, index, counts[i]);
            assert_true(item < counts[i] && !seen[item]);
            seen[item] = true;
        }
    }
    assert_int_not_equal(eep_shuffled(1, 0, UINT64_MAX), eep_shuffled(2, 0, UINT64_MAX));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_case_has_one_canonical_form_or_one_message),
        cmocka_unit_test(any_value_survives_printing),
        cmocka_unit_test(lists_are_read_as_people_save_them),
        cmocka_unit_test(a_header_row_says_which_columns_count),
        cmocka_unit_test(an_error_value_is_no_comment),
        cmocka_unit_test(a_shuffle_takes_each_item_once),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
