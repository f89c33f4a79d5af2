#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

static bool refused(const char *path, eep_error *err)
{
    return eep_fail(err, errno == ENOENT ? EEP_NOT_FOUND : EEP_SYSTEM, "%s: %s", path, strerror(errno));
}

static bool read_stream(FILE *file, const char *name, size_t limit, eep_buffer *content, eep_error *err)
{
    struct stat status;
    bool too_large = fstat(fileno(file), &status) == 0 && (uint64_t)status.st_size > limit;
    char block[65536];
    for (size_t total = 0, got = 1; got && !too_large; too_large = total > limit) {
        got = fread(block, 1, sizeof block, file);
        eep_buffer_add(content, block, got);
        total += got;
    }
    if (too_large) {
        return eep_fail(err, EEP_TOO_LARGE, "%s: larger than the limit of %zu MB", name, limit >> 20);
    }
    return !ferror(file) || refused(name, err);
}

bool eep_file_read(const char *path, size_t limit, eep_buffer *content, eep_error *err)
{
    if (strcmp(path, "-") == 0) {
        return read_stream(stdin, eep_file_name(path), limit, content, err);
    }
    FILE *file = fopen(path, "rbe");
    if (!file) {
        return refused(path, err);
    }
    bool ok = read_stream(file, path, limit, content, err);
    fclose(file);
    return ok;
}

bool eep_file_write(const char *path, const void *bytes, size_t size, eep_error *err)
{
    FILE *file = fopen(path, "wbe");
    if (!file) {
        return refused(path, err);
    }
    bool written = size == 0 || fwrite(bytes, 1, size, file) == size;
    return (fclose(file) == 0 && written) || refused(path, err);
}

const char *eep_file_name(const char *path)
{
    return strcmp(path, "-") == 0 ? "standard input" : path;
}

void *eep_file_map(const char *path, size_t *size)
{
    struct stat status;
    bool regular = strcmp(path, "-") != 0 && stat(path, &status) == 0 && S_ISREG(status.st_mode);
    int fd = regular ? open(path, O_RDONLY | O_CLOEXEC) : -1;
    if (fd < 0) {
        return NULL;
    }
    *size = (size_t)status.st_size;
    void *bytes = mmap(NULL, *size, PROT_READ, MAP_PRIVATE, fd, 0);
    close(fd);
    return bytes == MAP_FAILED ? NULL : bytes;
}
