/* Hooks, watches, the tracer and coverage: the ways in which the host looks on. */
#include "emu/core.h"

#include "base/memory.h"

#include <inttypes.h>

/* The position of the first hook at or after `offset`. */
static size_t first_hook(const eep_machine *m, uint32_t offset)
{
    size_t low = 0;
    size_t high = m->hook_count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (m->hooks[middle].offset < offset) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

static void mark_hooked(eep_machine *m, uint32_t offset, bool hooked)
{
    uint8_t *mark = &m->marks[offset / 4];
    if (hooked != ((*mark & MARK_HOOKED) != 0)) {
        if (*mark & MARK_TRANSLATED) {
            eep_drop_translations(m);
        }
        *mark ^= MARK_HOOKED;
    }
}

void eep_machine_hook(eep_machine *m, uint32_t address, eep_hook *hook, void *data)
{
    uint32_t offset;
    if (!eep_locate_code(address, &offset)) {
        eep_machine_fail(m, "cannot hook 0x%08" PRIx32 ": expected a multiple of 4 within RAM", address);
        return;
    }
    size_t at = first_hook(m, offset);
    m->hooks = eep_grow(m->hooks, &m->hook_capacity, m->hook_count + 1, sizeof *m->hooks);
    memmove(&m->hooks[at + 1], &m->hooks[at], (m->hook_count++ - at) * sizeof *m->hooks);
    m->hooks[at] = (eep_hook_entry){offset, m->hook_serial++, hook, data};
    mark_hooked(m, offset, true);
}

bool eep_machine_is_hooked(const eep_machine *m, uint32_t address)
{
    uint32_t offset;
    return eep_locate_code(address, &offset) && (m->marks[offset / 4] & MARK_HOOKED);
}

bool eep_machine_unhook(eep_machine *m, uint32_t address)
{
    uint32_t offset;
    if (!eep_locate_code(address, &offset) || !(m->marks[offset / 4] & MARK_HOOKED)) {
        return false;
    }
    size_t start = first_hook(m, offset);
    size_t end = first_hook(m, offset + 4);
    memmove(&m->hooks[start], &m->hooks[end], (m->hook_count - end) * sizeof *m->hooks);
    m->hook_count -= end - start;
    mark_hooked(m, offset, false);
    return true;
}

/* A hook may add and remove hooks, so each turn looks afresh for the newest that has not run. */
eep_hook_action eep_run_hooks(eep_machine *m, uint32_t offset)
{
    uint64_t older_than = m->hook_serial;
    eep_hook_action action = EEP_HOOK_CONTINUE;
    while (action == EEP_HOOK_CONTINUE && !m->failed) {
        size_t at = first_hook(m, offset);
        while (at < m->hook_count && m->hooks[at].offset == offset && m->hooks[at].serial >= older_than) {
            at++;
        }
        if (at == m->hook_count || m->hooks[at].offset != offset) {
            break;
        }
        older_than = m->hooks[at].serial;
        action = m->hooks[at].call(m, m->hooks[at].data);
    }
    return action;
}

static const eep_symbol *require_symbol(eep_machine *m, const char *name)
{
    const eep_symbol *symbol = m->program ? eep_program_find(m->program, name) : NULL;
    if (!symbol) {
        eep_machine_fail(m, "the program has no symbol %s", name);
    }
    return symbol;
}

uint32_t eep_machine_symbol(eep_machine *m, const char *name)
{
    const eep_symbol *symbol = require_symbol(m, name);
    return symbol ? symbol->address : 0;
}

void eep_machine_stub(eep_machine *m, const char *function, eep_hook *hook, void *data)
{
    const eep_symbol *symbol = require_symbol(m, function);
    if (symbol) {
        eep_machine_hook(m, symbol->address, hook, data);
    }
}

eep_hook_action eep_stub_return_zero(eep_machine *m, void *data)
{
    (void)data;
    set_gpr(m, EEP_REG_V0, 0);
    return EEP_HOOK_RETURN;
}

eep_hook_action eep_stub_new(eep_machine *m, void *data)
{
    (void)data;
    set_gpr(m, EEP_REG_V0, eep_machine_alloc(m, (uint32_t)m->r.low[EEP_REG_A0]));
    return EEP_HOOK_RETURN;
}

void eep_machine_watch(eep_machine *m, uint32_t address, uint32_t size, eep_watch *watch, void *data)
{
    uint32_t offset;
    if (!eep_locate(address, size, &offset)) {
        eep_machine_fail(m, "cannot watch %" PRIu32 " bytes at 0x%08" PRIx32 ", beyond RAM", size, address);
        return;
    }
    if (size == 0) {
        return;
    }
    m->watches = eep_grow(m->watches, &m->watch_capacity, m->watch_count + 1, sizeof *m->watches);
    m->watches[m->watch_count++] = (eep_watch_entry){offset, size, watch, data};
    for (uint32_t page = offset / PAGE_BYTES; page * PAGE_BYTES < offset + size; page++) {
        m->pages[page] |= PAGE_WATCHED;
    }
}

static bool touches(const eep_watch_entry *watch, uint32_t offset, uint32_t size)
{
    return offset < watch->offset + watch->size && watch->offset < offset + size;
}

bool eep_is_watched(const eep_machine *m, uint32_t offset, uint32_t size)
{
    for (size_t i = 0; i < m->watch_count; i++) {
        if (touches(&m->watches[i], offset, size)) {
            return true;
        }
    }
    return false;
}

void eep_run_watches(eep_machine *m, uint32_t address, uint32_t offset, uint32_t size)
{
    size_t count = m->watch_count; /* a watch that one of these adds did not see the store */
    for (size_t i = 0; i < count && !m->failed; i++) {
        if (touches(&m->watches[i], offset, size)) {
            m->watches[i].call(m, address, size, m->watches[i].data);
        }
    }
}

void eep_machine_trace(eep_machine *m, eep_tracer *tracer, void *data)
{
    m->tracer = tracer;
    m->tracer_data = data;
}

void eep_machine_cover(eep_machine *m)
{
    if (!m->covering) {
        m->covering = true;
        eep_drop_translations(m);
    }
}

unsigned eep_machine_coverage(const eep_machine *m, uint32_t address)
{
    uint32_t offset;
    return eep_locate_code(address, &offset) ? m->marks[offset / 4] & MARK_COVERAGE : 0;
}

void eep_machine_on_syscall(eep_machine *m, eep_syscall_handler *handler, void *data)
{
    m->syscall = handler;
    m->syscall_data = data;
}

void eep_machine_on_outside(eep_machine *m, eep_outside_handler *handler, void *data)
{
    m->outside = handler;
    m->outside_data = data;
}
