#include "tests/support/testing.h"

#include "base/memory.h"
#include "diff/align.h"

typedef struct {
    uint64_t *tokens;
    size_t count, capacity;
} sequence;

static void append(sequence *s, uint64_t token)
{
    s->tokens = eep_grow(s->tokens, &s->capacity, s->count + 1, sizeof *s->tokens);
    s->tokens[s->count++] = token;
}

static uint64_t next_random(uint64_t *seed)
{
    *seed = *seed * 6364136223846793005 + 1442695040888963407;
    return *seed >> 33;
}

/* Aligns, checks that the result is an alignment at all, and returns how many tokens it pairs. */
static size_t aligned(sequence *a, sequence *b)
{
    eep_alignment alignment = {0};
    eep_align(a->tokens, b->tokens, (eep_span){0, 0, a->count, b->count}, &alignment);
    size_t total = 0;
    eep_stretch last = {0};
    for (size_t i = 0; i < alignment.count; i++) {
        eep_stretch s = alignment.stretches[i];
        assert_true(s.length > 0 && s.a >= last.a + last.length && s.b >= last.b + last.length);
        assert_true(s.a + s.length <= a->count && s.b + s.length <= b->count);
        for (size_t n = 0; n < s.length; n++) {
            assert_true(eep_tokens_agree(a->tokens[s.a + n], b->tokens[s.b + n]));
        }
        total += s.length;
        last = s;
    }
    free(alignment.stretches);
    free(a->tokens);
    free(b->tokens);
    return total;
}

static void finds_what_edits_left_alone(void **state)
{
    static const struct {
        const char *rule;
        size_t alphabet, period; /* tokens are random, or repeat with the period */
        size_t every, dropped, added;
    } cases[] = {
        {"one token dropped now and then", 1000, 0, 5000, 1, 0},
        {"a long gap", 1000, 0, 100000, 60000, 0},
        {"a long gap among coin flips", 2, 0, 100000, 60000, 0},
        {"long gaps on both sides", 1000, 0, 50000, 20000, 30000},
        {"every third token changed", 1000, 0, 3, 1, 1},
        {"gaps longer than the stretches between them", 1000, 0, 108, 100, 0},
        {"one token throughout, changed often", 1, 1, 50, 1, 1},
        {"a short period, with drops", 7, 7, 1001, 3, 0},
        {"a short period, with additions", 7, 7, 333, 0, 2},
    };
    (void)state;
    for (size_t i = 0; i < EEP_COUNT(cases); i++) {
        sequence a = {0};
        sequence b = {0};
        uint64_t seed = i;
        size_t kept = 0;
        for (size_t n = 0; n < 190000; n++) {
            append(&a, 1 + (cases[i].period ? n % cases[i].period : next_random(&seed) % cases[i].alphabet));
            if (n % cases[i].every < cases[i].every - cases[i].dropped) {
                append(&b, a.tokens[n]);
                kept++;
            }
            for (size_t added = 0; (n + 1) % cases[i].every == 0 && added < cases[i].added; added++) {
                append(&b, 5000 + next_random(&seed) % 1000);
            }
        }
        size_t got = aligned(&a, &b);
        if (got < kept - kept / 100 || got > kept) {
            fail_msg("%s: %zu aligned, of %zu", cases[i].rule, got, kept);
        }
    }
}

static void takes_scattered_agreement_for_chance(void **state)
{
    (void)state;
    sequence a = {0};
    sequence b = {0};
    uint64_t seed = 1;
    for (size_t n = 0; n < 100000; n++) {
        append(&a, 1 + next_random(&seed) % 1000);
        append(&b, 1 + next_random(&seed) % 1000);
    }
    assert_in_range(aligned(&a, &b), 0, 100);
}

static void any_token_agrees_with_all(void **state)
{
    (void)state;
    sequence a = {0};
    sequence b = {0};
    for (size_t n = 0; n < 100; n++) {
        append(&a, n % 2 ? n : EEP_ANY_TOKEN);
        append(&b, n % 3 ? n : EEP_ANY_TOKEN);
    }
    assert_int_equal(aligned(&a, &b), 100);
}

static void short_random_pairs_give_valid_alignments(void **state)
{
    (void)state;
    uint64_t seed = 2;
    for (size_t round = 0; round < 3000; round++) {
        sequence sides[2] = {0};
        for (size_t side = 0; side < 2; side++) {
            for (size_t n = next_random(&seed) % 120; n > 0; n--) {
                append(&sides[side], next_random(&seed) % (2 + round % 40));
            }
        }
        size_t shorter = EEP_MIN(sides[0].count, sides[1].count);
        assert_in_range(aligned(&sides[0], &sides[1]), 0, shorter);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finds_what_edits_left_alone),
        cmocka_unit_test(takes_scattered_agreement_for_chance),
        cmocka_unit_test(any_token_agrees_with_all),
        cmocka_unit_test(short_random_pairs_give_valid_alignments),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
