#include "targets/builtin.h"

#include "targets/hack/target.h"
#include "targets/psz/target.h"

const eep_target *const eep_built_in_targets[] = {&eep_hack_target, &eep_psz_target, NULL};

const char *eep_default_target_help(const char *command)
{
    return eep_hack_help(command);
}
