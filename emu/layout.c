/* The host's heap and the stack: where they lie, and how they keep clear of the program's data. */
#include "emu/core.h"

#include "base/memory.h"
#include "emu/loader/program_state.h"

#include <inttypes.h>

enum {
    GRAIN = 0x1000,
    GRAINS = EEP_RAM_SIZE / GRAIN,
    KERNEL_END = 0x80000,
    MEGABYTE = 0x100000,
    ENOUGH = 4 * MEGABYTE,
    USUAL_HEAP = 0x01000000,
    SMALLEST_GUARD = 2 * PAGE_BYTES, /* so that it holds a whole page */
    LARGEST_GUARD = 0x40000,
};

static uint32_t size_of(eep_region region)
{
    return region.end - region.start;
}

static uint64_t round_up(uint64_t size)
{
    return (size + 15) / 16 * 16;
}

static void mark_used(bool used[GRAINS], uint32_t address, uint32_t size)
{
    uint32_t offset;
    if (size && eep_locate(address, 1, &offset) && offset < EEP_RAM_SIZE) {
        uint32_t last = offset + EEP_MIN(size, EEP_RAM_SIZE - offset) - 1;
        memset(&used[offset / GRAIN], true, last / GRAIN - offset / GRAIN + 1);
    }
}

/* A symbol file may know of data that no segment covers. A bare name, such as _heap_end, marks none. */
static void mark_program(bool used[GRAINS], const eep_program *program)
{
    size_t count = 0;
    const eep_segment *segments = eep_program_segments(program, &count);
    for (size_t i = 0; i < count; i++) {
        mark_used(used, segments[i].address, EEP_MAX(segments[i].size, segments[i].memory_size));
    }
    for (size_t i = 0; i < program->slot_count; i++) {
        mark_used(used, program->slots[i].address, program->slots[i].size);
    }
    const eep_symbol *symbols = eep_program_symbols(program, &count);
    for (size_t i = 0; i < count; i++) {
        mark_used(used, symbols[i].address, EEP_MAX(symbols[i].size, symbols[i].type != EEP_SYMBOL_OTHER));
    }
}

/* The free RAM above the program if there is enough, else the largest stretch. */
static eep_region choose_gap(const eep_program *program, bool *usual)
{
    bool used[GRAINS] = {0};
    mark_used(used, 0, KERNEL_END);
    if (program) {
        mark_program(used, program);
    }
    eep_region best = {0};
    eep_region gap = {0};
    for (uint32_t grain = 0; grain < GRAINS; grain++) {
        gap.end = (grain + 1) * GRAIN;
        gap.start = used[grain] ? gap.end : gap.start;
        best = size_of(gap) > size_of(best) ? gap : best;
    }
    *usual = gap.start <= USUAL_HEAP - MEGABYTE;
    return size_of(gap) >= ENOUGH ? gap : best;
}

static void set_heap(eep_machine *m, eep_region heap)
{
    m->layout.heap = heap;
    m->layout.next = heap.start;
    m->layout.temporary = heap.end;
}

/* The start of the gap is left to the guest's own malloc, which begins where the program ends. */
void eep_lay_out(eep_machine *m)
{
    bool usual;
    eep_region gap = choose_gap(m->program, &usual);
    uint32_t quarter = size_of(gap) / 4;
    uint32_t stack = gap.end - EEP_MIN(quarter, MEGABYTE);
    m->layout.stack = (eep_region){.start = stack, .end = gap.end - EEP_MIN(quarter / 4, GRAIN)};
    set_heap(m, (eep_region){.start = usual ? USUAL_HEAP : gap.start + quarter, .end = stack});
}

uint32_t eep_guest_heap_end(const eep_machine *m)
{
    size_t count = 0;
    const eep_segment *segments = m->program ? eep_program_segments(m->program, &count) : NULL;
    const eep_symbol *end_symbol = m->program ? eep_program_find(m->program, "_end") : NULL;
    uint32_t start = end_symbol  ? end_symbol->address
                     : count > 0 ? segments[0].address + segments[0].memory_size
                                 : 0;
    uint32_t end = EEP_RAM_SIZE;
    for (size_t i = 0; i < count; i++) {
        end = segments[i].address > start && segments[i].size ? EEP_MIN(end, segments[i].address) : end;
    }
    end = m->layout.heap.start >= start ? EEP_MIN(end, m->layout.heap.start) : end;
    return m->layout.stack.start >= start ? EEP_MIN(end, m->layout.stack.start) : end;
}

/* The stack may grow through free heap right below it. Its last part is a guard: no store succeeds from
 * there, so those pages stay clean and every store to them comes here. A frame larger than the guard can
 * step over it. */
bool eep_stack_is_spent(const eep_machine *m)
{
    const eep_layout *layout = &m->layout;
    bool may_grow = layout->heap.end == layout->stack.start && layout->temporary == layout->heap.end;
    uint32_t floor = may_grow && !layout->stack.placed ? layout->next : layout->stack.start;
    uint32_t guard = EEP_MIN(EEP_MAX((layout->stack.end - floor) / 8, SMALLEST_GUARD), LARGEST_GUARD);
    return m->activity.level && (uint32_t)m->r.low[EEP_REG_SP] - floor < guard;
}

