#include "ref/host_libc.h"

#include <string.h>

#include "base/memory.h"

static uint32_t argument(const eep_machine *m, unsigned index)
{
    return (uint32_t)eep_machine_reg(m, EEP_REG_A0 + index);
}

static eep_hook_action give(eep_machine *m, uint32_t value)
{
    eep_machine_set_reg(m, EEP_REG_V0, (uint64_t)(int32_t)value);
    return EEP_HOOK_RETURN;
}

static uint32_t length_at(eep_machine *m, uint32_t address)
{
    return (uint32_t)strlen(eep_machine_text(m, address));
}

static void move(eep_machine *m, uint32_t to, uint32_t from, uint32_t size)
{
    const uint8_t *source = size ? eep_machine_view(m, from, size) : NULL;
    if (source) {
        void *copy = memcpy(eep_alloc(size, 1), source, size);
        eep_machine_write(m, to, copy, size);
        free(copy);
    }
}

/* Gives the difference of the first unequal bytes, as the game's library does. */
static eep_hook_action compare(eep_machine *m, uint32_t limit, bool text)
{
    for (uint32_t i = 0; i < limit && !eep_machine_failure(m); i++) {
        int a = eep_machine_load8(m, argument(m, 0) + i);
        int b = eep_machine_load8(m, argument(m, 1) + i);
        if (a != b || (text && !a)) {
            return give(m, (uint32_t)(a - b));
        }
    }
    return give(m, 0);
}

static eep_hook_action host_strcmp(eep_machine *m, void *data)
{
    (void)data;
    return compare(m, UINT32_MAX, true);
}

static eep_hook_action host_strncmp(eep_machine *m, void *data)
{
    (void)data;
    return compare(m, argument(m, 2), true);
}

static eep_hook_action host_memcmp(eep_machine *m, void *data)
{
    (void)data;
    return compare(m, argument(m, 2), false);
}

static eep_hook_action host_strlen(eep_machine *m, void *data)
{
    (void)data;
    return give(m, length_at(m, argument(m, 0)));
}

static eep_hook_action host_strcpy(eep_machine *m, void *data)
{
    (void)data;
    move(m, argument(m, 0), argument(m, 1), length_at(m, argument(m, 1)) + 1);
    return give(m, argument(m, 0));
}

static eep_hook_action host_strcat(eep_machine *m, void *data)
{
    (void)data;
    move(m, argument(m, 0) + length_at(m, argument(m, 0)), argument(m, 1), length_at(m, argument(m, 1)) + 1);
    return give(m, argument(m, 0));
}

static eep_hook_action host_memmove(eep_machine *m, void *data)
{
    (void)data;
    move(m, argument(m, 0), argument(m, 1), argument(m, 2));
    return give(m, argument(m, 0));
}

static eep_hook_action host_memset(eep_machine *m, void *data)
{
    (void)data;
    if (argument(m, 2)) {
        eep_machine_fill(m, argument(m, 0), (uint8_t)argument(m, 1), argument(m, 2));
    }
    return give(m, argument(m, 0));
}

void eep_host_libc_install(eep_machine *m)
{
    static const struct {
        const char *name;
        eep_hook *hook;
    } functions[] = {
        {"strcmp", host_strcmp},  {"strncmp", host_strncmp}, {"memcmp", host_memcmp},
        {"strlen", host_strlen},  {"strcpy", host_strcpy},   {"strcat", host_strcat},
        {"memcpy", host_memmove}, {"memmove", host_memmove}, {"memset", host_memset},
    };
    for (size_t i = 0; i < EEP_COUNT(functions); i++) {
        if (eep_program_find(eep_machine_program(m), functions[i].name)) {
            eep_machine_stub(m, functions[i].name, functions[i].hook, NULL);
        }
    }
}
