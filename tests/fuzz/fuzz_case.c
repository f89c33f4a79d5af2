/* One case. Printing and parsing gives it back, and its canonical form is its own canonical form. */
#include "tests/fuzz/support.h"

static void require_same(const eep_case *a, const eep_case *b)
{
    REQUIRE(strcmp(a->kind, b->kind) == 0 && a->count == b->count);
    for (size_t i = 0; i < a->count; i++) {
        REQUIRE(strcmp(a->pairs[i].key, b->pairs[i].key) == 0);
        REQUIRE(strcmp(a->pairs[i].value, b->pairs[i].value) == 0);
    }
}

/* A kind is printed bare, since no target has one that needs quotes, and a line is cut at its limit. */
static void print_and_parse(const eep_case *c)
{
    char text[EEP_CASE_TEXT];
    eep_case again;
    eep_error err;
    if (!c->kind[strspn(c->kind, "abcdefghijklmnopqrstuvwxyz0123456789_-.")] &&
        strlen(eep_case_print(c, text)) < EEP_CASE_TEXT - 1) {
        REQUIRE(eep_case_parse(text, &again, &err));
        require_same(c, &again);
    }
}

static void make_canonical(const eep_sides *sides, const char *line)
{
    char text[2][EEP_CASE_TEXT];
    eep_case full[2];
    eep_error err = {0};
    if (fuzz_accepted(eep_sides_read_case(sides, line, &full[0], text[0], &err), &err)) {
        REQUIRE(eep_sides_read_case(sides, text[0], &full[1], text[1], &err));
        REQUIRE(strcmp(text[0], text[1]) == 0);
        require_same(&full[0], &full[1]);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *line = fuzz_text(data, size);
    eep_case c;
    eep_error err = {0};
    if (fuzz_accepted(eep_case_parse(line, &c, &err), &err)) {
        print_and_parse(&c);
        for (int target = 0; target < FUZZ_TARGETS; target++) {
            make_canonical(fuzz_sides(target), line);
        }
    }
    free(line);
    return 0;
}
