/* Two RNG logs (text, JSON or traces) with a form feed between them, read, aligned and worded as `align`
 * does. A log equals itself, whatever its line endings. */
#include "diff/align_logs.h"
#include "tests/fuzz/support.h"

static bool read_log(eep_rnglog *log, const uint8_t *data, size_t size)
{
    bool composites = size % 4 != 0;
    eep_error err = {0};
    bool ok = fuzz_accepted(eep_rnglog_parse(log, "input", (const char *)data, size, composites, &err), &err);
    eep_buffer saved = {0};
    eep_rnglog again = {0};
    if (ok && fuzz_as_windows_saves(data, size, &saved)) {
        REQUIRE(eep_rnglog_parse(&again, "input", saved.data, saved.size, composites, &err));
        eep_log_diff diff = eep_logs_compare(log, &again, NULL);
        REQUIRE(diff.first == EEP_NOWHERE && diff.aligned == log->count);
        eep_log_diff_free(&diff);
    }
    eep_rnglog_free(&again);
    eep_buffer_free(&saved);
    return ok;
}

static void align(eep_rnglog *a, eep_rnglog *b, bool raw)
{
    eep_rnglog_complete(a, b);
    eep_rnglog_complete(b, a);
    eep_log_diff diff = eep_logs_compare(a, b, raw ? a : NULL);
    REQUIRE(diff.aligned <= EEP_MIN(a->count, b->count));
    REQUIRE(diff.first != EEP_NOWHERE || a->count == b->count);
    for (size_t i = 0; i < EEP_MIN(diff.first, a->count); i++) {
        REQUIRE(a->tokens[i] == b->tokens[i] || (a->is_trace && (!a->tokens[i] || !b->tokens[i])));
    }
    eep_log_wording wording = {
        .a = "A", .b = "B", .call = "call", .context = 4, .rows = 20, .raw = raw, .places = true};
    eep_buffer text = {0};
    eep_log_diff_print(&diff, &wording, &text);
    eep_log_diff_print_table(&diff, &wording, &text);
    json_t *object = json_object();
    eep_log_diff_json(&diff, &wording, object);
    REQUIRE(json_object_get(object, "context") && json_object_get(object, "functions"));
    eep_json_append(&text, object);
    eep_buffer_free(&text);
    eep_log_diff_free(&diff);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const uint8_t *between = memchr(data, '\f', size);
    size_t first = between ? (size_t)(between - data) : size;
    eep_rnglog a = {0};
    eep_rnglog b = {0};
    if (read_log(&a, data, first) && between && read_log(&b, between + 1, size - first - 1) &&
        a.is_trace == b.is_trace) {
        align(&a, &b, size % 2);
    }
    eep_rnglog_free(&a);
    eep_rnglog_free(&b);
    return 0;
}
