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

eep_handle eep_machine_add_hook(eep_machine *m, uint32_t address, eep_hook *hook, void *data)
{
    uint32_t offset;
    if (!eep_locate_code(address, &offset)) {
        eep_machine_fail(m, "cannot hook 0x%08" PRIx32 ": expected a multiple of 4 within RAM", address);
        return 0;
    }
    size_t at = first_hook(m, offset);
    m->hooks = eep_grow(m->hooks, &m->hook_capacity, m->hook_count + 1, sizeof *m->hooks);
    memmove(&m->hooks[at + 1], &m->hooks[at], (m->hook_count++ - at) * sizeof *m->hooks);
    m->hooks[at] = (eep_hook_entry){offset, ++m->last_handle, hook, data};
    mark_hooked(m, offset, true);
    return m->last_handle;
}

void eep_machine_hook(eep_machine *m, uint32_t address, eep_hook *hook, void *data)
{
    eep_machine_add_hook(m, address, hook, data);
}

void eep_machine_override(eep_machine *m, uint32_t address, eep_hook *hook, void *data)
{
    if (eep_machine_add_hook(m, address, hook, data)) {
        *marks_at(m, address) |= MARK_OVERRIDDEN;
    }
}

void eep_machine_substitute(eep_machine *m, uint32_t address, eep_substitute *substitute, void *data)
{
    uint8_t *mark = marks_at(m, address);
    if (*mark & MARK_TRANSLATED) {
        eep_drop_translations(m);
    }
    *mark = substitute ? *mark | MARK_SUBSTITUTED : *mark & ~MARK_SUBSTITUTED;
    if (substitute) {
        m->substitute = substitute;
        m->substitute_data = data;
    }
}

/* They are all at one offset. */
static void remove_hooks(eep_machine *m, size_t start, size_t end)
{
    uint32_t offset = m->hooks[start].offset;
    memmove(&m->hooks[start], &m->hooks[end], (m->hook_count - end) * sizeof *m->hooks);
    m->hook_count -= end - start;
    if (first_hook(m, offset) == first_hook(m, offset + 4)) {
        mark_hooked(m, offset, false);
        m->marks[offset / 4] &= ~MARK_OVERRIDDEN;
        m->settled[offset / 4] |= ONCE_HOOKED;
    }
}

bool eep_machine_was_hooked(const eep_machine *m, uint32_t address)
{
    uint32_t offset;
    return eep_locate_code(address, &offset) &&
           ((m->marks[offset / 4] & MARK_HOOKED) || (m->settled[offset / 4] & ONCE_HOOKED));
}

bool eep_machine_unhook(eep_machine *m, uint32_t address)
{
    uint32_t offset;
    if (!eep_locate_code(address, &offset) || !(m->marks[offset / 4] & MARK_HOOKED)) {
        return false;
    }
    remove_hooks(m, first_hook(m, offset), first_hook(m, offset + 4));
    return true;
}

bool eep_machine_return(eep_machine *m)
{
    uint32_t return_address = (uint32_t)m->r.low[EEP_REG_RA];
    if (return_address == m->pc) {
        /* No instruction would ever run again, so no budget would end this. */
        return eep_machine_fail(m, "a stub returns to itself");
    }
    eep_pop_frames(m, return_address);
    eep_jump(m, return_address);
    return true;
}

