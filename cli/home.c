#include "cli/home.h"

#include <dlfcn.h>
#include <libgen.h>
#include <pthread.h>
#include <sys/auxv.h>
#include <sys/stat.h>

#include <eeparity/check.h>

#include "base/memory.h"

static char *program;        /* NULL if it is missing */
static char *program_folder; /* where it is, or would be */

/* The first of `places`, relative to `folder`, that is of this type of file. */
static char *first_of(const char *folder, const char *const *places, mode_t type)
{
    for (; *places; places++) {
        char *path = eep_format("%s/%s", folder, *places);
        struct stat status;
        if (stat(path, &status) == 0 && (status.st_mode & S_IFMT) == type) {
            return path;
        }
        free(path);
    }
    return NULL;
}

static void locate(void)
{
    Dl_info self = {0};
    Dl_info process = {0};
    dladdr((void *)&program, &self);
    dladdr((void *)getauxval(AT_ENTRY), &process); /* NOLINT(performance-no-int-to-ptr) */
    bool is_program = self.dli_fbase == process.dli_fbase;
    char *file = realpath(is_program ? "/proc/self/exe" : self.dli_fname, NULL);
    if (file && is_program) {
        program = eep_strdup(file);
    } else if (file) {
        program = first_of(dirname(file), (const char *[]){"eeparity", EEP_BIN_FROM_LIB "/eeparity", NULL},
                           S_IFREG);
    }
    char *copy = eep_strdup(program ? program : ".");
    program_folder = eep_strdup(dirname(copy));
    free(copy);
    free(file);
}

const char *eep_command_path(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, locate);
    return program;
}

char *cli_data_folder(void)
{
    eep_command_path();
    char *beside = first_of(program_folder, (const char *[]){"share/eeparity", NULL}, S_IFDIR);
    return beside ? beside : eep_format("%s/" EEP_DATA_FROM_BIN, program_folder);
}

char *cli_python_runner(void)
{
    static const char *const places[] = {"python/eeparity/_runner.py", "_runner.py",
                                         EEP_PYTHON_FROM_BIN "/_runner.py", NULL};
    return eep_command_path() ? first_of(program_folder, places, S_IFREG) : NULL;
}
