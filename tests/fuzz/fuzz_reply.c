/* A port's reply; the first byte picks the kind of case. What is accepted survives being written as a reply
 * or as a digest, and read again. */
#include <unistr.h>

#include "bridge/digest_line.h"
#include "bridge/process_state.h"
#include "diff/trace.h"
#include "tests/fuzz/support.h"

static const eep_rig *pick_job(unsigned number, eep_job *job)
{
    const eep_rig *rig = fuzz_rig(number / 16 % FUZZ_TARGETS);
    job->kind = rig->target->kinds;
    for (number %= 16; number && job->kind[1].name; number--) {
        job->kind++;
    }
    eep_error err;
    REQUIRE(eep_rig_read_case(rig, job->kind->example, &job->params, job->text, &err));
    job->params.count = 0;
    return rig;
}

/* Printing escapes the characters that a terminal would act on, so the texts are compared as printed. */
static void reply_again(const eep_rig *rig, const eep_job *job, const eep_snapshot *first)
{
    eep_buffer lines[2] = {0};
    eep_buffer version = {0};
    eep_snapshot *second = eep_snapshot_create();
    for (size_t i = 0; i < EEP_COUNT(lines); i++) {
        eep_buffer_puts(&lines[i], "{\"outcome\":\"ok\",\"fields\":");
        eep_snapshot_json(i ? second : first, job->kind->fields, &lines[i]);
        eep_buffer_puts(&lines[i], "}");
        REQUIRE(i ||
                eep_reply_parse(job, &rig->filter, lines[i].data, lines[i].size, NULL, &version, second));
    }
    REQUIRE(strcmp(lines[0].data, lines[1].data) == 0);
    REQUIRE(!u8_check((const uint8_t *)lines[0].data, lines[0].size));

    eep_buffer_clear(&lines[0]);
    eep_digest_line(rig, job, second, &lines[0]);
    eep_digest digest;
    eep_differences differences = {0};
    eep_error err;
    REQUIRE(eep_digest_parse(rig->target, lines[0].data, lines[0].size, &digest, &err));
    REQUIRE(eep_digest_compare(&digest, &rig->filter, second, &differences) == second->count);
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
    eep_job job;
    const eep_rig *rig = pick_job(data[0], &job);
    eep_snapshot *out = eep_snapshot_create();
    eep_trace *trace = eep_trace_create();
    eep_buffer version = {0};
    if (!eep_reply_parse(&job, &rig->filter, (const char *)data + 1, size - 1, trace, &version, out)) {
        REQUIRE(out->outcome == EEP_FAULT && out->count == 0 && *eep_snapshot_message(out));
    } else if (out->outcome == EEP_OK && out->count) {
        reply_again(rig, &job, out);
    }
    eep_buffer_free(&version);
    eep_trace_destroy(trace);
    eep_snapshot_destroy(out);
    return 0;
}
