#include "cli/python.h"

#include <errno.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/memory.h"
#include "cli/home.h"

const char *cli_python_target(const cli_args *args)
{
    const char *name = args->supplied ? NULL : cli_value(args, "target");
    const char *ending = name ? strrchr(name, '.') : NULL;
    return ending && strcasecmp(ending, ".py") == 0 ? name : NULL;
}

/* Returns an errno. */
static int run(char *const *argv, bool replace, int *status)
{
    fflush(NULL);
    if (replace) {
        execvp(argv[0], argv);
        return errno;
    }
    pid_t pid = 0;
    int error = posix_spawnp(&pid, argv[0], NULL, NULL, argv, environ);
    int how = 0;
    while (!error && waitpid(pid, &how, 0) < 0) {
        error = errno == EINTR ? 0 : errno;
    }
    *status = WIFEXITED(how) ? WEXITSTATUS(how) : CLI_EXIT_ERROR;
    return error;
}

int cli_python_run(const char *file, const char *const *words, bool replace)
{
    eep_error err;
    char *runner = cli_python_runner();
    if (!runner) {
        eep_fail(&err, EEP_NOT_FOUND, "%s: this eeparity was installed without its Python package", file);
        return cli_fail(&err);
    }
    const char *python = getenv("EEPARITY_PYTHON");
    const char *first[] = {python && *python ? python : "python3", runner, "command", file};
    size_t count = cli_word_count(words);
    const char **argv = eep_alloc(EEP_COUNT(first) + count + 1, sizeof *argv);
    memcpy(argv, first, sizeof first);
    memcpy(argv + EEP_COUNT(first), words, count * sizeof *argv);
    int status = CLI_EXIT_ERROR;
    int error = run((char *const *)argv, replace, &status);
    if (error) {
        eep_fail(&err, EEP_SYSTEM, "%s: cannot run %s: %s (EEPARITY_PYTHON names the Python to use)", file,
                 argv[0], strerror(error));
        status = cli_fail(&err);
    }
    free(argv);
    free(runner);
    return status;
}