static uint32_t heap_is_full(eep_machine *m, uint64_t size, uint32_t end)
{
    eep_machine_fail(m, "the heap is full: %" PRIu64 " bytes were asked for, and %" PRIu32 " are left", size,
                     end - m->layout.next);
    return 0;
}

uint32_t eep_machine_alloc(eep_machine *m, uint32_t size)
{
    eep_layout *layout = &m->layout;
    uint64_t rounded = round_up(EEP_MAX(size, 1));
    uint32_t address = layout->next;
    if (address + rounded > layout->temporary && !m->activity.active) {
        layout->temporary = layout->heap.end;
    }
    if (address + rounded > layout->temporary) {
        return heap_is_full(m, size, layout->temporary);
    }
    layout->next += (uint32_t)rounded;
    eep_machine_fill(m, address, 0, rounded);
    return address;
}

uint32_t eep_machine_temporary(eep_machine *m, const void *bytes, size_t size)
{
    eep_layout *layout = &m->layout;
    uint64_t rounded = round_up(EEP_MIN(EEP_MAX(size, 1), EEP_RAM_SIZE));
    uint32_t taken = layout->heap.end - layout->temporary;
    if (!m->activity.active && taken + rounded > (layout->heap.end - layout->next) / 2) {
        layout->temporary = layout->heap.end;
    }
    if (rounded > layout->temporary - layout->next) {
        return heap_is_full(m, size, layout->temporary);
    }
    layout->temporary -= (uint32_t)rounded;
    eep_machine_write(m, layout->temporary, bytes, size);
    return layout->temporary;
}

static bool overlap(eep_region a, eep_region b)
{
    return a.start < b.end && b.start < a.end;
}

/* The larger of the parts of `region` below and above `taken`. */
static eep_region without(eep_region region, eep_region taken)
{
    eep_region below = region;
    eep_region above = region;
    below.end = EEP_MAX(region.start, taken.start & ~15U);
    above.start = (uint32_t)EEP_MIN(region.end, round_up(taken.end));
    return !overlap(region, taken) ? region : size_of(below) > size_of(above) ? below : above;
}

static void keep_heap_off(eep_machine *m, eep_region taken)
{
    eep_layout *layout = &m->layout;
    eep_region free = without((eep_region){layout->next, layout->temporary, false}, taken);
    layout->next = free.start;
    if (free.end < layout->temporary) {
        layout->heap.end = layout->temporary = free.end;
    }
}

void eep_machine_reserve(eep_machine *m, uint32_t address, uint32_t size)
{
    uint32_t offset;
    if (size && !m->activity.active && eep_locate(address, size, &offset)) {
        uint32_t start = offset < EEP_RAM_SIZE ? offset : address;
        eep_region taken = {.start = start, .end = start + size};
        keep_heap_off(m, taken);
        m->layout.stack = without(m->layout.stack, taken);
    }
}

static bool check_place(eep_machine *m, const char *what, uint32_t address, uint32_t size, eep_region other,
                        eep_region *region)
{
    uint32_t offset;
    bool exists = eep_locate(address, size, &offset);
    uint32_t start = offset < EEP_RAM_SIZE ? offset : address;
    *region = (eep_region){start, start + size, true};
    const char *problem = !exists ? "that is beyond RAM"
                          : address % 16 || size % 16 || size == 0
                              ? "both must be multiples of 16, and not empty"
                          : m->activity.active                      ? "a call is in progress"
                          : other.placed && overlap(*region, other) ? "the heap and the stack would overlap"
                                                                    : NULL;
    size_t count = 0;
    const eep_segment *segments = m->program ? eep_program_segments(m->program, &count) : NULL;
    for (size_t i = 0; i < count && !problem; i++) {
        eep_region loaded = {.start = segments[i].address, .end = segments[i].address + segments[i].size};
        problem = segments[i].size && overlap(*region, loaded) ? "the program is loaded there" : NULL;
    }
    return !problem || eep_machine_fail(m, "cannot put the %s in %" PRIu32 " bytes at 0x%08" PRIx32 ": %s",
                                        what, size, address, problem);
}

bool eep_machine_place_heap(eep_machine *m, uint32_t address, uint32_t size)
{
    eep_region heap;
    if (!check_place(m, "heap", address, size, m->layout.stack, &heap)) {
        return false;
    }
    set_heap(m, heap);
    m->layout.stack = without(m->layout.stack, heap);
    return true;
}

bool eep_machine_place_stack(eep_machine *m, uint32_t address, uint32_t size)
{
    eep_region stack;
    if (!check_place(m, "stack", address, size, m->layout.heap, &stack)) {
        return false;
    }
    if (size < 2 * SMALLEST_GUARD) {
        return eep_machine_fail(m, "a stack needs at least %d bytes", 2 * SMALLEST_GUARD);
    }
    m->layout.stack = stack;
    keep_heap_off(m, stack);
    return true;
}
