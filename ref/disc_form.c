/* Tells the forms that discs are kept in apart by content, and says how to get a readable one. */
#include <dirent.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/buffer.h"
#include "base/memory.h"
#include "ref/disc_state.h"

#define MAGIC(text) text, sizeof(text) - 1

enum {
    ADVICE_ENTRIES = 256,
    START_SIZE = 1024,
    CHD_VERSION = 12,
    CHD_CD_FRAME = 2448,
};

/* In a command, %f is the file; %i, %c and %b are the same with the endings .iso, .cue and .bin. */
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
    bool clash = ending && strcasecmp(path + stem, ending) == 0;
    char *changed = eep_format("%s%.*s%s%s", *path == '-' ? "./" : "", (int)stem, path, clash ? "-plain" : "",
                               ending ? ending : "");
    eep_buffer_quote(out, changed);
    free(changed);
}

static void refuse_packed(const char *path, const char *what, const char *command, eep_error *err)
{
    static const char keys[] = "icb";
    static const char *const endings[] = {".iso", ".cue", ".bin"};
    eep_buffer text = {0};
    for (const char *c = command; *c; c++) {
        if (*c != '%') {
            eep_buffer_add(&text, c, 1);
        } else {
            const char *key = strchr(keys, *++c);
            add_path(&text, path, key ? endings[key - keys] : NULL);
        }
    }
    eep_fail(err, EEP_BAD_INPUT, "%s: %s, where a plain ISO image was expected; convert it with: %s", path,
             what, eep_buffer_text(&text));
    eep_buffer_free(&text);
}

static uint32_t big_endian(const char *bytes)
{
    uint32_t number = 0;
    memcpy(&number, bytes, sizeof number);
    return __builtin_bswap32(number);
}

/* A CD is kept in frames, whatever the codec. Version 5 states the size of its unit; 3 and 4 only that of a
 * hunk of units. */
static bool is_chd_of_cd(const char *start)
{
    uint32_t version = big_endian(start + CHD_VERSION);
    uint32_t size = big_endian(start + (version == 3 ? 76 : version == 4 ? 44 : 60));
    return memcmp(start, MAGIC("MComprHD")) == 0 && size && size % CHD_CD_FRAME == 0;
}

eep_disc_form eep_disc_identify(const char *path, eep_image *file, eep_error *err)
{
    char start[START_SIZE] = {0};
    ssize_t size = pread(file->fd, start, sizeof start - 1, 0);
    if (memcmp(start, "\177ELF", 4) == 0) {
        return EEP_DISC_ELF;
    }
    if (is_chd_of_cd(start)) {
        refuse_packed(path, "a CHD image of a CD", "chdman extractcd -i %f -o %c -ob %b\nand then give %b",
                      err);
        return EEP_DISC_OTHER;
    }
    for (size_t i = 0; i < EEP_COUNT(containers); i++) {
        if (memcmp(start, containers[i].magic, containers[i].length) == 0) {
            refuse_packed(path, containers[i].what, containers[i].command, err);
            return EEP_DISC_OTHER;
        }
    }
    if (eep_image_detect(file)) {
        return EEP_DISC_ISO;
    }
    const char *track = strcasestr(start, "FILE ");
    if (track && strcasestr(track, "TRACK ")) {
        eep_fail(err, EEP_BAD_INPUT, "%s: a CUE sheet; give the image that it names in %.*s", path,
                 (int)strcspn(track, "\r\n"), track);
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
    eep_disc_form form = eep_disc_identify(path, &(eep_image){.fd = fd}, &ignored);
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