/* A hook may add and remove hooks, so each turn looks afresh for the newest that has not run. */
bool eep_call_hooks(eep_machine *m, uint32_t offset)
{
    if (m->now.phase == PHASE_START) {
        m->now.phase = PHASE_HOOKS;
        m->now.last = UINT64_MAX;
    }
    while (m->now.phase == PHASE_HOOKS && !m->failed && !m->activity.finished) {
        size_t at = first_hook(m, offset);
        while (at < m->hook_count && m->hooks[at].offset == offset && m->hooks[at].handle >= m->now.last) {
            at++;
        }
        if (at == m->hook_count || m->hooks[at].offset != offset) {
            break;
        }
        eep_hook_entry hook = m->hooks[at];
        m->now.last = hook.handle;
        if (!hook.call && !(m->marks[offset / 4] & MARK_OVERRIDDEN)) {
            m->hit = (eep_hit){.handle = hook.handle, .address = m->pc};
            return false;
        }
        eep_hook_action action = hook.call ? hook.call(m, hook.data) : EEP_HOOK_CONTINUE;
        m->activity.finished |= action == EEP_HOOK_FINISH;
        if (action == EEP_HOOK_RETURN && !m->failed) {
            eep_machine_return(m);
        }
    }
    return true;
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
    size_t count = symbol ? eep_program_find_all(m->program, function, NULL, 0) : 0;
    const eep_symbol **all = eep_alloc(count + 1, sizeof(void *));
    all[0] = symbol;
    if (count > 1) {
        eep_program_find_all(m->program, function, all, count);
    }
    for (const eep_symbol **each = all; symbol && each < all + EEP_MAX(count, 1); each++) {
        eep_machine_hook(m, (*each)->address, hook, data);
    }
    free(all);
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

static void mark_watched_pages(eep_machine *m, const eep_watch_entry *watch, bool watched)
{
    for (uint32_t page = watch->offset / PAGE_BYTES; page * PAGE_BYTES < watch->offset + watch->size;
         page++) {
        bool still = watched || eep_is_watched(m, page * PAGE_BYTES, PAGE_BYTES, EEP_ACCESS_WRITE);
        m->pages[page] = (m->pages[page] & ~PAGE_WATCHED) | (still ? PAGE_WATCHED : 0);
    }
}

/* Fast loads look at no page's state, so while reads are watched the code is translated without them. */
static void count_watch(eep_machine *m, const eep_watch_entry *watch, bool added)
{
    if (watch->access & EEP_ACCESS_WRITE) {
        mark_watched_pages(m, watch, added);
    }
    if ((watch->access & EEP_ACCESS_READ) && (added ? m->read_watch_count++ : --m->read_watch_count) == 0) {
        eep_drop_translations(m);
    }
}

eep_handle eep_machine_add_watch(eep_machine *m, uint32_t address, uint32_t size, unsigned access,
                                 eep_watch *watch, void *data)
{
    uint32_t offset;
    if (!eep_locate(address, size, &offset)) {
        eep_machine_fail(m, "cannot watch %" PRIu32 " bytes at 0x%08" PRIx32 ", beyond RAM", size, address);
        return 0;
    }
    m->watches = eep_grow(m->watches, &m->watch_capacity, m->watch_count + 1, sizeof *m->watches);
    eep_watch_entry *entry = &m->watches[m->watch_count++];
    *entry = (eep_watch_entry){offset, size, size ? access : 0, ++m->last_handle, watch, data};
    count_watch(m, entry, true);
    return entry->handle;
}

void eep_machine_watch(eep_machine *m, uint32_t address, uint32_t size, eep_watch *watch, void *data)
{
    eep_machine_add_watch(m, address, size, EEP_ACCESS_WRITE, watch, data);
}

bool eep_machine_remove(eep_machine *m, eep_handle handle)
{
    for (size_t i = 0; i < m->hook_count; i++) {
        if (m->hooks[i].handle == handle) {
            remove_hooks(m, i, i + 1);
            return true;
        }
    }
    for (size_t i = 0; i < m->watch_count; i++) {
        eep_watch_entry watch = m->watches[i];
        if (watch.handle == handle) {
            memmove(&m->watches[i], &m->watches[i + 1], (--m->watch_count - i) * sizeof watch);
            count_watch(m, &watch, false);
            return true;
        }
    }
    return false;
}

/* The oldest watch after `last` that the access touches, or NULL. */
static const eep_watch_entry *next_watch(const eep_machine *m, uint32_t offset, uint32_t size,
                                         eep_access access, eep_handle last)
{
    for (size_t i = 0; i < m->watch_count; i++) {
        const eep_watch_entry *watch = &m->watches[i];
        if (offset < watch->offset + watch->size && watch->offset < offset + size &&
            (watch->access & access) && watch->handle > last) {
            return watch;
        }
    }
    return NULL;
}

bool eep_is_watched(const eep_machine *m, uint32_t offset, uint32_t size, eep_access access)
{
    return next_watch(m, offset, size, access, 0) != NULL;
}

bool eep_call_watches(eep_machine *m)
{
    eep_instruction_state *now = &m->now;
    while (now->touch < now->touch_count && !m->failed) {
        eep_hit hit = now->touches[now->touch];
        uint32_t offset;
        eep_locate(hit.address, hit.size, &offset);
        const eep_watch_entry *watch = next_watch(m, offset, hit.size, hit.access, now->last);
        if (!watch || watch->handle > now->newest) {
            now->touch++;
            now->last = 0;
            continue;
        }
        now->last = hit.handle = watch->handle;
        if (!watch->call) {
            m->hit = hit;
            return false;
        }
        watch->call(m, hit.address, hit.size, watch->data);
    }
    return true;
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

void eep_machine_on_unemulated(eep_machine *m, eep_unemulated_handler *handler, void *data)
{
    m->unemulated = handler;
    m->unemulated_data = data;
}
