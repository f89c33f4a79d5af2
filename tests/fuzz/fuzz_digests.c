/* A file for --expect. Every case in it can be found, and none matches a port that gave nothing. */
#include "bridge/digests.h"
#include "tests/fuzz/support.h"

static void check_case(const eep_digests *digests, size_t index)
{
    REQUIRE(eep_digests_find(digests, eep_digests_case(digests, index)) == index);
    eep_case params;
    REQUIRE(eep_digests_params(digests, index, &params) || !eep_digests_origin_of(digests)->has_params);
    eep_snapshot *recorded = eep_snapshot_create();
    eep_snapshot *empty = eep_snapshot_create();
    eep_differences differences = {0};
    eep_digests_snapshot(digests, index, recorded);
    if (recorded->outcome == EEP_OK) {
        REQUIRE(eep_digests_compare(digests, index, &(eep_filter){0}, empty, &differences) > 0);
        REQUIRE(differences.count > 0);
        eep_digests_compare(digests, index, &(eep_filter){0}, recorded, &differences);
    }
    eep_differences_free(&differences);
    eep_snapshot_destroy(empty);
    eep_snapshot_destroy(recorded);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    for (int target = 0; target < FUZZ_TARGETS; target++) {
        eep_error err = {0};
        eep_digests *digests =
            eep_digests_parse(fuzz_sides(target)->target, "input", (const char *)data, size, &err);
        if (fuzz_accepted(digests, &err)) {
            REQUIRE(eep_digests_count(digests) > 0);
            for (size_t i = 0; i < eep_digests_count(digests); i++) {
                check_case(digests, i);
            }
        }
        eep_digests_free(digests);
    }
    return 0;
}
