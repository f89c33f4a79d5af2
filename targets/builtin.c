#include "targets/builtin.h"

#include <strings.h>

#include "targets/hack/target.h"
#include "targets/psz/target.h"

const eep_target *eep_builtin_target(const char *name)
{
    const eep_target *targets[] = {eep_hack_target(), eep_psz_target()};
    for (size_t i = 0; i < EEP_COUNT(targets); i++) {
        if (!name || strcasecmp(name, targets[i]->name) == 0) {
            return targets[i];
        }
    }
    return NULL;
}
