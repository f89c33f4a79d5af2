/* A tables file. Line endings change nothing, and the built-in port runs on whatever is accepted. */
#include "targets/psz/game.h"
#include "tests/fuzz/support.h"

static void run_port(json_t *tables)
{
    const eep_sides *sides = fuzz_sides(FUZZ_PSZ);
    const eep_kind *kind = sides->target->kinds;
    psz_game game = {tables, eep_psz_port_tables(tables)};
    eep_case params;
    char text[EEP_CASE_TEXT];
    eep_error err;
    REQUIRE(game.port_tables && eep_sides_read_case(sides, kind->example, &params, text, &err));
    eep_snapshot *out = eep_snapshot_create();
    kind->port(&game, &params, sides->setup.fpu, NULL, out);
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
