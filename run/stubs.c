/* Sets up a kind's machine: the target's stubs, less and plus the user's. */
#include "run/stubs.h"

#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "emu/system.h"
#include "ref/host_libc.h"

typedef struct {
    const eep_kind *kind; /* NULL for every kind */
    char function[256];
    const char *value; /* the text after "=", or NULL */
} user_stub;

static user_stub read_user_stub(const eep_target *target, const char *text)
{
    user_stub stub = {0};
    for (const eep_kind *kind = target->kinds; kind->name && !stub.kind; kind++) {
        size_t length = strlen(kind->name);
        if (strncasecmp(text, kind->name, length) == 0 && text[length] == ':' && text[length + 1] != ':') {
            stub.kind = kind;
            text += length + 1;
        }
    }
    size_t length = strcspn(text, "=");
    snprintf(stub.function, sizeof stub.function, "%.*s", (int)length, text);
    stub.value = text[length] ? text + length + 1 : NULL;
    return stub;
}

static bool names_stub(const user_stub *stub, const eep_kind *kind, const eep_program *program,
                       const char *function)
{
    const eep_symbol *symbol = eep_program_find(program, stub->function);
    return (!stub->kind || stub->kind == kind) &&
           (strcmp(stub->function, function) == 0 || (symbol && strcmp(symbol->name, function) == 0));
}

bool eep_stub_dropped(const eep_target *target, const eep_kind *kind, const eep_setup *setup,
                      const eep_program *program, const char *function)
{
    for (const char *const *text = setup->dropped_stubs; text && *text; text++) {
        user_stub stub = read_user_stub(target, *text);
        if (names_stub(&stub, kind, program, function)) {
            return true;
        }
    }
    return false;
}

static bool check_dropped(const eep_target *target, const eep_program *program, const char *text,
                          eep_error *err)
{
    user_stub dropped = read_user_stub(target, text);
    for (const eep_kind *kind = target->kinds; kind->name; kind++) {
        for (const eep_stub *stub = kind->stubs; stub && stub->function; stub++) {
            if (names_stub(&dropped, kind, program, stub->function)) {
                return true;
            }
        }
    }
    return eep_program_require(program, dropped.function, err)
               ? eep_fail(err, EEP_BAD_INPUT, "--no-stub %s: the target does not stub that function", text)
               : eep_fail_within(err, "--no-stub %s", text);
}

static eep_hook_action return_value(eep_machine *m, void *text)
{
    int64_t value = 0;
    eep_parse_int(text, &value);
    eep_machine_set_reg(m, EEP_REG_V0, (uint64_t)(value <= UINT32_MAX && value > 0 ? (int32_t)value : value));
    return EEP_HOOK_RETURN;
}

static eep_hook_action return_first_argument(eep_machine *m, void *data)
{
    (void)data;
    eep_machine_set_reg(m, EEP_REG_V0, eep_machine_reg(m, EEP_REG_A0));
    return EEP_HOOK_RETURN;
}

static eep_hook_action return_block(eep_machine *m, void *data)
{
    (void)data;
    eep_machine_set_reg(m, EEP_REG_V0, eep_machine_alloc(m, 0x400));
    return EEP_HOOK_RETURN;
}

static eep_hook *hook_for(const char *value)
{
    static const struct {
        const char *word;
        eep_hook *hook;
    } words[] = {{"this", return_first_argument}, {"new", eep_stub_new}, {"block", return_block}};
    for (size_t i = 0; value && i < EEP_COUNT(words); i++) {
        if (strcasecmp(value, words[i].word) == 0) {
            return words[i].hook;
        }
    }
    int64_t number = 0;
    return !value ? eep_stub_return_zero : eep_parse_int(value, &number) ? return_value : NULL;
}

