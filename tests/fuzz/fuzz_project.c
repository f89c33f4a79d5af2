/* An objdiff.json. Every unit has a name, and a file or a problem; a refused project has no units. */
#include "tests/fuzz/support.h"

#include "equiv/project.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    eep_project project = {0};
    eep_error err = {0};
    bool ok =
        fuzz_accepted(eep_project_load(&project, "game/objdiff.json", (const char *)data, size, &err), &err);
    REQUIRE(ok || project.count == 0);
    for (size_t i = 0; i < project.count; i++) {
        const eep_unit *unit = &project.units[i];
        REQUIRE(*unit->name && (unit->problem || *unit->path == '/' || strncmp(unit->path, "game/", 5) == 0));
        for (const eep_renaming *row = unit->renamings; row && row->original; row++) {
            REQUIRE(row->candidate);
        }
    }
    eep_project_free(&project);
    return 0;
}
