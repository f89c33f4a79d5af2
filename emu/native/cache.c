/* A library holds several routines, and has a hard link KEY.so for each. It ends with its own SHA-256. */
#include "emu/native/native.h"

#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/file.h"
#include "base/hash.h"
#include "base/memory.h"

enum {
    CACHE_BYTES = 64 << 20,
    HASH_DIGITS = 64,
    ABANDONED_SECONDS = 3600, /* after which an unfinished file is that of a process that was killed */
};

static const char unfinished[] = "new-";
static char *folder;
static void **libraries; /* that are loaded; they stay so */
static size_t library_count, library_capacity;

bool eep_cache_open(eep_error *err)
{
    const char *caches = getenv("XDG_CACHE_HOME");
    const char *home = getenv("HOME");
    if (!folder) {
        folder = caches && *caches == '/' ? eep_format("%s/eeparity", caches)
                 : home && *home          ? eep_format("%s/.cache/eeparity", home)
                                          : NULL;
    }
    if (!folder) {
        return eep_fail(err, EEP_SYSTEM, "neither XDG_CACHE_HOME nor HOME names a place for the cache");
    }
    for (char *slash = folder; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        mkdir(folder, S_IRWXU);
    }
    struct stat status;
    if ((mkdir(folder, S_IRWXU) != 0 && errno != EEXIST) || stat(folder, &status) != 0) {
        return eep_fail(err, EEP_SYSTEM, "cannot make the cache %s: %s", folder, strerror(errno));
    }
    /* Whoever can write there can run code as this user. */
    return (S_ISDIR(status.st_mode) && status.st_uid == geteuid() &&
            !(status.st_mode & (S_IWGRP | S_IWOTH))) ||
           eep_fail(err, EEP_SYSTEM, "the cache %s is not a folder that only you can write to", folder);
}

char *eep_cache_new_source(eep_error *err)
{
    if (!eep_cache_open(err)) {
        return NULL;
    }
    char *path = eep_format("%s/%sXXXXXX.c", folder, unfinished);
    int fd = mkostemps(path, 2, O_CLOEXEC);
    if (fd < 0) {
        eep_fail(err, EEP_SYSTEM, "cannot write to the cache %s: %s", folder, strerror(errno));
        free(path);
        return NULL;
    }
    close(fd);
    return path;
}

static bool is_whole(const char *path)
{
    eep_buffer content = {0};
    eep_error unused;
    char hash[HASH_DIGITS + 1];
    bool whole = eep_file_read(path, CACHE_BYTES, &content, &unused) && content.size > HASH_DIGITS;
    if (whole) {
        eep_hash(content.data, content.size - HASH_DIGITS, hash);
        whole = strcmp(hash, content.data + content.size - HASH_DIGITS) == 0;
    }
    eep_buffer_free(&content);
    return whole;
}

static eep_native_code *code_in(void *library, const char *key)
{
    char name[EEP_KEY_DIGITS + 3];
    snprintf(name, sizeof name, "f_%s", key);
    return (eep_native_code *)dlsym(library, name);
}

eep_native_code *eep_cache_load(const char *key, bool *damaged)
{
    eep_native_code *code = NULL;
    for (size_t i = 0; !code && i < library_count; i++) {
        code = code_in(libraries[i], key);
    }
    char *path = eep_format("%s/%s.so", folder, key);
    if (!code && access(path, F_OK) == 0) {
        void *library = is_whole(path) ? dlopen(path, RTLD_NOW | RTLD_LOCAL) : NULL;
        code = library ? code_in(library, key) : NULL;
        if (code) {
            libraries = eep_grow(libraries, &library_capacity, library_count + 1, sizeof *libraries);
            libraries[library_count++] = library;
            utimensat(AT_FDCWD, path, NULL, 0);
        } else {
            *damaged = true;
            unlink(path);
        }
    }
    free(path);
    return code;
}

typedef struct {
    char name[256];
    time_t used;
    off_t size;
} cached_file;

static int newest_first(const void *a, const void *b)
{
    return (((const cached_file *)a)->used < ((const cached_file *)b)->used) -
           (((const cached_file *)a)->used > ((const cached_file *)b)->used);
}

static void trim(void)
{
    DIR *listing = opendir(folder);
    if (!listing) {
        return;
    }
    cached_file *files = eep_alloc(1, sizeof *files);
    size_t count = 0;
    size_t capacity = 1;
    struct stat status;
    for (const struct dirent *entry; (entry = readdir(listing));) {
        if (fstatat(dirfd(listing), entry->d_name, &status, AT_SYMLINK_NOFOLLOW) == 0 &&
            S_ISREG(status.st_mode)) {
            files = eep_grow(files, &capacity, count + 1, sizeof *files);
            files[count] = (cached_file){.used = status.st_mtime,
                                         .size = status.st_size / (off_t)EEP_MAX(status.st_nlink, 1)};
            snprintf(files[count++].name, sizeof files->name, "%s", entry->d_name);
        }
    }
    qsort(files, count, sizeof *files, newest_first);
    off_t total = 0;
    for (size_t i = 0; i < count; i++) {
        total += files[i].size;
        bool is_abandoned = strncmp(files[i].name, unfinished, strlen(unfinished)) == 0 &&
                            time(NULL) - files[i].used > ABANDONED_SECONDS;
        if (total > CACHE_BYTES || is_abandoned) {
            unlinkat(dirfd(listing), files[i].name, 0);
        }
    }
    free(files);
    closedir(listing);
}

bool eep_cache_store(const char *path, eep_unit *const *units, size_t count, eep_error *err)
{
    eep_buffer content = {0};
    char hash[HASH_DIGITS + 1];
    bool ok = eep_file_read(path, CACHE_BYTES, &content, err);
    eep_hash(eep_buffer_text(&content), content.size, hash);
    eep_buffer_puts(&content, hash);
    ok = ok && eep_file_write(path, content.data, content.size, err);
    eep_buffer_free(&content);
    for (size_t i = 0; ok && i < count; i++) {
        char *name = eep_format("%s/%s.so", folder, units[i]->key);
        /* Another process may have compiled the same. */
        ok = link(path, name) == 0 || errno == EEXIST ||
             eep_fail(err, EEP_SYSTEM, "%s: %s", name, strerror(errno));
        free(name);
    }
    unlink(path);
    trim();
    return ok;
}