/* Every function that the stub covers: statics may share a name. The caller frees *addresses. */
static size_t find_functions(const eep_program *program, const char *name, uint32_t **addresses,
                             eep_error *err)
{
    size_t count = eep_program_find_all(program, name, NULL, 0);
    const eep_symbol **found = eep_alloc(count + 1, sizeof(void *));
    eep_program_find_all(program, name, found, count);
    uint32_t *at = *addresses = eep_alloc(count + 1, sizeof **addresses);
    for (size_t i = 0; i < count; i++) {
        at[i] = found[i]->address;
    }
    free(found);
    if (!count && !eep_program_address(program, name, at, err)) {
        return 0;
    }
    if ((!count && eep_program_find(program, name)) || *at >= EEP_RAM_SIZE || *at % 4) {
        return eep_fail(err, EEP_BAD_INPUT, "that is not a function");
    }
    return EEP_MAX(count, 1);
}

static bool add_user_stub(const eep_target *target, const eep_kind *kind, eep_machine *m, const char *text,
                          eep_error *err)
{
    user_stub stub = read_user_stub(target, text);
    uint32_t *addresses = NULL;
    size_t count = find_functions(eep_machine_program(m), stub.function, &addresses, err);
    eep_hook *hook = hook_for(stub.value);
    bool ok = count &&
              (hook || eep_fail(err, EEP_BAD_INPUT, "expected a whole number, this, new or block after ="));
    for (size_t i = 0; ok && i < count && (!stub.kind || stub.kind == kind); i++) {
        eep_machine_override(m, addresses[i], hook, (void *)stub.value);
    }
    free(addresses);
    return ok || eep_fail_within(err, "--stub %s", text);
}

static bool set_up(const eep_target *target, const eep_kind *kind, const eep_setup *setup,
                   const eep_opened *opened, eep_machine *m, eep_error *err)
{
    for (const char *const *name = kind->symbols; name && *name; name++) {
        if (!eep_program_find(opened->program, *name)) {
            return eep_fail(err, EEP_NOT_FOUND,
                            "the symbol %s is missing, and %s cases need it (see: eeparity doctor)", *name,
                            kind->name);
        }
    }
    if (setup->host_libc) {
        eep_host_libc_install(m);
    }
    for (const char *const *text = setup->dropped_stubs; text && *text; text++) {
        if (!check_dropped(target, opened->program, *text, err)) {
            return false;
        }
    }
    for (const eep_stub *stub = kind->stubs; stub && stub->function; stub++) {
        if (eep_stub_dropped(target, kind, setup, opened->program, stub->function)) {
            continue;
        }
        if (!eep_program_find(opened->program, stub->function)) {
            return eep_fail(err, EEP_NOT_FOUND,
                            "the symbol %s is missing, and %s cases stub it; name it with --symbols, or go "
                            "without by --no-stub %s",
                            stub->function, kind->name, stub->function);
        }
        eep_machine_stub(m, stub->function, stub->hook ? stub->hook : eep_stub_return_zero, opened->game);
    }
    if (kind->prepare) {
        kind->prepare(opened->game, m);
    }
    for (const char *const *text = setup->stubs; text && *text; text++) {
        if (!add_user_stub(target, kind, m, *text, err)) {
            return false;
        }
    }
    const eep_failure *failure = eep_machine_failure(m);
    return !failure || eep_fail(err, EEP_BAD_INPUT, "setting up %s cases: %s", kind->name, failure->message);
}

eep_machine *eep_kind_machine(const eep_target *target, const eep_kind *kind, const eep_setup *setup,
                              const eep_opened *opened, eep_error *err)
{
    eep_machine *m = eep_machine_create(opened->program, err);
    if (!m) {
        return NULL;
    }
    eep_machine_set_fpu(m, setup->fpu);
    eep_machine_set_lenient(m, target->lenient);
    if (!set_up(target, kind, setup, opened, m, err)) {
        eep_machine_destroy(m);
        return NULL;
    }
    eep_machine_checkpoint(m);
    return m;
}
