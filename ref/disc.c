#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/text.h"
#include "ref/disc_state.h"

enum {
    SETTINGS_LIMIT = 1 << 20
};

struct eep_disc {
    char *path; /* of the image or the folder */
    char *executable;
    char *executable_path; /* when that is what was opened */
    eep_image image;       /* its fd is -1 for a folder */
};

typedef struct {
    eep_image host;
    eep_extent extent;
} disc_file;

static bool refused(const char *path, eep_error *err)
{
    return eep_fail(err, errno == ENOENT ? EEP_NOT_FOUND : EEP_SYSTEM, "%s: %s", path, strerror(errno));
}

/* Opens a file or a drive. A pipe, which cannot seek and might never answer, is refused. */
static bool open_host_file(const char *path, disc_file *file, eep_error *err)
{
    struct stat status;
    if (stat(path, &status) != 0) {
        return refused(path, err);
    }
    if (!S_ISREG(status.st_mode) && !S_ISBLK(status.st_mode)) {
        return eep_fail(err, EEP_BAD_INPUT, "%s: not an ordinary file", path);
    }
    int fd = open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0) {
        return refused(path, err);
    }
    uint64_t size = (uint64_t)lseek(fd, 0, SEEK_END);
    *file = (disc_file){{fd, size, EEP_SECTOR, 0}, {0, size}};
    return true;
}

static bool missing(const eep_disc *disc, const char *name, eep_error *err)
{
    if (disc->executable_path) {
        return eep_fail(err, EEP_NOT_FOUND,
                        "%s: there is no %s beside it; give the whole disc, as an image or a folder",
                        disc->executable_path, name);
    }
    return eep_fail(err, EEP_NOT_FOUND, "%s: the disc has no %s", disc->path, name);
}

static bool open_in_image(const eep_disc *disc, const char *name, disc_file *file, eep_error *err)
{
    file->host = disc->image;
    return eep_image_find(&disc->image, name, &file->extent, err) ||
           (err->status == EEP_NOT_FOUND ? missing(disc, name, err) : eep_fail_within(err, "%s", disc->path));
}

static bool open_in_folder(const eep_disc *disc, const char *name, disc_file *file, eep_error *err)
{
    if (disc->executable_path && strcmp(name, disc->executable) == 0) {
        return open_host_file(disc->executable_path, file, err);
    }
    char *path = eep_folder_find(disc->path, name);
    bool ok = path ? open_host_file(path, file, err) : missing(disc, name, err);
    free(path);
    return ok;
}

static bool open_file(const eep_disc *disc, const char *name, disc_file *file, eep_error *err)
{
    char *plain = eep_disc_plain_name(name);
    bool ok =
        disc->image.fd < 0 ? open_in_folder(disc, plain, file, err) : open_in_image(disc, plain, file, err);
    free(plain);
    return ok;
}

static void close_file(const eep_disc *disc, const disc_file *file)
{
    if (file->host.fd != disc->image.fd) {
        close(file->host.fd);
    }
}

bool eep_disc_size(eep_disc *disc, const char *name, uint64_t *size, eep_error *err)
{
    disc_file file = {0};
    if (!open_file(disc, name, &file, err)) {
        return false;
    }
    *size = file.extent.size;
    close_file(disc, &file);
    return true;
}

static bool read_part(const disc_file *file, uint64_t offset, char *bytes, size_t size, eep_error *err)
{
    if (offset > file->extent.size || size > file->extent.size - offset) {
        return eep_fail(err, EEP_BAD_INPUT,
                        "cut short: it has %" PRIu64 " bytes, and %zu are needed from byte %" PRIu64,
                        file->extent.size, size, offset);
    }
    return eep_image_read(&file->host, file->extent.offset + offset, bytes, size, err);
}

bool eep_disc_read(eep_disc *disc, const char *name, uint64_t offset, void *bytes, size_t size,
                   eep_error *err)
{
    disc_file file = {0};
    if (!open_file(disc, name, &file, err)) {
        return false;
    }
    bool ok = read_part(&file, offset, bytes, size, err) || eep_fail_within(err, "%s: %s", disc->path, name);
    close_file(disc, &file);
    return ok;
}

void *eep_disc_load(eep_disc *disc, const char *name, size_t limit, size_t *size, eep_error *err)
{
    uint64_t length = 0;
    if (!eep_disc_size(disc, name, &length, err)) {
        return NULL;
    }
    if (length > limit) {
        eep_fail(err, EEP_TOO_LARGE, "%s: %s has %" PRIu64 " bytes; the limit is %zu", disc->path, name,
                 length, limit);
        return NULL;
    }
    char *bytes = eep_alloc(length + 1, 1);
    if (!eep_disc_read(disc, name, 0, bytes, length, err)) {
        free(bytes);
        return NULL;
    }
    *size = length;
    return bytes;
}

/* The value of a line like "BOOT2 = cdrom0:\SLUS_123.45;1" without its device, or NULL. The caller frees it.
 */
static char *boot_file(const char *settings, size_t size, const char *key)
{
    size_t key_length = strlen(key);
    for (eep_lines lines = eep_lines_of(settings, size); eep_lines_next(&lines);) {
        const char *at = lines.line + strspn(lines.line, " \t");
        if (strncasecmp(at, key, key_length) != 0 || at[key_length + strspn(at + key_length, " \t")] != '=') {
            continue;
        }
        at += key_length + strspn(at + key_length, " \t=");
        size_t device = strcspn(at, ":\r\n");
        at += at[device] == ':' ? device + 1 : 0;
        char *value = eep_format("%.*s", (int)strcspn(at, " \t\r\n"), at);
        char *plain = *value ? eep_disc_plain_name(value) : NULL;
        free(value);
        return plain;
    }
    return NULL;
}

