/* Finds files by name in an ISO 9660 image (ECMA-119). Like a console, it reads only the directories on the
 * way to a file, and trusts neither the stated size of the volume nor the reserved fields, which retail discs
 * get wrong. */
#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "ref/disc_state.h"

enum {
    DIRECTORY_BYTES_LIMIT = 256 << 20,
    FIRST_DESCRIPTOR = 16,
    MOST_DESCRIPTORS = 16,
    PREGAP = 150, /* sectors before a CD's first track, which some tools keep */

    /* In a volume descriptor. */
    ESCAPES = 88,
    ROOT_RECORD = 156,

    /* In a directory record. */
    ATTRIBUTE_SECTORS = 1,
    FIRST_SECTOR = 2,
    DATA_LENGTH = 10,
    FLAGS = 25,
    INTERLEAVE_GAP = 27,
    NAME_LENGTH = 32,
    NAME = 33,

    IS_DIRECTORY = 0x02,
    IS_ASSOCIATED = 0x04,
    CONTINUES = 0x80,
};

static uint64_t place_of(const eep_image *image, uint64_t offset)
{
    return image->first + offset / EEP_SECTOR * image->stride + offset % EEP_SECTOR;
}

bool eep_image_read(const eep_image *image, uint64_t offset, void *bytes, size_t size, eep_error *err)
{
    for (size_t done = 0; done < size;) {
        size_t run = image->stride == EEP_SECTOR ? size : EEP_SECTOR - (offset + done) % EEP_SECTOR;
        ssize_t got = pread(image->fd, (char *)bytes + done, EEP_MIN(run, size - done),
                            (off_t)place_of(image, offset + done));
        if (got <= 0) {
            return got ? eep_fail(err, EEP_SYSTEM, "%s", strerror(errno))
                       : eep_fail(err, EEP_BAD_INPUT, "damaged or cut short: it has no byte %" PRIu64,
                                  place_of(image, offset + done));
        }
        done += (size_t)got;
    }
    return true;
}

bool eep_image_detect(eep_image *image)
{
    /* A raw sector may have sync (12 bytes), a header (4) and a mode 2 subheader (8) before its data, and
     * error correction and subchannel data (16 or 96) after it. */
    static const uint32_t strides[] = {EEP_SECTOR, 2056, 2064, 2332, 2336, 2340, 2352, 2368, 2448};
    static const uint32_t headers[] = {0, 4, 8, 12, 16, 24};
    for (uint32_t pregap = 0; pregap <= PREGAP; pregap += PREGAP) {
        for (size_t i = 0; i < EEP_COUNT(strides); i++) {
            for (size_t j = 0; j < EEP_COUNT(headers) && headers[j] + EEP_SECTOR <= strides[i]; j++) {
                eep_image tried = {image->fd, image->size, strides[i], pregap * strides[i] + headers[j]};
                char mark[5];
                eep_error ignored;
                if (eep_image_read(&tried, FIRST_DESCRIPTOR * EEP_SECTOR + 1, mark, sizeof mark, &ignored) &&
                    memcmp(mark, "CD001", sizeof mark) == 0) {
                    *image = tried;
                    return true;
                }
            }
        }
    }
    return false;
}

static uint64_t number_at(const uint8_t *bytes)
{
    uint32_t number = 0;
    memcpy(&number, bytes, sizeof number);
    return number;
}

static eep_extent extent_of(const uint8_t *record)
{
    return (eep_extent){(number_at(record + FIRST_SECTOR) + record[ATTRIBUTE_SECTORS]) * EEP_SECTOR,
                        number_at(record + DATA_LENGTH)};
}

/* The search for one name in one tree of directories. */
typedef struct {
    const eep_image *image;
    bool joliet; /* names are UTF-16, big-endian */
    uint64_t bytes_read;
} search;

static bool spells(const uint8_t *name, size_t length, bool joliet, const char *wanted)
{
    char text[UINT8_MAX + 1] = {0};
    for (size_t i = 0; i < length >> joliet; i++) {
        text[i] = (char)(!joliet ? name[i] : name[2 * i] ? '?' : name[2 * i + 1]);
    }
    char *plain = eep_disc_plain_name(text);
    bool same = strcmp(plain, wanted) == 0;
    free(plain);
    return same;
}

/* An image that was made from a folder has a long name, such as a symbol file's, only in its Joliet tree or
 * in a Rock Ridge NM entry after the short name. */
