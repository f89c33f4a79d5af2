/* A file of captured fields. Each line that is made of it is a JSON object with a case and its rooms. */
#include "base/text.h"
#include "targets/psz/game.h"
#include "tests/fuzz/support.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    eep_error err = {0};
    char *text = eep_psz_import((const char *)data, size, &err);
    if (!text) {
        return 0;
    }
    REQUIRE(err.status == EEP_NO_ERROR);
    for (eep_lines lines = eep_lines_of(text, strlen(text)); eep_lines_next(&lines);) {
        json_t *line = json_loadb(lines.line, lines.length, JSON_REJECT_DUPLICATES, NULL);
        const json_t *fields = json_object_get(line, "fields");
        size_t rooms = json_array_size(json_object_get(fields, "rooms.code"));
        REQUIRE(json_is_string(json_object_get(line, "case")) && rooms > 0);
        REQUIRE(json_array_size(json_object_get(fields, "rooms.doors")) == 4 * rooms);
        REQUIRE(json_array_size(json_object_get(fields, "rooms.seed")) == rooms);
        json_decref(line);
    }
    free(text);
    return 0;
}
