/* The guest's memory: its map, the checkpoint, and the host's access to it. */
#include "emu/core.h"

#include "base/memory.h"

#include <inttypes.h>

static const struct {
    uint32_t address, size, offset;
} regions[] = {
    {0x00000000, EEP_RAM_SIZE, 0},
    {0x20000000, EEP_RAM_SIZE, 0}, /* uncached */
    {0x30000000, EEP_RAM_SIZE, 0}, /* uncached and accelerated */
    {EEP_SCRATCHPAD, EEP_SCRATCHPAD_SIZE, SCRATCHPAD_OFFSET},
    {EEP_VU0_DATA, EEP_VU0_DATA_SIZE, VU0_DATA_OFFSET},
};

/* Returns how many bytes of memory there are from `address` on. */
static uint32_t extent(uint32_t address, uint32_t *offset)
{
    for (size_t i = 0; i < EEP_COUNT(regions); i++) {
        uint32_t within = address - regions[i].address;
        if (within < regions[i].size) {
            *offset = regions[i].offset + within;
            return regions[i].size - within;
        }
    }
    *offset = 0;
    return 0;
}

bool eep_locate(uint32_t address, size_t size, uint32_t *offset)
{
    uint32_t available = extent(address, offset);
    return available > 0 && size <= available;
}

bool eep_locate_code(uint32_t address, uint32_t *offset)
{
    return eep_locate(address, 4, offset) && address % 4 == 0 && *offset < EEP_RAM_SIZE;
}

bool eep_is_vacant(const eep_machine *m, uint32_t offset)
{
    static const uint8_t zeros[256];
    /* A game writes through the null pointers that stubs return, so address 0 need not hold zeros. */
    bool empty = (offset == 0 && m->program) ||
                 (word_at(m, offset) == 0 && memcmp(&m->memory[offset], zeros, sizeof zeros) == 0);
    return empty && !(m->marks[offset / 4] & MARK_HOOKED) && !eep_is_loaded(m, offset);
}

static void make_dirty(eep_machine *m, size_t page)
{
    if (m->origins[page] == ORIGIN_IN_PLACE) {
        memcpy(&m->copies[page * PAGE_BYTES], &m->memory[page * PAGE_BYTES], PAGE_BYTES);
        m->origins[page] = ORIGIN_COPIED;
    }
    m->pages[page] |= PAGE_DIRTY;
    m->dirty_pages[m->dirty_count++] = (uint16_t)page;
}

/* A first store is slow, and for native code very. So where stores go up through memory, they are met. */
static void make_dirty_ahead(eep_machine *m, size_t page)
{
    const size_t ahead = 8;
    bool is_stream = m->native_count && page >= ahead && page + ahead < PAGE_COUNT;
    for (size_t i = 1; is_stream && i <= ahead; i++) {
        is_stream = m->pages[page - i] & PAGE_DIRTY;
    }
    for (size_t i = 0; i < (is_stream ? ahead : 1); i++) {
        if (!(m->pages[page + i] & PAGE_DIRTY)) {
            make_dirty(m, page + i);
        }
    }
}

bool eep_holds_translated_code(const eep_machine *m, size_t offset, size_t size)
{
    for (size_t i = offset / 4; i * 4 < offset + size; i++) {
        if (m->marks[i] & MARK_TRANSLATED) {
            return true;
        }
    }
    return false;
}

uint8_t *eep_prepare_write(eep_machine *m, uint32_t offset, size_t size)
{
    size_t end = offset + size;
    for (size_t start = offset; start < end; start = (start | (PAGE_BYTES - 1)) + 1) {
        size_t page = start / PAGE_BYTES;
        if (!(m->pages[page] & PAGE_DIRTY)) {
            make_dirty_ahead(m, page);
        }
        if ((m->pages[page] & PAGE_CODE) &&
            eep_holds_translated_code(m, start, EEP_MIN(end, (page + 1) * PAGE_BYTES) - start)) {
            eep_drop_translations(m);
        }
    }
    return &m->memory[offset];
}

void eep_checkpoint_memory(eep_machine *m)
{
    for (uint32_t i = 0; i < m->dirty_count; i++) {
        m->pages[m->dirty_pages[i]] &= ~PAGE_DIRTY;
        m->origins[m->dirty_pages[i]] = ORIGIN_IN_PLACE;
    }
    m->dirty_count = 0;
}

static bool restoring_changes_code(const eep_machine *m, size_t page)
{
    for (uint32_t at = page * PAGE_BYTES; at < (page + 1) * PAGE_BYTES; at += 4) {
        if ((m->marks[at / 4] & MARK_TRANSLATED) && memcmp(&m->memory[at], &m->copies[at], 4) != 0) {
            return true;
        }
    }
    return false;
}

