/* A mangled name gives the parameters, but not the hidden ones before them: `this`, which a static member and
 * a function in a namespace lack, and the address for a large result. The registers that the code reads say
 * how many there are. */
#include "equiv/signature.h"

#include <string.h>

#include "base/memory.h"
#include "emu/loader/demangle.h"
#include "equiv/effects.h"

static const uint8_t *code_of(const eep_program *program, const eep_pair *pair)
{
    size_t count = 0;
    const eep_segment *segments = eep_program_segments(program, &count);
    while (count-- > 0) {
        uint64_t offset = pair->original - segments[count].address;
        if (offset + pair->original_size <= segments[count].size) {
            return segments[count].bytes + offset;
        }
    }
    return NULL;
}

/* How many argument places are surely in use: up to the last that is read with no write before it. */
static size_t places_read(const eep_program *program, const eep_pair *pair)
{
    const uint8_t *code = code_of(program, pair);
    eep_effects_cache *cache = eep_alloc(1, sizeof *cache);
    eep_register_set read = 0;
    eep_register_set written = 0;
    for (uint32_t at = 0; code && at + 4 <= pair->original_size; at += 4) {
        uint32_t word = 0;
        memcpy(&word, code + at, sizeof word);
        const eep_effects *effects = eep_effects_of(cache, word);
        read |= effects->read_set & ~written;
        written |= effects->write_set;
    }
    free(cache);
    unsigned places = (unsigned)((read & INTEGER_ARGUMENTS) >> REG_A0);
    if (eep_program_abi(program) == EEP_ABI_N32) {
        places |= (unsigned)((read & FLOAT_ARGUMENTS) >> REG_F12);
    }
    return places ? 32 - (size_t)__builtin_clz(places) : 0;
}

static size_t places_taken(const eep_signature *signature, eep_abi abi)
{
    size_t places = 0;
    for (size_t i = 0; i < signature->count; i++) {
        const eep_c_type *type = &signature->parameters[i];
        places += abi == EEP_ABI_N32 || type->class != EEP_C_FLOAT || type->size != 4;
    }
    return places;
}

void eep_signature_of(const eep_program *original, const eep_pair *pair, eep_signature *signature)
{
    *signature = (eep_signature){0};
    eep_abi abi = eep_program_abi(original);
    eep_buffer list = {0};
    eep_buffer name = {0};
    /* Among the EABI compilers that mangle with _Z, `long` has 4 bytes in some and 8 in others. */
    if (eep_demangle_parameters(pair->linker_name, &list) &&
        !(abi == EEP_ABI_EABI && strncmp(pair->linker_name, "_Z", 2) == 0 && strstr(list.data, "long"))) {
        eep_demangle(pair->linker_name, &name);
        eep_signature declared = {0};
        bool whole = eep_signature_add_parameters(list.data, abi, &declared);
        size_t taken = places_taken(&declared, abi);
        size_t read = whole && declared.count ? places_read(original, pair) : 0;
        size_t hidden = read > taken ? read - taken : strstr(list.data, ") const") != NULL;
        bool is_scoped = strstr(name.data, "::");
        if (declared.count && (is_scoped ? hidden == 1 || hidden == 2 : hidden <= 1)) {
            while (signature->count < hidden) {
                signature->parameters[signature->count++] = (eep_c_type){EEP_C_POINTER, 4};
            }
            eep_signature_add_parameters(list.data, abi, signature);
        }
    }
    eep_buffer_free(&list);
    eep_buffer_free(&name);
}
