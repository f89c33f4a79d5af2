/* Names on a disc, and finding them in a folder whichever tool extracted it. */
#include <ctype.h>
#include <dirent.h>
#include <libgen.h>
#include <string.h>

#include "base/memory.h"
#include "ref/disc_state.h"

char *eep_disc_plain_name(const char *name)
{
    char *plain = eep_strdup(name + strspn(name, "/\\"));
    for (char *c = plain; *c; c++) {
        *c = *c == '\\' ? '/' : (char)toupper((unsigned char)*c);
    }
    char *version = strrchr(plain, ';');
    if (version && !version[1 + strspn(version + 1, "0123456789")]) {
        *version = 0;
    }
    /* ISO 9660 gives a name without an ending a dot all the same. */
    size_t length = strlen(plain);
    if (length && plain[length - 1] == '.') {
        plain[length - 1] = 0;
    }
    return plain;
}

/* Of several spellings the first in byte order wins, so that the answer does not depend on the host. */
static char *find_entry(const char *folder, const char *wanted)
{
    DIR *listing = opendir(folder);
    if (!listing) {
        return NULL;
    }
    char *best = NULL;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        char *plain = eep_disc_plain_name(entry->d_name);
        if (*entry->d_name != '.' && strcmp(plain, wanted) == 0 &&
            (!best || strcmp(entry->d_name, best) < 0)) {
            free(best);
            best = eep_strdup(entry->d_name);
        }
        free(plain);
    }
    closedir(listing);
    char *path = best ? eep_format("%s/%s", folder, best) : NULL;
    free(best);
    return path;
}

char *eep_folder_find(const char *folder, const char *name)
{
    char *parts = eep_strdup(name);
    char *path = eep_strdup(folder);
    char *rest = NULL;
    for (char *part = strtok_r(parts, "/", &rest); part && path; part = strtok_r(NULL, "/", &rest)) {
        char *inner = find_entry(path, part);
        free(path);
        path = inner;
    }
    free(parts);
    return path;
}

bool eep_folder_is_disc(const char *folder)
{
    char *settings = eep_folder_find(folder, "SYSTEM.CNF");
    bool found = settings != NULL;
    free(settings);
    return found;
}

char *eep_folder_above(const char *path)
{
    char *copy = eep_strdup(path);
    const char *name = basename(copy);
    bool is_dots = strcmp(name, ".") == 0 || strcmp(name, "..") == 0;
    char *above = is_dots ? eep_format("%s/..", copy) : eep_strdup(dirname(copy));
    free(copy);
    return above;
}