void eep_restore_memory(eep_machine *m)
{
    /* Pages are mostly written in order, and one long copy is faster than many short ones. */
    for (uint32_t i = 0, first = 0; i < m->dirty_count; i++) {
        size_t page = m->dirty_pages[i];
        if ((m->pages[page] & PAGE_CODE) && restoring_changes_code(m, page)) {
            eep_drop_translations(m);
        }
        m->pages[page] &= ~PAGE_DIRTY;
        if (i + 1 < m->dirty_count && m->dirty_pages[i + 1] == page + 1 &&
            m->origins[page + 1] == m->origins[page]) {
            continue;
        }
        size_t start = (size_t)m->dirty_pages[first] * PAGE_BYTES;
        size_t size = (size_t)(i + 1 - first) * PAGE_BYTES;
        if (m->origins[page] == ORIGIN_ZERO) {
            memset(&m->memory[start], 0, size);
        } else {
            memcpy(&m->memory[start], &m->copies[start], size);
        }
        first = i + 1;
    }
    m->dirty_count = 0;
}

static bool locate_for_host(eep_machine *m, const char *verb, uint32_t address, size_t size, uint32_t *offset)
{
    return eep_locate(address, size, offset) ||
           eep_machine_fail(m, "the host %s %zu bytes at 0x%08" PRIx32 ", beyond RAM", verb, size, address);
}

const uint8_t *eep_machine_view(eep_machine *m, uint32_t address, size_t size)
{
    uint32_t offset;
    return locate_for_host(m, "read", address, size, &offset) ? &m->memory[offset] : NULL;
}

const char *eep_machine_text(eep_machine *m, uint32_t address)
{
    uint32_t offset;
    uint32_t available = extent(address, &offset);
    if (!memchr(&m->memory[offset], 0, available)) {
        eep_machine_fail(m, "the host read a string at 0x%08" PRIx32 ", which %s beyond RAM", address,
                         available ? "runs on" : "is");
        return "";
    }
    return (const char *)&m->memory[offset];
}

bool eep_machine_write(eep_machine *m, uint32_t address, const void *bytes, size_t size)
{
    uint32_t offset;
    if (!locate_for_host(m, "wrote", address, size, &offset)) {
        return false;
    }
    if (size > 0) {
        memmove(eep_prepare_write(m, offset, size), bytes, size);
    }
    return true;
}

static bool is_untouched_zero(const eep_machine *m, size_t page)
{
    return m->origins[page] == ORIGIN_ZERO && !(m->pages[page] & PAGE_DIRTY);
}

bool eep_machine_fill(eep_machine *m, uint32_t address, uint8_t value, size_t size)
{
    uint32_t offset;
    if (!locate_for_host(m, "wrote", address, size, &offset)) {
        return false;
    }
    while (size > 0) {
        size_t part = EEP_MIN(size, PAGE_BYTES - offset % PAGE_BYTES);
        if (value != 0 || !is_untouched_zero(m, offset / PAGE_BYTES)) {
            memset(eep_prepare_write(m, offset, part), value, part);
        }
        offset += part;
        size -= part;
    }
    return true;
}

static inline uint64_t load(eep_machine *m, uint32_t address, size_t size)
{
    uint64_t value = 0;
    const uint8_t *bytes =
        address <= EEP_RAM_SIZE - size ? &m->memory[address] : eep_machine_view(m, address, size);
    if (bytes) {
        memcpy(&value, bytes, size);
    }
    return value;
}

uint8_t eep_machine_load8(eep_machine *m, uint32_t address)
{
    return (uint8_t)load(m, address, 1);
}
uint16_t eep_machine_load16(eep_machine *m, uint32_t address)
{
    return (uint16_t)load(m, address, 2);
}
uint32_t eep_machine_load32(eep_machine *m, uint32_t address)
{
    return (uint32_t)load(m, address, 4);
}
uint64_t eep_machine_load64(eep_machine *m, uint32_t address)
{
    return load(m, address, 8);
}

void eep_machine_store8(eep_machine *m, uint32_t address, uint8_t value)
{
    eep_machine_write(m, address, &value, sizeof value);
}

void eep_machine_store16(eep_machine *m, uint32_t address, uint16_t value)
{
    eep_machine_write(m, address, &value, sizeof value);
}

void eep_machine_store32(eep_machine *m, uint32_t address, uint32_t value)
{
    eep_machine_write(m, address, &value, sizeof value);
}

void eep_machine_store64(eep_machine *m, uint32_t address, uint64_t value)
{
    eep_machine_write(m, address, &value, sizeof value);
}
