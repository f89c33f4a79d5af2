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
    ADVICE_ENTRIES = 256,
    START_SIZE = 1024,
    CHD_CODEC = 16, /* the name of the first, which for a CD begins with "cd" */
    RAW_MODE = 15,
};

/* In a command, %f is the file and %s the same without its ending; %i, %c and %1 are that with .iso, .cue and
 * the 01.iso that bchunk gives a first track. */
static const struct {
    const char *magic;
    size_t length;
    const char *what;
    const char *command;
} containers[] = {
    {MAGIC("MComprHD"), "a CHD image", "chdman extractraw -i %f -o %i"}, /* only newer ones know extractdvd */
    {MAGIC("CISO"), "a CSO image", "maxcso --decompress %f -o %i"},
    {MAGIC("ZISO"), "a ZSO image", "maxcso --decompress %f -o %i"},
    {MAGIC("PK\3\4"), "a ZIP archive", "unzip %f"},
    {MAGIC("7z\274\257\47\34"), "a 7z archive", "7z x %f"},
    {MAGIC("Rar!\32\7"), "a RAR archive", "unrar x %f"},
    {MAGIC("\37\213\10"), "a gzip file", "gzip -dc %f > %i"},
    {MAGIC("\3757zXZ\0"), "an xz file", "xz -dc %f > %i"},
    {MAGIC("\50\265\57\375"), "a zstd file", "zstd -dc %f > %i"},
    /* A disc has one track, so its CUE sheet is known, and may as well be lost. */
    {MAGIC(RAW_SYNC), "a raw BIN image (2,352-byte sectors)",
     "printf 'FILE\\nTRACK 01 MODE%m/2352\\nINDEX 01 00:00:00\\n' | bchunk %f /dev/stdin %s\nand then give "
     "%1"},
};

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

/* %m in the command is the mode of a raw sector at `start`. */
static void refuse_packed(const char *path, const char *start, const char *what, const char *command,
                          eep_error *err)
{
    static const char keys[] = "sic1";
    static const char *const endings[] = {"", ".iso", ".cue", "01.iso"};
    eep_buffer text = {0};
    for (const char *c = command; *c; c++) {
        if (*c != '%') {
            eep_buffer_add(&text, c, 1);
        } else if (*++c == 'm') {
            eep_buffer_int(&text, start[RAW_MODE]);
        } else {
            const char *key = strchr(keys, *c);
            add_path(&text, path, key ? endings[key - keys] : NULL);
        }
    }
    eep_fail(err, EEP_BAD_INPUT, "%s: %s, where a plain ISO image was expected; convert it with: %s", path,
             what, eep_buffer_text(&text));
    eep_buffer_free(&text);
}

eep_disc_form eep_disc_identify(const char *path, int fd, eep_error *err)
{
    char start[START_SIZE] = {0};
    char descriptor[5] = {0};
    ssize_t size = pread(fd, start, sizeof start - 1, 0);
    if (memcmp(start, "\177ELF", 4) == 0) {
        return EEP_DISC_ELF;
    }
    if (memcmp(start, MAGIC("MComprHD")) == 0 && memcmp(start + CHD_CODEC, MAGIC("cd")) == 0) {
        refuse_packed(path, start, "a CHD image of a CD",
                      "chdman extractcd -i %f -o %c\nand then give its .bin", err);
        return EEP_DISC_OTHER;
    }
    for (size_t i = 0; i < EEP_COUNT(containers); i++) {
        if (memcmp(start, containers[i].magic, containers[i].length) == 0) {
            refuse_packed(path, start, containers[i].what, containers[i].command, err);
            return EEP_DISC_OTHER;
        }
    }
    if (pread(fd, descriptor, sizeof descriptor, 16 * EEP_SECTOR + 1) > 0 &&
        memcmp(descriptor, "CD001", 5) == 0) {
        return EEP_DISC_ISO;
    }
    const char *file = strcasestr(start, "FILE ");
    if (file && strcasestr(file, "TRACK ")) {
        eep_fail(err, EEP_BAD_INPUT, "%s: a CUE sheet; give the image that it names in %.*s", path,
                 (int)strcspn(file, "\r\n"), file);
    } else {
        eep_fail(err, EEP_BAD_INPUT,
                 "%s: %s; expected an ISO image, an extracted disc's folder or its ELF executable", path,
                 size == 0 ? "the file is empty" : "not a disc");
    }
    return EEP_DISC_OTHER;
}

static bool is_disc(const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0) {
        return false;
    }
    if (S_ISDIR(status.st_mode)) {
        return eep_folder_is_disc(path);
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
