#include "tests/fuzz/support.h"

#include <elf.h>
#include <jansson.h>
#include <stdio.h>

#include "base/file.h"
#include "targets/builtin.h"

#define DATA_FOLDER EEP_BUILD_DIR "/share/eeparity"

/* Jansson would otherwise seed its hash tables at random. */
int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    (void)argc;
    (void)argv;
    json_object_seed(1);
    return 0;
}

void fuzz_fail(const char *file, int line, const char *condition)
{
    fprintf(stderr, "%s:%d: this does not hold: %s\n", file, line, condition);
    abort();
}

bool fuzz_accepted(bool ok, const eep_error *err)
{
    REQUIRE(ok || (err->status != EEP_NO_ERROR && *err->message));
    return ok;
}

char *fuzz_text(const uint8_t *data, size_t size)
{
    size_t length = strnlen((const char *)data, size);
    return memcpy(eep_alloc(length + 1, 1), data, length);
}

bool fuzz_as_windows_saves(const uint8_t *data, size_t size, eep_buffer *out)
{
    if (memchr(data, '\r', size) || memchr(data, 0, size) || memchr(data, 0xEF, size)) {
        return false;
    }
    eep_buffer_puts(out, "\xEF\xBB\xBF");
    for (size_t i = 0; i < size; i++) {
        eep_buffer_add(out, "\r", data[i] == '\n');
        eep_buffer_add(out, data + i, 1);
    }
    return true;
}

eep_worker *fuzz_worker(int target)
{
    static const char *const names[FUZZ_TARGETS] = {"hack", "psz"};
    static eep_sides all_sides[FUZZ_TARGETS];
    static eep_worker *workers[FUZZ_TARGETS];
    if (!workers[target]) {
        eep_error err;
        all_sides[target] = (eep_sides){
            .target_name = names[target], .built_in = eep_built_in_targets, .setup.data_folder = DATA_FOLDER};
        if (!eep_sides_open(&all_sides[target], &err)) {
            fuzz_fail(__FILE__, __LINE__, err.message);
        }
        workers[target] = eep_worker_create(&all_sides[target]);
    }
    return workers[target];
}

const eep_sides *fuzz_sides(int target)
{
    return fuzz_worker(target)->sides;
}

eep_program *fuzz_executable(bool stripped)
{
    static eep_buffer files[2];
    eep_buffer *file = &files[stripped];
    eep_error err;
    if (!file->size) {
        REQUIRE(eep_file_read(DATA_FOLDER "/standin/STANDIN.ELF", EEP_PROGRAM_FILE_LIMIT, file, &err));
        Elf32_Ehdr *header = (Elf32_Ehdr *)file->data;
        if (stripped) {
            header->e_shoff = header->e_shnum = header->e_shstrndx = 0;
        }
    }
    eep_program *program = eep_program_load("executable", file->data, file->size, &err);
    REQUIRE(program);
    return program;
}

static void check_symbol(const eep_program *program, const eep_symbol *symbol)
{
    const eep_symbol *named = eep_program_find(program, symbol->name);
    REQUIRE(named && strcmp(named->name, symbol->name) == 0);
    eep_error err = {0};
    fuzz_accepted(eep_program_require(program, symbol->readable, &err), &err);
    size_t sharers = eep_program_find_all(program, symbol->name, NULL, 0);
    REQUIRE(sharers > 0 || symbol->type == EEP_SYMBOL_OBJECT);
    REQUIRE(sharers < 2 || named->type == EEP_SYMBOL_OBJECT ||
            !eep_program_require(program, symbol->name, &err));
    const eep_symbol *holder = eep_program_symbol_at(program, symbol->address);
    REQUIRE(holder ? holder->address <= symbol->address : symbol->type == EEP_SYMBOL_OTHER);
}

void fuzz_check_program(const eep_program *program)
{
    size_t count = 0;
    const eep_symbol *symbols = eep_program_symbols(program, &count);
    for (size_t i = 0; i < count; i++) {
        REQUIRE(i == 0 || symbols[i - 1].address <= symbols[i].address);
        check_symbol(program, &symbols[i]);
    }
    const eep_segment *segments = eep_program_segments(program, &count);
    for (size_t i = 0; i < count; i++) {
        REQUIRE(segments[i].size <= segments[i].memory_size && segments[i].memory_size <= EEP_RAM_SIZE);
    }
    eep_error err = {0};
    fuzz_accepted(eep_program_require(program, "Generate__5WORLDFv", &err), &err);
    eep_program_gp(program);
}
