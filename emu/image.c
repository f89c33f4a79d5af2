/* Puts a program into a new machine's memory. The machines of one program share its pages until they write to
 * them, so a sweep's memory does not grow by the size of the game with every machine. */
#include "emu/core.h"

#include "base/memory.h"
#include "emu/loader/program_private.h"

#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

enum {
    HOST_PAGE = 4096
};

static void copy_segment(eep_machine *m, const eep_segment *segment)
{
    eep_machine_write(m, segment->address, segment->bytes, segment->size);
    if (segment->memory_size > segment->size) {
        eep_machine_fill(m, segment->address + segment->size, 0, segment->memory_size - segment->size);
    }
}

/* A file in memory counts against a limit on file sizes too, and going past that is fatal. */
static bool can_share(void)
{
    struct rlimit limit;
    return sysconf(_SC_PAGESIZE) == HOST_PAGE && getrlimit(RLIMIT_FSIZE, &limit) == 0 &&
           limit.rlim_cur >= MEMORY_SIZE;
}

/* Returns a file that holds what has been written to the machine, or -1. */
static int save_image(const eep_machine *m)
{
    int file = can_share() ? memfd_create("eeparity-program", MFD_CLOEXEC) : -1;
    bool ok = file >= 0 && ftruncate(file, MEMORY_SIZE) == 0;
    for (uint32_t i = 0; ok && i < m->dirty_count; i++) {
        off_t offset = (off_t)m->dirty_pages[i] * PAGE_BYTES;
        ok = pwrite(file, &m->memory[offset], PAGE_BYTES, offset) == PAGE_BYTES;
    }
    if (file >= 0 && !ok) {
        close(file);
    }
    return ok ? file : -1;
}

/* Machines may be created on several threads at once; the first image to be finished is kept. */
static void offer_image(const eep_program *program, int file)
{
    int none = 0;
    if (file >= 0 && !atomic_compare_exchange_strong(&((eep_program *)program)->image, &none, file + 1)) {
        close(file);
    }
}

static void map_segment(eep_machine *m, const eep_segment *segment, int file)
{
    uint32_t offset;
    if (segment->size == 0 || !eep_locate(segment->address, segment->size, &offset)) {
        return;
    }
    uint32_t start = offset / HOST_PAGE * HOST_PAGE;
    uint32_t size = (offset + segment->size - start + HOST_PAGE - 1) / HOST_PAGE * HOST_PAGE;
    if (mmap(&m->memory[start], size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_FIXED, file, start) ==
        MAP_FAILED) {
        eep_out_of_memory();
    }
    memset(&m->origins[start / PAGE_BYTES], ORIGIN_IN_PLACE, size / PAGE_BYTES);
}

/* The program's segments, and over them the memory of its saved state. NULL after the last. */
static const eep_segment *nth_part(const eep_program *program, size_t n)
{
    size_t count = program->segment_count;
    return n < count                                          ? &program->segments[n]
           : program->state && n - count < EEP_SAVED_MEMORIES ? &program->state->memories[n - count]
                                                              : NULL;
}

void eep_load_image(eep_machine *m)
{
    const eep_segment *part = NULL;
    if (!m->program || !nth_part(m->program, 0)) {
        return;
    }
    if (m->program->image == 0) {
        for (size_t i = 0; (part = nth_part(m->program, i)); i++) {
            copy_segment(m, part);
        }
        offer_image(m->program, m->failed ? -1 : save_image(m));
    }
    int file = m->program->image - 1;
    for (size_t i = 0; file >= 0 && (part = nth_part(m->program, i)); i++) {
        map_segment(m, part, file);
    }
}

bool eep_is_loaded(const eep_machine *m, uint32_t offset)
{
    size_t count = 0;
    const eep_segment *segments = m->program ? eep_program_segments(m->program, &count) : NULL;
    for (size_t i = 0; i < count; i++) {
        if (offset - segments[i].address % EEP_RAM_SIZE < segments[i].size) {
            return true;
        }
    }
    return false;
}

void eep_program_drop_image(eep_program *program)
{
    if (program->image != 0) {
        close(program->image - 1);
        program->image = 0;
    }
}
