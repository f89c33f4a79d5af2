/* The program. All else is in the library. */
#include <signal.h>

#include "cli/cli.h"

int main(int argc, char **argv)
{
    signal(SIGXFSZ, SIG_IGN); /* a file at its size limit is then a full disk, and not a crash */
    return cli_main(NULL, (const char *const *)argv + (argc > 0), true);
}
