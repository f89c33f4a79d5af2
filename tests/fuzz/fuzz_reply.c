/* A port's reply; the first byte picks the kind of case. What is accepted survives being written as a reply
 * or as a digest, and read again. */
#include <unistr.h>

#include "bridge/digest_line.h"
#include "bridge/process_state.h"
#include "diff/snapshot_json.h"
#include "diff/trace.h"
#include "tests/fuzz/support.h"

static const eep_sides *pick_case(unsigned number, eep_resolved_case *resolved)
{
    const eep_sides *sides = fuzz_sides(number / 16 % FUZZ_TARGETS);
    resolved->kind = sides->target->kinds;
    for (number %= 16; number && resolved->kind[1].name; number--) {
        resolved->kind++;
    }
    eep_error err;
    REQUIRE(eep_sides_read_case(sides, resolved->kind->example, &resolved->params, resolved->text, &err));
    resolved->params.count = 0;
    return sides;
}

/* Printing escapes the characters that a terminal would act on, so the texts are compared as printed. */
static void reply_again(const eep_sides *sides, const eep_resolved_case *resolved, const eep_snapshot *first)
{
    eep_buffer lines[2] = {0};
    eep_buffer version = {0};
    eep_snapshot *second = eep_snapshot_create();
    for (size_t i = 0; i < EEP_COUNT(lines); i++) {
        eep_buffer_puts(&lines[i], "{\"outcome\":\"ok\",\"fields\":");
        eep_snapshot_json(i ? second : first, resolved->kind->fields, &(eep_filter){0}, &lines[i]);
        eep_buffer_puts(&lines[i], "}");
        REQUIRE(i || eep_reply_parse(resolved, &sides->filter, lines[i].data, lines[i].size, NULL, &version,
                                     second));
    }
    REQUIRE(strcmp(lines[0].data, lines[1].data) == 0);
    REQUIRE(!u8_check((const uint8_t *)lines[0].data, lines[0].size));

    eep_buffer_clear(&lines[0]);
    eep_digest_line(&(eep_digest_source){&sides->opened, sides->setup.fpu, &sides->filter, ""}, resolved,
                    second, &lines[0]);
    eep_digest digest;
    eep_differences differences = {0};
    eep_error err;
    REQUIRE(eep_digest_parse(sides->target, lines[0].data, lines[0].size, &digest, &err));
    REQUIRE(eep_digest_compare(&digest, &sides->filter, second, &differences) == second->count);
    REQUIRE(differences.count == 0);
    eep_digest_free(&digest);
    eep_snapshot_destroy(second);
    eep_buffer_free(&lines[0]);
    eep_buffer_free(&lines[1]);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    if (!size) {
        return 0;
    }
    eep_resolved_case resolved;
    const eep_sides *sides = pick_case(data[0], &resolved);
    eep_snapshot *out = eep_snapshot_create();
    eep_trace *trace = eep_trace_create();
    eep_buffer version = {0};
    if (!eep_reply_parse(&resolved, &sides->filter, (const char *)data + 1, size - 1, trace, &version, out)) {
        REQUIRE(out->outcome == EEP_FAULT && out->count == 0 && *eep_snapshot_message(out));
    } else if (out->outcome == EEP_OK && out->count) {
        reply_again(sides, &resolved, out);
    }
    eep_buffer_free(&version);
    eep_trace_destroy(trace);
    eep_snapshot_destroy(out);
    return 0;
}
