#include "bridge/loader.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <gelf.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"

/* dlopen maps a library without looking at its size, and one that is cut short then raises SIGBUS. */
static bool check_segments(int fd, uint64_t size, eep_error *err)
{
    elf_version(EV_CURRENT);
    Elf *elf = elf_begin(fd, ELF_C_READ, NULL);
    GElf_Ehdr header = {0};
    bool ok = (gelf_getehdr(elf, &header) && header.e_type == ET_DYN) ||
              eep_fail(err, EEP_BAD_INPUT, "not a shared library (build one with cc -shared -fPIC)");
    for (int i = 0; ok && i < header.e_phnum; i++) {
        GElf_Phdr segment;
        ok = (gelf_getphdr(elf, i, &segment) && segment.p_offset <= size &&
              segment.p_filesz <= size - segment.p_offset) ||
             eep_fail(err, EEP_BAD_INPUT, "the library is cut short");
    }
    elf_end(elf);
    return ok;
}

static bool check_file(const char *path, eep_error *err)
{
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (fd < 0) {
        return eep_fail(err, errno == ENOENT ? EEP_NOT_FOUND : EEP_SYSTEM, "%s", strerror(errno));
    }
    struct stat status;
    bool ok = fstat(fd, &status) == 0 && S_ISREG(status.st_mode)
                  ? check_segments(fd, (uint64_t)status.st_size, err)
                  : eep_fail(err, EEP_BAD_INPUT, "not a shared library, nor any regular file");
    close(fd);
    return ok;
}

bool eep_library_open(const char *path, const char *entry, void **library, void *function, eep_error *err)
{
    *library = NULL;
    if (!check_file(path, err)) {
        return false;
    }
    char *file = eep_format("%s%s", strchr(path, '/') ? "" : "./", path);
    void *opened = dlopen(file, RTLD_NOW | RTLD_LOCAL);
    free(file);
    if (!opened) {
        return eep_fail(err, EEP_BAD_INPUT, "the system's loader refuses it: %s", dlerror());
    }
    void *address = dlsym(opened, entry);
    if (!address) {
        dlclose(opened);
        return eep_fail(err, EEP_BAD_INPUT, "the library exports no function %s", entry);
    }
    memcpy(function, &address, sizeof address);
    *library = opened;
    return true;
}
