#include "equiv/result_key.h"

#include <inttypes.h>
#include <link.h>

#include "base/hash.h"
#include "emu/loader/saved_state.h"

static void add_hash(eep_buffer *text, const void *bytes, size_t size)
{
    char hex[65];
    eep_hash(bytes, size, hex);
    eep_buffer_printf(text, "%s\n", hex);
}

static void finish(eep_buffer *text, char hex[65])
{
    eep_hash(eep_buffer_text(text), text->size, hex);
    eep_buffer_free(text);
}

void eep_original_hash(const eep_program *original, char hex[65])
{
    eep_buffer text = {0};
    size_t count = 0;
    const eep_segment *segments = eep_program_segments(original, &count);
    for (size_t i = 0; i < count; i++) {
        eep_buffer_printf(&text, "%x %x ", segments[i].address, segments[i].memory_size);
        add_hash(&text, segments[i].bytes, segments[i].size);
    }
    finish(&text, hex);
}

/* Two builds with one version number may judge differently, so eeparity's own code is hashed. */
static int add_own_code(struct dl_phdr_info *object, size_t size, void *text)
{
    (void)size;
    for (size_t i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
        uintptr_t start = object->dlpi_addr + segment->p_vaddr;
        if (segment->p_type == PT_LOAD && (uintptr_t)add_own_code - start < segment->p_filesz) {
            add_hash(text, (const void *)start, segment->p_filesz); /* NOLINT(performance-no-int-to-ptr) */
            return 1;
        }
    }
    return 0;
}

void eep_run_key(const eep_program *original, const eep_equiv_options *options, char hex[65])
{
    eep_buffer text = {0};
    eep_original_hash(original, hex);
    eep_buffer_printf(&text, "%s %s %d %x\n", EEP_VERSION, hex, eep_program_abi(original),
                      eep_program_gp(original));
    eep_buffer_printf(&text, "%d %" PRIu64 " %a %u\n", options->fpu, options->seed, options->min_coverage,
                      options->effort);
    eep_state_adjustment(original, &text);
    dl_iterate_phdr(add_own_code, &text);
    size_t count = 0;
    const eep_symbol *symbols = eep_program_symbols(original, &count);
    for (const eep_symbol *s = symbols; s < symbols + count; s++) {
        eep_buffer_printf(&text, "%x %x %d %s\n", s->address, s->size, s->type, s->name);
    }
    finish(&text, hex);
}

void eep_result_key(const char *run_key, const eep_pair *pair, const eep_hints *hints, char hex[65])
{
    eep_buffer text = {0};
    const eep_signature *signature = &hints->signature;
    eep_buffer_printf(&text, "%s %s %x %x %s\n%d %u", run_key, pair->hash, pair->original,
                      pair->original_size, pair->name, signature->result.class, signature->result.size);
    for (size_t i = 0; i < signature->count; i++) {
        eep_buffer_printf(&text, " %d %u", signature->parameters[i].class, signature->parameters[i].size);
    }
    for (size_t i = 0; i < hints->assumption_count; i++) {
        const eep_assumption *a = &hints->assumptions[i];
        eep_buffer_printf(&text, "\n%s %a %a %" PRId64 " %" PRId64, a->path, a->min, a->max, a->least,
                          a->most);
    }
    finish(&text, hex);
}
