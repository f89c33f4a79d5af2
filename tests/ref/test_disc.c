/* Discs in the forms that people keep them in. genisoimage makes the images. */
#include "tests/support/testing.h"

#include <eeparity/disc.h>
#include <fcntl.h>
#include <ftw.h>
#include <spawn.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/file.h"
#include "base/memory.h"

#define SETTINGS "BOOT2 = cdrom0:\\SLUS_202.67;1\r\nVER = 1.00\r\n"
#define EXECUTABLE "\177ELF and so on"
/* A header up to the sizes of its hunk and its unit. */
#define CHD_5 "MComprHD\0\0\0\174\0\0\0\5zlib...................................."
#define BYTES(text) text, sizeof(text) - 1

enum {
    SECTOR = 2048,
    ARCHIVE_WORDS = 50001
};

typedef struct {
    const char *settings, *executable, *data, *overlay, *archive;
} spelling;

static const spelling upper_case = {"SYSTEM.CNF", "SLUS_202.67", "DATA", "DATA/GCMN.PRG", "DATA/DATA.BIN"};

static int enter_scratch(void **state)
{
    *state = eep_strdup("/tmp/eeparity-disc-XXXXXX");
    return !mkdtemp(*state) || chdir(*state);
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk)
{
    (void)status, (void)kind, (void)walk;
    return remove(path);
}

