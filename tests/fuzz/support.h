/* What the fuzz targets share. docs/fuzzing.md says how to run them. */
#ifndef EEP_TESTS_FUZZ_SUPPORT_H
#define EEP_TESTS_FUZZ_SUPPORT_H

#include <string.h>

#include "base/memory.h"
#include "run/worker.h"

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

/* libFuzzer saves the input that breaks one of these. */
#define REQUIRE(condition) ((condition) ? (void)0 : fuzz_fail(__FILE__, __LINE__, #condition))
_Noreturn void fuzz_fail(const char *file, int line, const char *condition);

/* Returns `ok`. A refusal must have filled in *err, which the caller zeroed. */
bool fuzz_accepted(bool ok, const eep_error *err);

/* The input up to its first NUL, in a block of just that size. The caller frees it. */
char *fuzz_text(const uint8_t *data, size_t size);

/* The same text with a byte-order mark and CRLF. False if it is binary, or has a mark or a CR already. */
bool fuzz_as_windows_saves(const uint8_t *data, size_t size, eep_buffer *out);

enum {
    FUZZ_HACK,
    FUZZ_PSZ,
    FUZZ_TARGETS
};

/* A worker of a built-in target, on the stand-in disc or the shipped tables. It lasts until the end. */
eep_worker *fuzz_worker(int target);
const eep_sides *fuzz_sides(int target);

/* The stand-in's executable. A stripped one has no sections, and so no names for its overlays. */
eep_program *fuzz_executable(bool stripped);

/* Whatever was loaded, the look-ups agree with the list of symbols, and each segment fits in RAM. */
void fuzz_check_program(const eep_program *program);

#endif
