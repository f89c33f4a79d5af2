#include "targets/hack/keywords.h"

#include <string.h>

#include "tests/support/testing.h"

static const eep_keyword servers[] = {{"Delta", 0}, {"Theta", 1}, {"Sigma", 3}, {"Δ", 0}, {"Θ", 1}, {"Σ", 3}};
static const eep_keyword first[] = {{"Bursting", 0}, {"Still", 105},   {"Still Water", 220}, {"Hard-won", 71},
                                    {"Delta", 7},    {"Theta Ray", 8}, {"Ray", 9},           {"Padded ", 10},
                                    {"Twin", 11},    {"twin", 12},     {"Yes, Sir", 14},     {"Number", 1}};
static const eep_keyword second[] = {
    {"Passed Over", 13}, {"Marked", 2}, {"Water Marked", 142}, {"Abbot's", 245}, {"Zero", 0}};
static const eep_keyword third[] = {{"Aqua Field", 26}, {"300 Steps", 198}, {"Bog", 109}, {"2 Bog", 110}};

static int make_keywords(void **state)
{
    const eep_keyword_list slots[] = {
        {first, EEP_COUNT(first)}, {second, EEP_COUNT(second)}, {third, EEP_COUNT(third)}};
    *state = eep_keywords_create((eep_keyword_list){servers, EEP_COUNT(servers)}, slots);
    return *state == NULL;
}

static int destroy_keywords(void **state)
{
    eep_keywords_destroy(*state);
    return 0;
}

static void addresses_as_typed(void **state)
{
    enum {
        NONE = EEP_NO_SERVER
    };
    static const struct {
        const char *rule, *text;
        eep_address want;
    } rows[] = {
        {"as the game shows it", "Bursting Passed Over Aqua Field", {NONE, {0, 13, 26}}},
        {"any case and spacing", "  bURSTING   passed\tover\naqua FIELD ", {NONE, {0, 13, 26}}},
        {"other spaces", "Bursting\u00a0Passed\u2009Over\u3000Aqua\u200b Field", {NONE, {0, 13, 26}}},
        {"a tab between all words", "Bursting\tPassed\tOver\tAqua\tField", {NONE, {0, 13, 26}}},
        {"a curly apostrophe and a dash", "hard\u2013won abbot\u2019s bog", {NONE, {71, 245, 109}}},
        {"ids", "0,13,26", {NONE, {0, 13, 26}}},
        {"ids and texts", "000 Passed Over 26", {NONE, {0, 13, 26}}},
        {"a keyword that begins with a number", "0 13 300 steps", {NONE, {0, 13, 198}}},
        {"commas settle a split", "Still, Water Marked, Bog", {NONE, {105, 142, 109}}},
        {"one is enough", "Still Water; Marked Bog", {NONE, {220, 2, 109}}},
        {"as do columns of tabs", "Still Water\tMarked\tBog\t\t", {NONE, {220, 2, 109}}},
        {"quoted cells and empty ones",
         ",\"Still\",\u201cWater Marked\u201d,\"Bog\",\"\",",
         {NONE, {105, 142, 109}}},
        {"a keyword with a space at its end", "padded marked bog", {NONE, {10, 2, 109}}},
        {"a keyword with a comma", "\"Yes, Sir\",Marked,Bog", {NONE, {14, 2, 109}}},
        {"a server by name", "SIGMA Bursting Marked Bog", {3, {0, 2, 109}}},
        {"with a colon", "Sigma:Bursting Marked Bog", {3, {0, 2, 109}}},
        {"by number", "3 0 13 26", {3, {0, 13, 26}}},
        {"by letter", "Δ Bursting Marked Bog", {0, {0, 2, 109}}},
        {"by small letter, with no space", "σBursting Marked Bog", {3, {0, 2, 109}}},
        {"a first keyword like a server", "Delta Marked Bog", {NONE, {7, 2, 109}}},
        {"and that on its server", "Delta Delta Marked Bog", {0, {7, 2, 109}}},
        {"a colon settles which is meant", "Theta: Ray Marked Bog", {1, {9, 2, 109}}},
    };
    for (size_t i = 0; i < EEP_COUNT(rows); i++) {
        eep_address got;
        eep_error err;
        if (!eep_keywords_address(*state, rows[i].text, true, &got, &err)) {
            fail_msg("%s: %s", rows[i].rule, err.message);
        }
        if (memcmp(&got, &rows[i].want, sizeof got) != 0) {
            fail_msg("%s: got %d: %d,%d,%d", rows[i].rule, got.server, got.ids[0], got.ids[1], got.ids[2]);
        }
    }
}

