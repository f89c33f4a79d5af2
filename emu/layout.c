/* The host's heap and the stack: where they lie, and how they keep clear of the program's data. */
#include "emu/core.h"

#include "base/memory.h"
#include "emu/loader/free_memory.h"

#include <inttypes.h>

enum {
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

/* The free RAM above the program if there is enough, else the largest stretch. The game's own malloc will
 * take a saved state's free RAM from the bottom, so of that only the upper half is used. */
static eep_region choose_gap(const eep_program *program, bool *usual)
{
    eep_ram_map map = {0};
    if (program) {
        eep_mark_program(&map, program);
    }
    eep_gap largest = eep_largest_gap(&map);
    uint32_t top = EEP_RAM_SIZE;
    while (top > EEP_KERNEL_END && !map.used[top / EEP_GRAIN - 1]) {
        top -= EEP_GRAIN;
    }
    bool is_saved = eep_program_saved_state(program) != NULL;
    *usual = top <= USUAL_HEAP - MEGABYTE && !is_saved;
    return EEP_RAM_SIZE - top >= ENOUGH && !is_saved
               ? (eep_region){.start = top, .end = EEP_RAM_SIZE}
               : (eep_region){.start =
                                  largest.start + (is_saved && largest.size >= ENOUGH ? largest.size / 2 : 0),
                              .end = largest.start + largest.size};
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
    m->layout.stack = (eep_region){.start = stack, .end = gap.end - EEP_MIN(quarter / 4, EEP_GRAIN)};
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
