/* Keeps the digests of earlier stand-ins usable. A stand-in's code changes between releases, and its hash
 * with it. But a check against digests takes only tables from the disc, and a stand-in's tables never change.
 */
#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "targets/hack/context.h"

/* The SHA-256 of what `eeparity tables` prints, without its newline. */
static const char volume_1[] = "a9ba2d8ddf2cf55e3702dcc45409c43962c04dcecfef0f937eb2ffc97936262c";
static const char volume_2[] = "e0b96b822e0eb8fa983b0a8cc2bbb1158ef933e69b151366d0c387bbf8836c97";
static const char volume_3[] = "a59b841f41b5d98a77e89f21118e15e032504ca5e26a5e4ca1051e9836c2eb48";
static const char volume_4[] = "a4b42e6126b729abd1a3655e91fd57e1b8f4cf9e09f8bcb78bcc20b8426696cc";

/* The forms of the first release, as Debian's compiler builds them: default, O0, large, v2, v3 and v4. */
static const struct {
    const char *disc, *tables;
} released[] = {
    {"7c9d3a425f4b14f7974d32a92d43a64d2cb8ea340a4c5e769365d9588905a68a", volume_1},
    {"fcc035a7a621dfeb350bd08cc25d8b4aaea4fbfc039e56f33d3ad305e6e526af", volume_1},
    {"e1e1102247ef67578975e6a4618a5a24d1aff8a44c30457baf87faf5cb9cc25e", volume_1},
    {"56fa6a1101f77fa9e1f2b7543fedc0ecaa52fcfdfdce995917f9f03bcd03f1b5", volume_2},
    {"d46584c33b4cbd44ce8a200e6f06ad87e6ff3eda642c288fd873899349b117f7", volume_3},
    {"c5986f768abd7a1edfebbc3fbe88df797fd2cc5962c5a9210880e28c284be8ad", volume_4},
};

static const char *tables_of(const eep_opened *opened, const char *name, const char *hash)
{
    for (size_t i = 0; i < EEP_COUNT(released); i++) {
        if (strcmp(hash, released[i].disc) == 0) {
            return released[i].tables;
        }
    }
    /* Only a build's own default disc has this name, whatever its release and its compiler. */
    return strcmp(name, EEP_HACK_STANDIN_NAME) == 0 && strcmp(opened->name, name) == 0 ? volume_1 : NULL;
}

bool eep_hack_shares_tables(const eep_opened *opened, const char *name, const char *hash)
{
    const char *theirs = tables_of(opened, name, hash);
    char *json = theirs ? eep_hack_tables_json(opened->game) : NULL;
    if (!json) {
        return false;
    }
    char ours[65];
    eep_hash(json, strlen(json), ours);
    free(json);
    return strcmp(ours, theirs) == 0;
}
