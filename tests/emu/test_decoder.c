/* The instruction table against GNU objdump, which knows the R5900 and shares nothing with it. */
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"
#include "emu/instructions/disasm.h"
#include "emu/instructions/table.h"
#include "tests/emu/guest.h"

enum {
    WORDS = 1000000,
    COMMAND_NOT_FOUND = 127
};

/* Uniform words are nearly all loads, stores and immediates. So a third are made from a row of the table, and
 * a third are those with one bit changed, which finds a mask that is too loose or too tight. */
static uint32_t next_word(uint64_t *seed, size_t index)
{
    uint32_t word = (uint32_t)guest_random(seed);
    if (index % 3 == 0) {
        return word;
    }
    size_t count = 0;
    const eep_instruction_group *const *groups = eep_instruction_groups(&count);
    const eep_instruction_group *group = groups[guest_random(seed) % count];
    const eep_instruction *row = &group->rows[guest_random(seed) % group->count];
    word = (word & ~row->mask) | row->match;
    return index % 3 == 1 ? word : word ^ 1U << guest_random(seed) % 32;
}

/* Where the two may differ: for words that match, we say one of `ours` and objdump one of `theirs`. "" is no
 * instruction. */
static const struct {
    const char *why;
    uint32_t mask, match;
    const char *ours, *theirs;
} excuses[] = {
    {"an alias that objdump prints even without aliases", 0x03E00000, 0, "ori sub subu dsub dsubu",
     "dli neg negu dneg dnegu"},
    {"the interlock bit, which only waits for a micro program", 1, 1, "cfc2 ctc2 qmfc2 qmtc2",
     "cfc2.i ctc2.i qmfc2.i qmtc2.i"},
    {"binutils renames it, because on the EE it truncates", 0, 0, "cvt.w.s", "trunc.w.s"},
    {"the EE reads ft; binutils 2.40 wants the operand in fs", 0, 0, "sqrt.s", ""},
    {"binutils accepts fewer values in spare fields and lane masks", 0, 0, "sync sync.p vilwr viswr vsqrt",
     ""},
    {"other MIPS processors have these; the EE does not", 0, 0, "",
     "jalx cfc0 ctc0 cvt.l.s cvt.s.l cvt.d.l round.w.s round.l.s trunc.l.s ceil.w.s ceil.l.s floor.w.s "
     "floor.l.s"},
};

static bool listed(const char *list, const char *name)
{
    size_t length = strlen(name);
    for (const char *at = list;; at += strcspn(at, " ") + 1) {
        if (strcspn(at, " ") == length && strncmp(at, name, length) == 0) {
            return true;
        }
        if (!strchr(at, ' ')) {
            return false;
        }
    }
}

/* From "   1c:<tab>4be1102a <tab>vmul.xyzw<tab>...". objdump prints an unknown coprocessor word as c0, c1 or
 * c2. */
static const char *their_mnemonic(char *line)
{
    char *word = strstr(line, ":\t");
    char *name = word ? strchr(word + 2, '\t') : NULL;
    if (!name) {
        return NULL;
    }
    name++;
    name[strcspn(name, *name == 'v' ? ".\t\n" : "\t\n")] = 0;
    return listed(".word c0 c1 c2", name) ? "" : name;
}

static FILE *start_objdump(const char *path, pid_t *child)
{
    int ends[2];
    assert_int_equal(pipe(ends), 0);
    *child = fork();
    if (*child == 0) {
        dup2(ends[1], STDOUT_FILENO);
        close(ends[0]);
        execlp("mipsel-linux-gnu-objdump", "objdump", "-D", "-z", "-b", "binary", "-EL", "-m", "mips:5900",
               "-M", "no-aliases", path, NULL);
        _exit(COMMAND_NOT_FOUND);
    }
    close(ends[1]);
    return fdopen(ends[0], "r");
}

/* Counts a difference under its excuse, or else after the last. */
static void compare(uint32_t word, const char *theirs, size_t *counts)
{
    const char *ours = eep_mnemonic(word) ? eep_mnemonic(word) : "";
    if (strcmp(ours, theirs) == 0) {
        return;
    }
    size_t i = 0;
    while (i < EEP_COUNT(excuses) && !((word & excuses[i].mask) == excuses[i].match &&
                                       listed(excuses[i].ours, ours) && listed(excuses[i].theirs, theirs))) {
        i++;
    }
    if (counts[i]++ < 20 && i == EEP_COUNT(excuses)) {
        print_error("0x%08x is \"%s\" to us and \"%s\" to objdump\n", word, ours, theirs);
    }
}

static void mnemonics_agree_with_objdump(void **state)
{
    static const char path[] = EEP_BUILD_DIR "/tests/decoder-words.bin";
    (void)state;
    eep_error err;
    uint64_t seed = 5900;
    uint32_t *words = eep_alloc(WORDS, sizeof *words);
    for (size_t i = 0; i < WORDS; i++) {
        words[i] = next_word(&seed, i);
    }
    assert_true(eep_file_write(path, words, WORDS * sizeof *words, &err));

    pid_t child = 0;
    FILE *listing = start_objdump(path, &child);
    size_t counts[EEP_COUNT(excuses) + 1] = {0};
    size_t compared = 0;
    for (char line[256]; fgets(line, sizeof line, listing);) {
        const char *theirs = their_mnemonic(line);
        if (theirs && compared < WORDS) {
            compare(words[compared++], theirs, counts);
        }
    }
    int status = 0;
    fclose(listing);
    waitpid(child, &status, 0);
    remove(path);
    free(words);
    if (WEXITSTATUS(status) == COMMAND_NOT_FOUND) {
        skip();
    }
    for (size_t i = 0; i < EEP_COUNT(excuses); i++) {
        print_message("%7zu  %s\n", counts[i], excuses[i].why);
    }
    assert_int_equal(compared, WORDS);
    assert_int_equal(counts[EEP_COUNT(excuses)], 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(mnemonics_agree_with_objdump)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
