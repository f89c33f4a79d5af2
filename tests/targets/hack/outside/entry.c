#include "targets/hack/target.h"

const eep_target *eeparity_target(void)
{
    return &eep_hack_target;
}