static void refusals_say_what_was_meant(void **state)
{
    static const struct {
        const char *text, *says[2];
    } rows[] = {
        {"Still Water Marked Bog",
         {"\"Still, Water Marked, Bog\" (words=105,142,109)", "\"Still Water, Marked, Bog\""}},
        {"Still\tWater Marked Bog", {"words=105,142,109", "words=220,2,109"}},
        {"Theta Ray Marked Bog", {"\"Theta Ray, Marked, Bog\"", "\"Theta: Ray, Marked, Bog\""}},
        {"1 0 2 Bog", {"\"Number, Zero, 2 Bog\"", "\"Theta: Bursting, Marked, Bog\""}},
        {"Twin Marked Bog", {"words=11,2,109", "words=12,2,109"}},
        {"Bursting Pased Over Aqua Field", {"\"pased over\" is no second keyword", "(nearest: Passed Over)"}},
        {"Δ Brusting Marked AquaField", {"nearest: Bursting", "nearest: Aqua Field"}},
        {"Bog, Marked, Bursting",
         {"\"bog\" is no first keyword but a third", "no third keyword but a first"}},
        {"Bursting, Passed, Over, Aqua Field", {"is no second keyword", "Passed Over"}},
        {"Bursting,Marked,Bog,Theta", {"\"theta\" follows the three keywords", "a server goes in front"}},
        {"Θ\t0\t13\t26\tlevel 3", {"\"level 3\" follows", "header row"}},
        {"Bursting Passed Over", {"the third keyword is missing", ""}},
        {"", {"the first keyword is missing", ""}},
        {"0,13,27", {"no third keyword has the id 27", ""}},
        {"0,13,4294967322", {"\"4294967322\" is no third keyword", ""}},
        {"Gamma: Bursting Marked Bog", {"\"gamma\" is no server", "Delta (0), Theta (1), Sigma (3)"}},
        {"a b c d e f g h i j k l m", {"too many words", ""}},
        {"Bursting Marked B\xff\xfeg", {"is no third keyword", ""}},
    };
    for (size_t i = 0; i < EEP_COUNT(rows); i++) {
        eep_address got;
        eep_error err;
        if (eep_keywords_address(*state, rows[i].text, true, &got, &err)) {
            fail_msg("\"%s\" was accepted", rows[i].text);
        }
        assert_contains(err.message, rows[i].says[0]);
        assert_contains(err.message, rows[i].says[1]);
    }
}

static void a_server_can_be_ruled_out(void **state)
{
    eep_address got;
    eep_error err;
    assert_false(eep_keywords_address(*state, "Sigma Bursting Marked Bog", false, &got, &err));
    assert_true(eep_keywords_address(*state, "Theta Ray Marked Bog", false, &got, &err));
    assert_int_equal(got.ids[0], 8);
}

static void long_text_is_refused(void **state)
{
    char text[2 * EEP_ADDRESS_LIMIT] = "";
    for (size_t length = 200; length < sizeof text; length += 25) {
        memset(text, 'x', length);
        eep_address got;
        eep_error err;
        assert_false(eep_keywords_address(*state, text, true, &got, &err));
        assert_true(length < 256 || err.status == EEP_TOO_LARGE);
    }
}

static void servers_alone(void **state)
{
    static const struct {
        const char *text;
        int32_t want; /* -1: refused */
    } rows[] = {{"theta", 1}, {" Σ ", 3}, {"ς", 3},   {"3", 3},   {"2", -1},
                {"-1", -1},   {"", -1},   {"Δx", -1}, {"0 1", -1}};
    for (size_t i = 0; i < EEP_COUNT(rows); i++) {
        int32_t got = -1;
        eep_error err;
        if (eep_keywords_server(*state, rows[i].text, &got, &err) != (rows[i].want >= 0) ||
            got != rows[i].want) {
            fail_msg("\"%s\": got %d", rows[i].text, got);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(addresses_as_typed),
        cmocka_unit_test(refusals_say_what_was_meant),
        cmocka_unit_test(a_server_can_be_ruled_out),
        cmocka_unit_test(long_text_is_refused),
        cmocka_unit_test(servers_alone),
    };
    return cmocka_run_group_tests(tests, make_keywords, destroy_keywords);
}
