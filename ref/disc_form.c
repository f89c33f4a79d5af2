/* Tells the forms that discs are kept in apart by content, and says how to get a readable one. */
#include <dirent.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "ref/disc_state.h"

#define MAGIC(text) text, sizeof(text) - 1
#define RAW_SYNC "\0\377\377\377\377\377\377\377\377\377\377\0"

enum {
    ADVICE_ENTRIES = 256
};

/* In a command, %f is the file, %s the same without its ending, and %i, %c and %b that with .iso, .cue and
 * .bin. */
typedef struct {
    const char *magic;
    size_t length;
    const char *what;
    const char *command;
} container;

static const container containers[] = {
    {MAGIC("MComprHD"), "a CHD image",
     "chdman extractdvd -i %f -o %i (for a CD: chdman extractcd -i %f -o %c)"},
    {MAGIC("CISO"), "a CSO image", "maxcso --decompress %f -o %i"},
    {MAGIC("ZISO"), "a ZSO image", "maxcso --decompress %f -o %i"},
    {MAGIC("PK\3\4"), "a ZIP archive", "unzip %f"},
    {MAGIC("7z\274\257\47\34"), "a 7z archive", "7z x %f"},
    {MAGIC("Rar!\32\7"), "a RAR archive", "unrar x %f"},
    {MAGIC("\37\213\10"), "a gzip file", "gzip -dc %f > %i"},
    {MAGIC("\3757zXZ\0"), "an xz file", "xz -dc %f > %i"},
    {MAGIC("\50\265\57\375"), "a zstd file", "zstd -dc %f > %i"},
    {MAGIC(RAW_SYNC), "a raw BIN image (2,352-byte sectors)", "bchunk %f %c %s"},
};

static const container cue_sheet = {.what = "the CUE sheet of a raw BIN image", .command = "bchunk %b %f %s"};

/* The length of `path` without its ending; all of ".iso.gz" is one. */
static size_t stem_length(const char *path)
{
    const char *dot = strrchr(path, '.');
    if (!dot || strchr(dot, '/')) {
        return strlen(path);
    }
    return (size_t)(dot - path) - (dot - path > 4 && strncasecmp(dot - 4, ".iso", 4) == 0 ? 4 : 0);
}

/* Adds the path, with another ending if one is given. It is never taken for an option, and a packed file
 * that is already called .iso is not overwritten. */
static void add_path(eep_buffer *out, const char *path, const char *ending)
{
    size_t stem = ending ? stem_length(path) : strlen(path);
    bool clash = ending && *ending && strcasecmp(path + stem, ending) == 0;
    char *changed = eep_format("%s%.*s%s%s", *path == '-' ? "./" : "", (int)stem, path, clash ? "-plain" : "",
                               ending ? ending : "");
    eep_buffer_quote(out, changed);
    free(changed);
}

static eep_disc_form refuse_packed(const char *path, const container *form, eep_error *err)
{
    static const char keys[] = "sicb";
    static const char *const endings[] = {"", ".iso", ".cue", ".bin"};
    eep_buffer command = {0};
    for (const char *c = form->command; *c; c++) {
        if (*c == '%') {
            const char *key = strchr(keys, *++c);
            add_path(&command, path, key ? endings[key - keys] : NULL);
        } else {
            eep_buffer_add(&command, c, 1);
        }
    }
    eep_fail(err, EEP_BAD_INPUT, "%s: %s, where a plain ISO image was expected; convert it with: %s", path,
             form->what, eep_buffer_text(&command));
    eep_buffer_free(&command);
    return EEP_DISC_PACKED;
}

eep_disc_form eep_disc_identify(const char *path, int fd, eep_error *err)
{
    char start[1024] = {0};
    char descriptor[5] = {0};
    ssize_t size = pread(fd, start, sizeof start - 1, 0);
    if (memcmp(start, "\177ELF", 4) == 0) {
        return EEP_DISC_ELF;
    }
    for (size_t i = 0; i < EEP_COUNT(containers); i++) {
        if (memcmp(start, containers[i].magic, containers[i].length) == 0) {
            return refuse_packed(path, &containers[i], err);
        }
    }
    if (pread(fd, descriptor, sizeof descriptor, 16 * EEP_SECTOR + 1) > 0 &&
        memcmp(descriptor, "CD001", 5) == 0) {
        return EEP_DISC_ISO;
    }
    if (strcasestr(start, "FILE ") && strcasestr(start, "TRACK ")) {
        return refuse_packed(path, &cue_sheet, err);
    }
    eep_fail(err, EEP_BAD_INPUT,
             "%s: %s; expected an ISO image, an extracted disc's folder or its ELF executable", path,
             size == 0 ? "the file is empty" : "not a disc");
    return EEP_DISC_UNKNOWN;
}

static bool is_disc(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0) {
        return false;
    }
    if (S_ISDIR(status.st_mode)) {
        char *settings = eep_folder_find(path, "SYSTEM.CNF");
        bool found = settings != NULL;
        free(settings);
        return found;
    }
    int fd = S_ISREG(status.st_mode) ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (fd < 0) {
        return false;
    }
    eep_error ignored;
    eep_disc_form form = eep_disc_identify(path, fd, &ignored);
    close(fd);
    return form == EEP_DISC_ISO || form == EEP_DISC_ELF;
}

/* A disc within `folder`, or the one that it is a part of. The caller frees it. */
static char *nearby_disc(const char *folder)
{
    struct dirent **entries = NULL;
    int count = scandir(folder, &entries, NULL, alphasort);
    char *found = NULL;
    for (int i = 0; i < count; i++) {
        if (!found && i < ADVICE_ENTRIES) {
            char *path = eep_format("%s/%s", folder, entries[i]->d_name);
            found = is_disc(path) ? eep_strdup(path) : NULL;
            free(path);
        }
        free(entries[i]);
    }
    free(entries);
    return found;
}

bool eep_disc_advise_on_folder(const char *folder, eep_error *err)
{
    char *nearby = nearby_disc(folder);
    eep_buffer advice = {0};
    if (nearby) {
        eep_buffer_puts(&advice, "did you mean ");
        eep_buffer_quote(&advice, nearby);
        eep_buffer_puts(&advice, " ?");
    } else {
        eep_buffer_puts(&advice, "give the top folder of an extracted disc, its executable, or an ISO image");
    }
    eep_fail(err, EEP_NOT_FOUND, "%s: no SYSTEM.CNF, which names a disc's executable; %s", folder,
             eep_buffer_text(&advice));
    eep_buffer_free(&advice);
    free(nearby);
    return false;
}
