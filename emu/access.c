/* The guest's loads and stores in full: alignment, mirrors, devices and watches. */
#include "emu/core.h"

#include <inttypes.h>

/* Physical addresses, from the memory map in the EE User's Manual. The first that matches counts. */
static const struct {
    uint32_t start, end;
    const char *what;
} devices[] = {
    {0x10000000, 0x10002000, "a timer"},
    {0x10002000, 0x10003000, "the IPU"},
    {0x10003000, 0x10003800, "the GS"},
    {0x10003800, 0x1000F000, "DMA"},
    {0x1000F200, 0x1000F300, "the IOP"},
    {0x1000F500, 0x1000F600, "DMA"},
    {0x1000F000, 0x10010000, "a device register"},
    {0x11000000, 0x11010000, "the memory of a VU micro program"},
    {0x12000000, 0x12002000, "the GS"},
    {0x1C000000, 0x1FC00000, "the IOP"},
    {0x1FC00000, 0x20000000, "the BIOS ROM"},
};

/* NULL for an address at which a console has nothing. */
static const char *device_at(uint32_t address)
{
    bool kernel = address >= 0x80000000 && address < 0xC0000000;
    uint32_t physical = kernel ? address & 0x1FFFFFFF : address;
    for (size_t i = 0; i < EEP_COUNT(devices); i++) {
        if (physical >= devices[i].start && physical < devices[i].end) {
            return devices[i].what;
        }
    }
    return kernel && physical < EEP_RAM_SIZE ? "kernel memory" : NULL;
}

static const char *access_verb(eep_unemulated_kind kind)
{
    return kind == EEP_UNEMULATED_LOAD ? "load from" : "store to";
}

bool eep_meet_unemulated(eep_machine *m, eep_unemulated *access)
{
    access->pc = m->pc;
    if (m->unemulated(m, access, m->unemulated_data)) {
        return !m->failed;
    }
    if (access->kind == EEP_UNEMULATED_LOAD || access->kind == EEP_UNEMULATED_STORE) {
        return eep_machine_fail(m, "%s 0x%08" PRIx32 ": %s is out of scope", access_verb(access->kind),
                                access->address, access->what);
    }
    return eep_machine_fail(m, "%s is out of scope", access->what);
}

static bool access_device(eep_machine *m, eep_unemulated_kind kind, uint32_t address, uint32_t size,
                          eep_quad *value)
{
    eep_unemulated access = {.kind = kind, .what = device_at(address), .address = address, .size = size};
    if (!access.what) {
        return eep_machine_fail(m, "%s 0x%08" PRIx32 ", beyond RAM", access_verb(kind), address);
    }
    memcpy(&access.value, value, size);
    if (!eep_meet_unemulated(m, &access)) {
        return false;
    }
    memcpy(value, &access.value, size);
    return true;
}

static bool check_alignment(eep_machine *m, eep_unemulated_kind kind, uint32_t address, uint32_t size)
{
    if ((address & (size - 1)) == 0) {
        return true;
    }
    if (!m->lenient) {
        return eep_machine_fail(m, "misaligned %" PRIu32 "-byte %s 0x%08" PRIx32, size, access_verb(kind),
                                address);
    }
    m->warnings++;
    return true;
}

/* A store is at most 16 bytes long, so it touches at most two pages. */
static unsigned state_of_pages(const eep_machine *m, uint32_t offset, uint32_t size)
{
    return m->pages[offset / PAGE_BYTES] | m->pages[(offset + size - 1) / PAGE_BYTES];
}

static bool is_watched(const eep_machine *m, uint32_t offset, uint32_t size, eep_access access)
{
    bool may_be =
        access == EEP_ACCESS_READ ? m->read_watch_count > 0 : state_of_pages(m, offset, size) & PAGE_WATCHED;
    return may_be && eep_is_watched(m, offset, size, access);
}

/* The watches run once the instruction is done, when they can safely pause or call the guest. */
static void note_access(eep_machine *m, uint32_t address, uint32_t offset, uint32_t size, eep_access access)
{
    if (is_watched(m, offset, size, access)) {
        m->now.touches[m->now.touch_count++] = (eep_hit){.address = address, .size = size, .access = access};
    }
}

bool eep_guest_load_part(eep_machine *m, uint32_t address, uint32_t size, eep_quad *value)
{
    uint32_t offset;
    *value = (eep_quad){0};
    if (!eep_locate(address, size, &offset)) {
        return access_device(m, EEP_UNEMULATED_LOAD, address, size, value);
    }
    memcpy(value, &m->memory[offset], size);
    note_access(m, address, offset, size, EEP_ACCESS_READ);
    return true;
}

bool eep_guest_load(eep_machine *m, uint32_t address, uint32_t size, eep_quad *value)
{
    return check_alignment(m, EEP_UNEMULATED_LOAD, address, size) &&
           eep_guest_load_part(m, address, size, value);
}

bool eep_guest_store_part(eep_machine *m, uint32_t address, uint32_t size, eep_quad value)
{
    uint32_t offset;
    if (!eep_locate(address, size, &offset)) {
        return access_device(m, EEP_UNEMULATED_STORE, address, size, &value);
    }
    if (eep_stack_is_spent(m)) {
        return eep_machine_fail(m, "the stack is full");
    }
    memcpy(&m->overwritten, &m->memory[offset], size);
    memcpy(eep_prepare_write(m, offset, size), &value, size);
    note_access(m, address, offset, size, EEP_ACCESS_WRITE);
    return true;
}

bool eep_guest_store(eep_machine *m, uint32_t address, uint32_t size, eep_quad value)
{
    return check_alignment(m, EEP_UNEMULATED_STORE, address, size) &&
           eep_guest_store_part(m, address, size, value);
}

bool eep_takes_fast_path(const eep_machine *m, const eep_instruction *instruction, uint32_t address)
{
    uint32_t size = instruction->traits >> BYTES_SHIFT;
    uint32_t offset;
    if (instruction->traits & PARTIAL) {
        address &= ~(size - 1);
    }
    if (((address & (size - 1)) && !m->lenient) || !eep_locate(address, size, &offset)) {
        return false;
    }
    if (!(instruction->traits & STORE)) {
        return !is_watched(m, offset, size, EEP_ACCESS_READ);
    }
    return !((state_of_pages(m, offset, size) & PAGE_CODE) && eep_holds_translated_code(m, offset, size)) &&
           !is_watched(m, offset, size, EEP_ACCESS_WRITE) && !eep_stack_is_spent(m);
}

eep_quad eep_machine_overwritten(const eep_machine *m)
{
    return m->overwritten;
}