static bool read_settings(eep_disc *disc, eep_error *err)
{
    size_t size = 0;
    char *settings = eep_disc_load(disc, "SYSTEM.CNF", SETTINGS_LIMIT, &size, err);
    if (!settings && err->status == EEP_NOT_FOUND) {
        return disc->image.fd < 0
                   ? eep_disc_advise_on_folder(disc->path, err)
                   : eep_fail(err, EEP_BAD_INPUT, "%s: not a PlayStation 2 disc: it has no SYSTEM.CNF",
                              disc->path);
    }
    if (!settings) {
        return false;
    }
    disc->executable = boot_file(settings, size, "BOOT2");
    if (!disc->executable) {
        char *older = boot_file(settings, size, "BOOT");
        eep_fail(err, EEP_BAD_INPUT, "%s: %s", disc->path,
                 older ? "a disc for the first PlayStation: its SYSTEM.CNF has BOOT, not BOOT2"
                       : "SYSTEM.CNF has no line like BOOT2 = cdrom0:\\NAME;1 to name the executable");
        free(older);
    }
    free(settings);
    return disc->executable != NULL;
}

/* Makes the disc the folder that holds the file at `path`, and returns that file's plain name. */
static char *move_to_folder(eep_disc *disc, const char *path)
{
    const char *slash = strrchr(path, '/');
    free(disc->path);
    disc->path = eep_folder_above(path);
    return eep_disc_plain_name(slash ? slash + 1 : path);
}

/* A link that lies outside any disc stands for the executable that it leads to. */
static void open_executable(eep_disc *disc, const char *path)
{
    disc->executable = move_to_folder(disc, path);
    disc->executable_path = eep_strdup(path);
    char *target = eep_folder_is_disc(disc->path) ? NULL : realpath(path, NULL);
    char *folder = target ? eep_folder_above(target) : NULL;
    if (folder && eep_folder_is_disc(folder)) {
        free(disc->executable);
        disc->executable = move_to_folder(disc, target);
    }
    free(folder);
    free(target);
}

/* *err says why the file is no disc, which is of no help if it is a part of one, as a DATA.BIN may be. */
static bool open_other_file(eep_disc *disc, const char *path, eep_error *err)
{
    char *name = move_to_folder(disc, path);
    bool is_settings = strcmp(name, "SYSTEM.CNF") == 0;
    free(name);
    char *above = eep_folder_above(disc->path);
    if (eep_folder_is_disc(above)) {
        eep_fail(err, EEP_BAD_INPUT, "%s: one file of a disc; give the disc's folder, %s", path, above);
    }
    free(above);
    return is_settings && read_settings(disc, err);
}

static bool open_path(eep_disc *disc, const char *path, eep_error *err)
{
    struct stat status;
    if (stat(path, &status) == 0 && S_ISDIR(status.st_mode)) {
        return read_settings(disc, err);
    }
    disc_file file = {0};
    if (!open_host_file(path, &file, err)) {
        return false;
    }
    eep_disc_form form = eep_disc_identify(path, &file.host, err);
    if (form == EEP_DISC_ISO) {
        disc->image = file.host;
        return read_settings(disc, err);
    }
    close(file.host.fd);
    if (form == EEP_DISC_OTHER) {
        return open_other_file(disc, path, err);
    }
    open_executable(disc, path);
    return true;
}

eep_disc *eep_disc_open(const char *path, eep_error *err)
{
    if (!*path) {
        eep_fail(err, EEP_NOT_FOUND, "the path of the disc is empty");
        return NULL;
    }
    eep_disc *disc = eep_alloc(1, sizeof *disc);
    disc->image.fd = -1;
    disc->path = eep_strdup(path);
    for (size_t length = strlen(path); length > 1 && path[length - 1] == '/'; length--) {
        disc->path[length - 1] = 0;
    }
    if (!open_path(disc, path, err)) {
        eep_disc_close(disc);
        return NULL;
    }
    return disc;
}

void eep_disc_close(eep_disc *disc)
{
    if (!disc) {
        return;
    }
    if (disc->image.fd >= 0) {
        close(disc->image.fd);
    }
    free(disc->path);
    free(disc->executable);
    free(disc->executable_path);
    free(disc);
}

const char *eep_disc_executable(const eep_disc *disc)
{
    return disc->executable;
}

static bool add_symbols_beside(const eep_disc *disc, eep_program *program, const char *name, eep_error *err)
{
    char *above = eep_folder_above(disc->path);
    char *plain = eep_disc_plain_name(name);
    char *path = eep_folder_find(above, plain);
    bool ok = !path || eep_program_open_symbols(program, path, err);
    free(path);
    free(plain);
    free(above);
    return ok;
}

bool eep_disc_add_symbols(eep_disc *disc, eep_program *program, const char *path, eep_error *err)
{
    if (path) {
        return eep_program_open_symbols(program, path, err);
    }
    char *name = eep_format("%s.syms", disc->executable);
    size_t size = 0;
    char *text = eep_disc_load(disc, name, EEP_PROGRAM_FILE_LIMIT, &size, err);
    bool ok = text ? eep_program_add_symbols(program, name, text, size, err)
                   : err->status == EEP_NOT_FOUND && add_symbols_beside(disc, program, name, err);
    free(text);
    free(name);
    return ok;
}