static int leave_scratch(void **state)
{
    int failed = chdir("/") || nftw(*state, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    free(*state);
    return failed;
}

/* Word n of the archive is n, so that a read shows where it came from. */
static uint32_t *make_archive(void)
{
    uint32_t *words = eep_alloc(ARCHIVE_WORDS, sizeof *words);
    for (uint32_t i = 0; i < ARCHIVE_WORDS; i++) {
        words[i] = i;
    }
    return words;
}

static void write_file(const char *folder, const char *name, const void *bytes, size_t size)
{
    eep_error err;
    char *path = eep_format("%s/%s", folder, name);
    assert_true(eep_file_write(path, bytes, size, &err));
    free(path);
}

static void write_folder(const char *folder, const spelling *names)
{
    char *data = eep_format("%s/%s", folder, names->data);
    uint32_t *words = make_archive();
    assert_int_equal(mkdir(folder, 0700) | mkdir(data, 0700), 0);
    write_file(folder, names->settings, BYTES(SETTINGS));
    write_file(folder, names->executable, BYTES(EXECUTABLE));
    write_file(folder, names->overlay, BYTES("MWo3"));
    write_file(folder, names->archive, words, ARCHIVE_WORDS * sizeof *words);
    free(words);
    free(data);
}

static void write_image(char *path, char *option, const char *settings)
{
    write_folder(".files", &upper_case);
    write_file(".files", "EMPTY", "", 0);
    write_file(".files", "SLUS_202.67.syms", BYTES("symbols"));
    assert_int_equal(remove(".files/SYSTEM.CNF"), 0);
    if (settings) {
        write_file(".files", "SYSTEM.CNF", settings, strlen(settings));
    }
    /* The archive goes last, so that an image can be cut short within it. */
    write_file(".", ".order", BYTES(".files/DATA/DATA.BIN -1\n"));
    char *command[] = {"genisoimage", "-quiet", "-sort", ".order", option, "-o", path, ".files", NULL};
    pid_t child = 0;
    int status = 0;
    if (posix_spawnp(&child, *command, NULL, NULL, command, environ) != 0) {
        skip();
    }
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_int_equal(status | nftw(".files", remove_entry, 8, FTW_DEPTH | FTW_PHYS), 0);
}

static void write_retail_image(char *path)
{
    write_image(path, "-no-pad", SETTINGS);
}

/* ISO 9660 keeps a number in both byte orders. */
static void patch_number(const char *path, off_t offset, uint32_t value)
{
    uint32_t both[] = {value, __builtin_bswap32(value)};
    int fd = open(path, O_WRONLY | O_CLOEXEC);
    assert_int_equal(pwrite(fd, both, sizeof both, offset), sizeof both);
    close(fd);
}

static eep_disc *must_open(const char *path)
{
    eep_error err;
    eep_disc *disc = eep_disc_open(path, &err);
    if (!disc) {
        fail_msg("%s", err.message);
    }
    return disc;
}

static void assert_file(eep_disc *disc, const char *name, const char *content)
{
    eep_error err;
    size_t size = 0;
    char *bytes = eep_disc_load(disc, name, 100, &size, &err);
    assert_string_equal(bytes ? bytes : err.message, content);
    assert_int_equal(size, strlen(content));
    free(bytes);
}

static void assert_whole_disc(const char *path)
{
    static const uint32_t wanted[] = {ARCHIVE_WORDS - 1, 0, 40000, 511, 512};
    eep_error err;
    uint64_t size = 0;
    uint32_t word = 0;
    eep_disc *disc = must_open(path);
    assert_string_equal(eep_disc_executable(disc), "SLUS_202.67");
    assert_file(disc, eep_disc_executable(disc), EXECUTABLE);
    assert_file(disc, "DATA/GCMN.PRG", "MWo3");
    assert_file(disc, "\\data\\Gcmn.prg;1", "MWo3");
    assert_true(eep_disc_size(disc, "DATA/DATA.BIN", &size, &err));
    assert_int_equal(size, 4 * ARCHIVE_WORDS);
    for (size_t i = 0; i < EEP_COUNT(wanted); i++) {
        assert_true(eep_disc_read(disc, "DATA/DATA.BIN", 4 * wanted[i], &word, sizeof word, &err));
        assert_int_equal(word, wanted[i]);
    }
    assert_false(eep_disc_read(disc, "DATA/DATA.BIN", size - 3, &word, sizeof word, &err));
    assert_contains(err.message, "DATA/DATA.BIN: cut short");
    assert_false(eep_disc_read(disc, "DATA/DATA.BIN", UINT64_MAX - 1, &word, sizeof word, &err));
    assert_false(eep_disc_size(disc, "DATA/DEMO.PRG", &size, &err));
    assert_int_equal(err.status, EEP_NOT_FOUND);
    assert_contains(err.message, "no DATA/DEMO.PRG");
    size_t loaded = 0;
    assert_null(eep_disc_load(disc, "DATA/DATA.BIN", 100, &loaded, &err));
    assert_int_equal(err.status, EEP_TOO_LARGE);
    eep_disc_close(disc);
}

static void assert_refused(const char *path, const char *cause)
{
    eep_error err;
    assert_null(eep_disc_open(path, &err));
    assert_contains(err.message, cause);
}

static void folders_open_in_any_spelling(void **state)
{
    const spelling spellings[] = {
        upper_case,
        {"system.cnf", "slus_202.67", "data", "data/gcmn.prg", "data/data.bin"},
        {"SYSTEM.CNF;1", "SLUS_202.67;1", "DATA", "DATA/GCMN.PRG;1", "DATA/DATA.BIN;1"},
        {"System.cnf;1", "Slus_202.67;1", "Data", "Data/Gcmn.PRG", "Data/data.bin;1"},
    };
    (void)state;
    for (size_t i = 0; i < EEP_COUNT(spellings); i++) {
        char folder[] = {(char)('a' + i), 0};
        write_folder(folder, &spellings[i]);
        const char *entrances[] = {"", spellings[i].executable, spellings[i].settings};
        for (size_t j = 0; j < EEP_COUNT(entrances); j++) {
            char *path = eep_format("%s/%s", folder, entrances[j]);
            assert_whole_disc(path);
            free(path);
        }
    }
}

static void an_executable_needs_no_settings(void **state)
{
    (void)state;
    write_folder("disc", &upper_case);
    assert_int_equal(remove("disc/SYSTEM.CNF"), 0);
    assert_refused("disc", "did you mean disc/SLUS_202.67");
    assert_int_equal(chdir("disc"), 0);
    assert_whole_disc("SLUS_202.67");
}

static void an_executable_away_from_its_disc(void **state)
{
    eep_error err;
    uint64_t size = 0;
    (void)state;
    write_folder("disc", &upper_case);
    assert_int_equal(symlink("disc/SLUS_202.67", "link.elf"), 0);
    assert_whole_disc("link.elf");
    write_file(".", "copy.elf", BYTES(EXECUTABLE));
    eep_disc *disc = must_open("copy.elf");
    assert_false(eep_disc_size(disc, "DATA/GCMN.PRG", &size, &err));
    assert_contains(err.message, "copy.elf: there is no DATA/GCMN.PRG beside it; give the whole disc");
    eep_disc_close(disc);
}

static void a_wrong_folder_gets_advice(void **state)
{
    (void)state;
    write_folder("my disc", &upper_case);
    assert_refused(".", "did you mean './my disc'");
    assert_refused("my disc/DATA", "did you mean 'my disc/DATA/..'");
    assert_refused("my disc/DATA/DATA.BIN", "one file of a disc; give the disc's folder, my disc");
    assert_refused("", "empty");
    assert_int_equal(mkdir("images", 0700), 0);
    assert_refused("images", "no SYSTEM.CNF");
    write_retail_image("images/game.iso");
    assert_refused("images/", "did you mean images/game.iso");
    assert_refused("absent", "absent: No such file");
}

static void images_open_with_any_extensions(void **state)
{
    static char *const options[] = {"-J", "-R", "-udf", "-XA"};
    (void)state;
    for (size_t i = 0; i < EEP_COUNT(options); i++) {
        write_image("game.img", options[i], SETTINGS);
        assert_whole_disc("game.img");
        eep_disc *disc = must_open("game.img");
        assert_file(disc, "EMPTY", "");
        if (i < 2) {
            assert_file(disc, "SLUS_202.67.syms", "symbols");
        }
        eep_disc_close(disc);
    }
}

static void raw_sectors_of_any_size_are_read(void **state)
{
    static const struct {
        size_t size, header, pregap;
    } forms[] = {{2336, 8, 0},  {2352, 16, 0}, {2352, 24, 0}, {2368, 24, 0},   {2448, 0, 0},
                 {2448, 16, 0}, {2448, 24, 0}, {2064, 12, 0}, {2352, 24, 150}, {2048, 0, 150}};
    eep_error err;
    eep_buffer plain = {0};
    (void)state;
    write_retail_image("game.iso");
    assert_true(eep_file_read("game.iso", 1 << 20, &plain, &err));
    for (size_t i = 0; i < EEP_COUNT(forms); i++) {
        size_t sectors = plain.size / SECTOR;
        char *raw = eep_alloc(forms[i].pregap + sectors, forms[i].size);
        for (size_t n = 0; n < sectors; n++) {
            memcpy(raw + (forms[i].pregap + n) * forms[i].size + forms[i].header, plain.data + n * SECTOR,
                   SECTOR);
        }
        write_file(".", "game.bin", raw, (forms[i].pregap + sectors) * forms[i].size);
        assert_whole_disc("game.bin");
        size_t size = 0;
        uint32_t *words = make_archive();
        eep_disc *disc = must_open("game.bin");
        void *loaded = eep_disc_load(disc, "DATA/DATA.BIN", 1 << 20, &size, &err);
        assert_memory_equal(loaded, words, ARCHIVE_WORDS * sizeof *words);
        eep_disc_close(disc);
        free(loaded);
        free(words);
        free(raw);
    }
    eep_buffer_free(&plain);
}

static void only_the_records_on_the_way_to_a_file_matter(void **state)
{
    eep_error err;
    eep_buffer image = {0};
    uint32_t sector = 0;
    (void)state;
    write_retail_image("game.iso");
    assert_true(eep_file_read("game.iso", 1 << 20, &image, &err));
    char *neighbour = (char *)memmem(image.data, image.size, BYTES("EMPTY.;1")) - 33;
    memset(neighbour + 2, 0xFF, 16); /* its place and size */
    neighbour[32] = (char)0xFF;      /* the length of its name */
    char *folder = (char *)memmem(image.data, image.size, BYTES("\1\4DATA")) - 31;
    memcpy(&sector, folder + 2, sizeof sector);
    char moved[SECTOR];
    memcpy(moved, image.data + (size_t)sector * SECTOR, SECTOR);
    memset(image.data + (size_t)sector * SECTOR, 0, SECTOR);
    sector = (uint32_t)(image.size / SECTOR);
    memcpy(folder + 2, &sector, sizeof sector);
    eep_buffer_add(&image, moved, SECTOR);
    write_file(".", "game.iso", image.data, image.size);
    assert_whole_disc("game.iso");
    eep_disc *disc = must_open("game.iso");
    assert_true(eep_disc_add_symbols(disc, NULL, NULL, &err)); /* finds none, and no damage */
    eep_disc_close(disc);
    eep_buffer_free(&image);
}

static void an_understated_volume_size_does_not_matter(void **state)
{
    (void)state;
    write_retail_image("game.iso");
    patch_number("game.iso", 16 * SECTOR + 80, 20);
    assert_whole_disc("game.iso");
}

static void marks_in_reserved_fields_do_not_matter(void **state)
{
    static const off_t offsets[] = {7, 72, 88, 881, 1395, SECTOR - 8};
    (void)state;
    write_retail_image("game.iso");
    for (size_t i = 0; i < EEP_COUNT(offsets); i++) {
        patch_number("game.iso", 16 * SECTOR + offsets[i], 0x02020202);
        assert_whole_disc("game.iso");
    }
}

/* Bytes that this process has read so far. */
static uint64_t bytes_read(void)
{
    eep_error err;
    eep_buffer text = {0};
    if (!eep_file_read("/proc/self/io", 4096, &text, &err)) {
        skip();
    }
    uint64_t count = strtoull(eep_buffer_text(&text) + strlen("rchar:"), NULL, 10);
    eep_buffer_free(&text);
    return count;
}

static void a_file_gigabytes_in_is_reached_by_seeking(void **state)
{
    enum {
        FAR_SECTOR = 2200000,
        NAME_IN_RECORD = 33,
        SECTOR_IN_RECORD = 2
    };
    eep_error err;
    eep_buffer image = {0};
    (void)state;
    write_retail_image("game.iso");
    assert_true(eep_file_read("game.iso", 1 << 20, &image, &err));
    const char *name = memmem(image.data, image.size, BYTES("GCMN.PRG;1"));
    patch_number("game.iso", name - image.data - NAME_IN_RECORD + SECTOR_IN_RECORD, FAR_SECTOR);
    int fd = open("game.iso", O_WRONLY | O_CLOEXEC);
    assert_int_equal(pwrite(fd, BYTES("far!"), (off_t)FAR_SECTOR * SECTOR), 4);
    close(fd);
    eep_buffer_free(&image);

    uint64_t before = bytes_read();
    eep_disc *disc = must_open("game.iso");
    assert_file(disc, "DATA/GCMN.PRG", "far!");
    eep_disc_close(disc);
    assert_in_range(bytes_read() - before, 1, 200000);
}

static void a_cut_short_image_says_so(void **state)
{
    eep_error err;
    uint64_t size = 0;
    (void)state;
    write_retail_image("game.iso");
    assert_int_equal(truncate("game.iso", 60 * SECTOR), 0);
    eep_disc *disc = must_open("game.iso");
    assert_false(eep_disc_size(disc, "DATA/DATA.BIN", &size, &err));
    assert_contains(err.message, "game.iso: the image is cut short: DATA/DATA.BIN");
    eep_disc_close(disc);
    for (off_t sectors = 22; sectors > 16; sectors--) {
        assert_int_equal(truncate("game.iso", sectors * SECTOR), 0);
        assert_refused("game.iso", "cut short");
    }
}

static void settings_name_the_executable(void **state)
{
    static const struct {
        const char *rule, *settings, *executable, *refusal;
    } rows[] = {
        {"no spaces, no line ending", "BOOT2=cdrom0:\\SLES_1.2;1", "SLES_1.2", NULL},
        {"a later line, in lower case", "VER = 1\n boot2 =\tcdrom0:main.elf \n", "MAIN.ELF", NULL},
        {"a mark, and a folder", "\357\273\277BOOT2 = cdrom0:\\BIN\\A.ELF;1\r", "BIN/A.ELF", NULL},
        {"the first PlayStation", "BOOT = cdrom:\\SLUS_000.01;1\r\n", NULL, "first PlayStation"},
        {"no value", "BOOT2 =\nVER = 1:0\n", NULL, "no line like BOOT2"},
        {"a disc of some other kind", NULL, NULL, "not a PlayStation 2 disc"},
    };
    (void)state;
    for (size_t i = 0; i < EEP_COUNT(rows); i++) {
        eep_error err;
        write_image("game.iso", "-no-pad", rows[i].settings);
        eep_disc *disc = eep_disc_open("game.iso", &err);
        const char *got = disc ? eep_disc_executable(disc) : err.message;
        if (rows[i].refusal ? disc || !strstr(got, rows[i].refusal) : strcmp(got, rows[i].executable) != 0) {
            fail_msg("%s: %s", rows[i].rule, got);
        }
        eep_disc_close(disc);
    }
}

static void containers_get_their_converting_command(void **state)
{
    static const struct {
        const char *name, *start;
        size_t size;
        const char *advice;
    } rows[] = {
        {"Vol. 1 (USA).chd", BYTES("MComprHD"),
         "chdman extractraw -i 'Vol. 1 (USA).chd' -o 'Vol. 1 (USA).iso'"},
        {"it's.cso", BYTES("CISO"), "maxcso --decompress 'it'\\''s.cso' -o 'it'\\''s.iso'"},
        {"misnamed.iso", BYTES("CISO"), "maxcso --decompress misnamed.iso -o misnamed-plain.iso"},
        {"-d.zip", BYTES("PK\3\4"), "unzip ./-d.zip"},
        {"$game.7z", BYTES("7z\274\257\47\34"), "7z x '$game.7z'"},
        {"game.iso.gz", BYTES("\37\213\10"), "gzip -dc game.iso.gz > game.iso"},
        {"cd.chd", BYTES(CHD_5 "\0\0\x4C\x80\0\0\x09\x90"),
         "chdman extractcd -i cd.chd -o cd.cue -ob cd.bin\nand then give cd.bin"},
        {"dvd.chd", BYTES(CHD_5 "\0\4\xC8\0\0\0\x08\0"), "chdman extractraw -i dvd.chd -o dvd.iso"},
        {"old.chd",
         BYTES("MComprHD\0\0\0\154\0\0\0\4"
               "............................"
               "\0\0\x26\x40"),
         "extractcd"},
        {"game.cue", BYTES("FILE \"Track 1.bin\" BINARY\r\n  TRACK 01 MODE2/2352\r\n"),
         "give the image that it names in FILE \"Track 1.bin\""},
        {"notes.txt", BYTES("hello"), "notes.txt: not a disc"},
        {"empty.iso", BYTES(""), "the file is empty"},
    };
    (void)state;
    for (size_t i = 0; i < EEP_COUNT(rows); i++) {
        write_file(".", rows[i].name, rows[i].start, rows[i].size);
        assert_refused(rows[i].name, rows[i].advice);
    }
    assert_int_equal(mkfifo("pipe", 0600), 0);
    assert_refused("pipe", "not an ordinary file");
}

#define IN_SCRATCH(test) cmocka_unit_test_setup_teardown(test, enter_scratch, leave_scratch)

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_SCRATCH(folders_open_in_any_spelling),
        IN_SCRATCH(an_executable_needs_no_settings),
        IN_SCRATCH(an_executable_away_from_its_disc),
        IN_SCRATCH(a_wrong_folder_gets_advice),
        IN_SCRATCH(images_open_with_any_extensions),
        IN_SCRATCH(raw_sectors_of_any_size_are_read),
        IN_SCRATCH(only_the_records_on_the_way_to_a_file_matter),
        IN_SCRATCH(an_understated_volume_size_does_not_matter),
        IN_SCRATCH(marks_in_reserved_fields_do_not_matter),
        IN_SCRATCH(a_file_gigabytes_in_is_reached_by_seeking),
        IN_SCRATCH(a_cut_short_image_says_so),
        IN_SCRATCH(settings_name_the_executable),
        IN_SCRATCH(containers_get_their_converting_command),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
