/* A tables file. Line endings change nothing, and the built-in port runs on whatever is accepted. */
#include "targets/psz/game.h"
#include "tests/fuzz/support.h"

static void run_port(json_t *tables)
{
    const eep_rig *rig = fuzz_rig(FUZZ_PSZ);
    const eep_kind *kind = rig->target->kinds;
    psz_game game = {tables, eep_psz_port_tables(tables)};
    eep_case params;
    char text[EEP_CASE_TEXT];
    eep_error err;
    REQUIRE(game.port_tables && eep_rig_read_case(rig, kind->example, &params, text, &err));
    eep_snapshot *out = eep_snapshot_create();
    kind->port(&game, &params, rig->setup.fpu, NULL, out);
    REQUIRE(out->outcome == EEP_OK);
    eep_snapshot_destroy(out);
    free(game.port_tables);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    eep_error err = {0};
    json_t *tables = eep_psz_tables_parse("input", (const char *)data, size, &err);
    if (fuzz_accepted(tables, &err)) {
        run_port(tables);
    }
    eep_buffer saved = {0};
    if (fuzz_as_windows_saves(data, size, &saved)) {
        json_t *again = eep_psz_tables_parse("input", saved.data, saved.size, &err);
        REQUIRE(tables ? json_equal(tables, again) : !again);
        json_decref(again);
    }
    eep_buffer_free(&saved);
    json_decref(tables);
    return 0;
}
