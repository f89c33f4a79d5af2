#include <eeparity/fpu.h>

#include <strings.h>

static const char *const names[] = {"manual", "console", "ieee"};

const char *eep_fpu_name(eep_fpu_model model)
{
    return names[model];
}

bool eep_fpu_parse(const char *name, eep_fpu_model *model)
{
    for (size_t i = 0; i < EEP_COUNT(names); i++) {
        if (strcasecmp(name, names[i]) == 0) {
            *model = (eep_fpu_model)i;
            return true;
        }
    }
    return false;
}