static bool is_named(const search *s, const uint8_t *record, const char *wanted)
{
    size_t at = NAME + (record[NAME_LENGTH] | 1U);
    while (at + 5 <= record[0] && record[at + 2] >= 5 && at + record[at + 2] <= record[0]) {
        if (memcmp(record + at, "NM", 2) == 0 &&
            spells(record + at + 5, record[at + 2] - 5U, false, wanted)) {
            return true;
        }
        at += record[at + 2];
    }
    return spells(record + NAME, record[NAME_LENGTH], s->joliet, wanted);
}

/* Replaces *extent, a directory, with that of its entry `wanted`. */
static bool enter(search *s, eep_extent *extent, const char *wanted, bool directory, eep_error *err)
{
    uint8_t sector[EEP_SECTOR];
    eep_extent parts = {0}; /* a file may have several records, one for each part */
    for (uint64_t done = 0; done < extent->size; done += EEP_SECTOR) {
        if ((s->bytes_read += EEP_SECTOR) > DIRECTORY_BYTES_LIMIT) {
            return eep_fail(err, EEP_TOO_LARGE, "more than the limit of %d MB of directories",
                            DIRECTORY_BYTES_LIMIT >> 20);
        }
        if (!eep_image_read(s->image, extent->offset + done, sector, sizeof sector, err)) {
            return false;
        }
        for (size_t at = 0; at + NAME < EEP_SECTOR && sector[at]; at += sector[at]) {
            const uint8_t *record = sector + at;
            if (at + record[0] > EEP_SECTOR || NAME + record[NAME_LENGTH] > record[0]) {
                continue; /* a damaged record, which is likely another file's */
            }
            if ((record[FLAGS] & (IS_DIRECTORY | IS_ASSOCIATED)) != (directory ? IS_DIRECTORY : 0) ||
                !is_named(s, record, wanted)) {
                continue;
            }
            eep_extent part = extent_of(record);
            if (record[INTERLEAVE_GAP] || (parts.size && part.offset != parts.offset + parts.size)) {
                return eep_fail(err, EEP_BAD_INPUT,
                                "%s is not in one piece; extract the image and give the folder", wanted);
            }
            parts = (eep_extent){part.offset - parts.size, parts.size + part.size};
            if (!(record[FLAGS] & CONTINUES)) {
                *extent = parts;
                return true;
            }
        }
    }
    return parts.size ? eep_fail(err, EEP_BAD_INPUT, "the directory for %s is damaged", wanted)
                      : eep_fail(err, EEP_NOT_FOUND, "no %s", wanted);
}

static bool follow(search *s, const char *name, eep_extent *extent, eep_error *err)
{
    char *path = eep_strdup(name);
    bool ok = true;
    for (char *rest = path; ok && rest;) {
        const char *part = strsep(&rest, "/");
        ok = (!*part && rest) || enter(s, extent, part, rest != NULL, err);
    }
    free(path);
    return ok;
}

bool eep_image_find(const eep_image *image, const char *name, eep_extent *extent, eep_error *err)
{
    search s = {.image = image};
    eep_fail(err, EEP_BAD_INPUT, "damaged: it has no primary volume descriptor");
    for (uint64_t i = FIRST_DESCRIPTOR; i < FIRST_DESCRIPTOR + MOST_DESCRIPTORS; i++) {
        uint8_t descriptor[EEP_SECTOR];
        if (!eep_image_read(image, i * EEP_SECTOR, descriptor, sizeof descriptor, err) ||
            descriptor[0] == UINT8_MAX) {
            return false;
        }
        s.joliet = memcmp(descriptor, "\2CD001", 6) == 0 && memcmp(descriptor + ESCAPES, "%/", 2) == 0;
        if (!s.joliet && memcmp(descriptor, "\1CD001", 6) != 0) {
            continue;
        }
        *extent = extent_of(descriptor + ROOT_RECORD);
        if (follow(&s, name, extent, err)) {
            uint64_t end = place_of(image, extent->offset + extent->size - 1) + 1;
            return !extent->size || end <= image->size ||
                   eep_fail(err, EEP_BAD_INPUT,
                            "the image is cut short: %s ends at byte %" PRIu64 " of %" PRIu64, name, end,
                            image->size);
        }
        if (s.joliet && err->status == EEP_BAD_INPUT) {
            return eep_fail(err, EEP_NOT_FOUND, "no %s", name); /* a console never reads that tree */
        }
        if (err->status != EEP_NOT_FOUND) {
            return false;
        }
    }
    return false;
}
