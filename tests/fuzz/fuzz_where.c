/* The condition of `search`. Whatever is accepted is one expression: it reads as one whole statement. */
#include "tests/fuzz/support.h"

#include <sqlite3.h>

#include "run/where_private.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const eep_worker *worker = fuzz_worker(FUZZ_HACK);
    eep_where *where = eep_alloc(1, sizeof *where);
    *where =
        (eep_where){worker->sides, eep_alloc(worker->kind_count, sizeof *where->kinds), worker->kind_count};
    eep_where_list_declared(where);
    char *text = fuzz_text(data, size);
    for (eep_where_kind *kind = where->kinds; kind < where->kinds + where->kind_count; kind++) {
        eep_error err = {0};
        eep_buffer missing = {0};
        if (fuzz_accepted(eep_where_translate(text, kind, &missing, &err), &err)) {
            REQUIRE(!sqlite3_complete(kind->sql.data));
            eep_buffer_puts(&kind->sql, ";");
            REQUIRE(sqlite3_complete(kind->sql.data));
        }
        eep_buffer_free(&missing);
    }
    free(text);
    eep_where_destroy(where);
    return 0;
}
