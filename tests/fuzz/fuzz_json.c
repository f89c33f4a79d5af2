/* The scanner under replies and digests, against Jansson: both take the same lines, and read the same. */
#include <jansson.h>

#include "bridge/json_reader.h"
#include "tests/fuzz/support.h"

static void require_same(eep_json_span value, const json_t *expected)
{
    uint64_t number = 0;
    eep_buffer text = {0};
    REQUIRE(eep_json_read_text(value, &text) == json_is_string(expected));
    REQUIRE(!json_is_string(expected) || strcmp(eep_buffer_text(&text), json_string_value(expected)) == 0);
    bool whole = json_is_integer(expected) && *value.at != '-';
    REQUIRE(eep_json_read_uint(value, &number) == whole);
    REQUIRE(!whole || number == (uint64_t)json_integer_value(expected));
    REQUIRE(eep_json_is_literal(value, "true") == json_is_true(expected));
    eep_buffer_free(&text);
}

static void require_same_members(eep_json_span object, const json_t *expected)
{
    size_t members = 0;
    eep_buffer name = {0};
    REQUIRE(eep_json_accept(&object, '{'));
    for (eep_json_span value; eep_json_next_member(&object, &name, &value); members++) {
        const json_t *member = json_object_get(expected, eep_buffer_text(&name));
        REQUIRE(member);
        require_same(value, member);
        size_t count = 0;
        bool is_array = eep_json_accept(&value, '[');
        for (eep_json_span element; is_array && eep_json_next_element(&value, &element); count++) {
            require_same(element, json_array_get(member, count));
        }
        REQUIRE(count == json_array_size(member));
    }
    REQUIRE(members == json_object_size(expected));
    eep_buffer_free(&name);
}

/* The scanner checks a text only when it is read, takes numbers of any size, and nests less deeply. */
static bool is_comparable(const uint8_t *data, size_t size, const json_t *tree, const json_error_t *problem)
{
    size_t openers = 0;
    bool plain = true;
    for (size_t i = 0; i < size; i++) {
        openers += data[i] == '[' || data[i] == '{';
        plain &= data[i] != '\\' && data[i] < 0x80;
    }
    return tree ? openers <= 64 && !memchr(data, 0, size)
                : plain && json_error_code(problem) != json_error_numeric_overflow &&
                      json_error_code(problem) != json_error_duplicate_key;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    eep_json_span line = {(const char *)data, (const char *)data + size};
    static const char *const names[] = {"case"};
    eep_json_span value;
    eep_error err = {0};
    bool ok = fuzz_accepted(eep_json_read_object(line, names, 1, &value, &err), &err);
    json_error_t problem;
    json_t *tree = json_loadb(line.at, size, JSON_REJECT_DUPLICATES, &problem);
    REQUIRE(!is_comparable(data, size, tree, &problem) || ok == json_is_object(tree));
    if (ok && tree) {
        require_same_members(line, tree);
    }
    json_decref(tree);
    return 0;
}
