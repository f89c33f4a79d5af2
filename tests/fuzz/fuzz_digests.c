/* A file for --expect. Every case in it can be found, and none matches a port that gave nothing. */
#include "bridge/digests.h"
#include "tests/fuzz/support.h"

static void check_case(const eep_expectations *expectations, size_t index)
{
    REQUIRE(eep_expectations_find(expectations, eep_expectations_case(expectations, index)) == index);
    eep_case params;
    REQUIRE(eep_expectations_params(expectations, index, &params) ||
            !eep_expectations_origin_of(expectations)->has_params);
    eep_snapshot *recorded = eep_snapshot_create();
    eep_snapshot *empty = eep_snapshot_create();
    eep_differences differences = {0};
    eep_expectations_snapshot(expectations, index, recorded);
    if (recorded->outcome == EEP_OK) {
        REQUIRE(eep_expectations_compare(expectations, index, &(eep_filter){0}, empty, &differences) > 0);
        REQUIRE(differences.count > 0);
        eep_expectations_compare(expectations, index, &(eep_filter){0}, recorded, &differences);
    }
    eep_differences_free(&differences);
    eep_snapshot_destroy(empty);
    eep_snapshot_destroy(recorded);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    for (int target = 0; target < FUZZ_TARGETS; target++) {
        eep_error err = {0};
        eep_expectations *expectations =
            eep_expectations_parse(fuzz_rig(target)->target, "input", (const char *)data, size, &err);
        if (fuzz_accepted(expectations, &err)) {
            REQUIRE(eep_expectations_count(expectations) > 0);
            for (size_t i = 0; i < eep_expectations_count(expectations); i++) {
                check_case(expectations, i);
            }
        }
        eep_expectations_free(expectations);
    }
    return 0;
}
