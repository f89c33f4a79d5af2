#include "base/json.h"

#include <string.h>

#include "base/memory.h"

static void *allocate(size_t size)
{
    return eep_alloc(1, size);
}

void eep_json_never_run_short(void)
{
    json_set_alloc_funcs(allocate, free);
}

json_t *eep_json_text(const char *text)
{
    if (!text) {
        return json_null();
    }
    eep_buffer printable = {0};
    eep_buffer_printable(&printable, text, strlen(text));
    json_t *value = json_string(eep_buffer_text(&printable));
    eep_buffer_free(&printable);
    return value;
}

static int append(const char *bytes, size_t size, void *out)
{
    eep_buffer_add(out, bytes, size);
    return 0;
}

void eep_json_append(eep_buffer *out, json_t *value)
{
    json_dump_callback(value, append, out, JSON_COMPACT | JSON_ENCODE_ANY | JSON_REAL_PRECISION(9));
    json_decref(value);
}
