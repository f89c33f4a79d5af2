/* libarchive reads the directories and says where each file starts. It can only go forwards, so the files
 * themselves, each one run of sectors, are then read straight from the image. */
#include <archive.h>
#include <archive_entry.h>
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "ref/disc_state.h"

enum {
    FILE_LIMIT = 100000,
    DIRECTORY_BYTES_LIMIT = 256 << 20,
    FIRST_DESCRIPTOR = 16 * EEP_SECTOR,
    DESCRIPTORS_END = 32 * EEP_SECTOR,
    VOLUME_SIZE_FIELD = 80,
    STRUCTURE_VERSION_FIELD = 881,
};

typedef struct {
    int fd;
    int64_t position;
    int64_t bytes_read;
    uint8_t block[DESCRIPTORS_END];
} image_reader;

/* libarchive holds a volume descriptor to the letter of the standard, and a console does not. Retail discs
 * state a volume smaller than their files; the size of the image is the only bound that counts, and it is
 * checked when a file is read. Mastering tools also leave marks in the reserved fields. */
static void relax_descriptors(uint8_t *start, size_t size)
{
    static const uint8_t both_endians[] = {0xFF, 0xFF, 0xFF, 0x7F, 0x7F, 0xFF, 0xFF, 0xFF};
    static const struct {
        size_t offset, size;
    } reserved[] = {{7, 1}, {72, 8}, {88, 32}, {882, 1}, {1395, 653}};
    for (size_t at = FIRST_DESCRIPTOR; at + EEP_SECTOR <= size; at += EEP_SECTOR) {
        uint8_t *descriptor = start + at;
        bool primary = memcmp(descriptor, "\1CD001", 6) == 0;
        if (primary || memcmp(descriptor, "\2CD001", 6) == 0) {
            memcpy(descriptor + VOLUME_SIZE_FIELD, both_endians, sizeof both_endians);
        }
        if (primary) {
            descriptor[STRUCTURE_VERSION_FIELD] = 1;
            for (size_t i = 0; i < EEP_COUNT(reserved); i++) {
                memset(descriptor + reserved[i].offset, 0, reserved[i].size);
            }
        }
    }
}

static la_ssize_t read_block(struct archive *archive, void *data, const void **block)
{
    image_reader *reader = data;
    if (reader->bytes_read > DIRECTORY_BYTES_LIMIT) {
        archive_set_error(archive, EFBIG, "more than the limit of %d MB of directories",
                          DIRECTORY_BYTES_LIMIT >> 20);
        return -1;
    }
    bool first = reader->position == 0;
    ssize_t got =
        pread(reader->fd, reader->block, first ? sizeof reader->block : EEP_SECTOR, reader->position);
    if (got < 0) {
        archive_set_error(archive, errno, "%s", strerror(errno));
        return -1;
    }
    if (first) {
        relax_descriptors(reader->block, (size_t)got);
    }
    reader->position += got;
    reader->bytes_read += got;
    *block = reader->block;
    return got;
}

static la_int64_t skip_bytes(struct archive *archive, void *data, la_int64_t count)
{
    (void)archive;
    ((image_reader *)data)->position += count;
    return count;
}

static size_t find_name(const eep_iso_index *index, const char *name)
{
    char *plain = eep_disc_plain_name(name);
    size_t number = eep_names_find(&index->names, plain);
    free(plain);
    return number;
}

static void add_file(eep_iso_index *index, struct archive *archive, struct archive_entry *entry)
{
    const char *name = archive_entry_pathname(entry);
    if (!name || archive_entry_filetype(entry) != AE_IFREG) {
        return;
    }
    eep_extent extent = {(uint64_t)archive_filter_bytes(archive, 0), (uint64_t)archive_entry_size(entry)};
    size_t twin =
        archive_entry_hardlink(entry) ? find_name(index, archive_entry_hardlink(entry)) : EEP_NO_NAME;
    if (twin != EEP_NO_NAME) {
        extent = index->extents[twin];
    }
    char *plain = eep_disc_plain_name(name);
    size_t number = eep_names_add(&index->names, plain);
    free(plain);
    index->extents = eep_grow(index->extents, &index->capacity, number + 1, sizeof extent);
    index->extents[number] = extent;
}

static bool list_files(struct archive *archive, eep_iso_index *index, eep_error *err)
{
    for (size_t count = 0; count < FILE_LIMIT; count++) {
        struct archive_entry *entry = NULL;
        int status = archive_read_next_header(archive, &entry);
        if (status == ARCHIVE_EOF) {
            return true;
        }
        if (status < ARCHIVE_WARN) {
            return false;
        }
        /* After a warning, such as for a file that overlaps another, the position is not the file's. */
        if (status == ARCHIVE_OK) {
            add_file(index, archive, entry);
        }
    }
    return eep_fail(err, EEP_TOO_LARGE, "more than the limit of %d files", FILE_LIMIT);
}

bool eep_iso_read_index(int fd, eep_iso_index *index, eep_error *err)
{
    image_reader *reader = eep_alloc(1, sizeof *reader);
    reader->fd = fd;
    struct archive *archive = archive_read_new();
    archive_read_support_format_iso9660(archive);
    err->status = EEP_NO_ERROR;
    bool ok = archive_read_open2(archive, reader, NULL, read_block, skip_bytes, NULL) == ARCHIVE_OK &&
              list_files(archive, index, err);
    if (!ok && err->status == EEP_NO_ERROR) {
        const char *cause = archive_error_string(archive);
        eep_fail(err, EEP_BAD_INPUT,
                 "the image is damaged or cut short (%s); if it is whole, extract it and give the folder",
                 cause ? cause : "no directory");
    }
    archive_read_free(archive);
    free(reader);
    return ok;
}

void eep_iso_free(eep_iso_index *index)
{
    eep_names_free(&index->names);
    free(index->extents);
}
