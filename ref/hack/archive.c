#include "ref/hack/archive.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#define ZLIB_CONST
#include <zlib.h>

#include "base/memory.h"

enum {
    DUNGEON_CATEGORY = 17,
    RECORD_SIZE = 44,
    RECORD_NAME = 32,
    MAX_RECORDS = 65536,
    SECTOR = 2048,
    GZIP_WINDOW = 16 + MAX_WBITS,
};

static const char foreign[] = "is it damaged, or from another disc than the executable?";

bool eep_hack_archive_find(const uint8_t *records, size_t size, const char *stem, eep_hack_member *member,
                           eep_error *err)
{
    static const uint8_t last[RECORD_SIZE];
    char name[RECORD_NAME + 1];
    snprintf(name, sizeof name, "%s.CCS", stem);
    for (size_t i = 0; i < size / RECORD_SIZE && i < MAX_RECORDS; i++) {
        const uint8_t *record = records + i * RECORD_SIZE;
        if (memcmp(record, last, RECORD_SIZE) == 0) {
            break;
        }
        if (strncasecmp((const char *)record, name, RECORD_NAME) == 0) {
            *member = (eep_hack_member){eep_word_at(record + 32), eep_word_at(record + 36),
                                        eep_word_at(record + 40)};
            if (member->size > EEP_HACK_SCENE_LIMIT || member->packed_size > EEP_HACK_SCENE_LIMIT) {
                return eep_fail(err, EEP_TOO_LARGE, "the index gives it %u bytes, %u packed; the limit is %u",
                                member->size, member->packed_size, EEP_HACK_SCENE_LIMIT);
            }
            return true;
        }
    }
    return eep_fail(err, EEP_NOT_FOUND, "it is not in category %d of the executable's index, categoryFDTbl",
                    DUNGEON_CATEGORY);
}

bool eep_hack_archive_inflate(const char *stem, const uint8_t *packed, size_t *packed_size, uint8_t *out,
                              size_t *size, eep_error *err)
{
    char name[64] = "";
    gz_header header = {.name = (Bytef *)name, .name_max = sizeof name - 1};
    z_stream z = {.next_in = packed, .avail_in = *packed_size, .next_out = out, .avail_out = *size};
    if (inflateInit2(&z, GZIP_WINDOW) != Z_OK) {
        return eep_fail(err, EEP_SYSTEM, "zlib could not start");
    }
    inflateGetHeader(&z, &header);
    int status = inflate(&z, Z_FINISH);
    const char *complaint = z.msg ? z.msg : "longer than the index says";
    inflateEnd(&z);
    if (status != Z_STREAM_END) {
        return eep_fail(err, EEP_BAD_INPUT, "there is no sound gzip member where the index puts it (%s); %s",
                        complaint, foreign);
    }
    name[strcspn(name, ".")] = '\0';
    if (name[0] && strcasecmp(name, stem) != 0) {
        return eep_fail(err, EEP_BAD_INPUT, "another file lies where the index puts it; %s", foreign);
    }
    *packed_size = z.total_in;
    *size = z.total_out;
    return true;
}

typedef struct {
    eep_hack_game *game;
    eep_disc *disc;
    struct sha256_ctx *hash;
    const uint8_t *records;
    size_t records_size;
    uint64_t start; /* of the dungeons' category */
} archive;

static bool read_scene(const archive *a, const char *stem, eep_hack_pool *scratch, eep_hack_scene *scene,
                       eep_error *err)
{
    eep_hack_member member = {0};
    if (!eep_hack_archive_find(a->records, a->records_size, stem, &member, err)) {
        return false;
    }
    uint64_t total = a->game->archive_size;
    uint64_t offset = a->start + member.offset;
    if (a->start > total || offset + member.packed_size > total) {
        return eep_fail(err, EEP_BAD_INPUT,
                        "it should end at byte %" PRIu64 " of a %" PRIu64
                        "-byte file; is the archive cut short, or from another disc?",
                        offset + member.packed_size, total);
    }
    /* gzip knows where a member ends and checks it, so the index's sizes need only be about right. */
    size_t packed_size = member.packed_size + SECTOR;
    packed_size = packed_size < total - offset ? packed_size : total - offset;
    size_t size = member.size + SECTOR;
    uint8_t *packed = eep_hack_take(scratch, packed_size, 1);
    uint8_t *bytes = eep_hack_take(scratch, size, 1);
    if (!eep_disc_read(a->disc, EEP_HACK_ARCHIVE, offset, packed, packed_size, err) ||
        !eep_hack_archive_inflate(stem, packed, &packed_size, bytes, &size, err)) {
        return false;
    }
    sha256_update(a->hash, packed_size, packed);
    return eep_hack_scene_scan(bytes, size, &a->game->pool, scene, err);
}

void eep_hack_read_scenes(eep_hack_game *game, eep_machine *m, eep_disc *disc, struct sha256_ctx *hash,
                          eep_hack_problems *problems)
{
    const eep_symbol *names = eep_hack_need(game->program, "DungeonName", problems);
    const eep_symbol *lists = eep_hack_need(game->program, "categoryFDTbl", problems);
    const eep_symbol *starts = eep_hack_need(game->program, "cateCDOfsTbl", problems);
    if (!names || !lists || !starts) {
        return;
    }
    eep_machine_reset(m);
    archive a = {.game = game, .disc = disc, .hash = hash};
    uint32_t records = eep_machine_load32(m, lists->address + 4 * DUNGEON_CATEGORY);
    a.records_size = records < EEP_RAM_SIZE ? EEP_RAM_SIZE - records : 1;
    a.records = eep_machine_view(m, records, a.records_size);
    a.start = eep_machine_load64(m, starts->address + 8 * DUNGEON_CATEGORY);
    const char *stems[EEP_HACK_DUNGEON_TYPES];
    for (int type = 0; type < EEP_HACK_DUNGEON_TYPES; type++) {
        stems[type] = eep_machine_text(m, eep_machine_load32(m, names->address + 8 * type + 4));
    }
    if (eep_machine_failure(m)) {
        eep_hack_problem(problems, EEP_BAD_INPUT,
                         "the tables DungeonName and categoryFDTbl cannot be read: %s",
                         eep_machine_failure(m)->cause);
        return;
    }
    for (int type = 0; type < EEP_HACK_DUNGEON_TYPES; type++) {
        eep_hack_pool scratch = {0};
        eep_error err;
        if (!read_scene(&a, stems[type], &scratch, &game->scenes[type], &err)) {
            eep_fail_within(&err, "%s: scene file %.32s of dungeon type %d", EEP_HACK_ARCHIVE, stems[type],
                            type);
            eep_hack_report(problems, &err);
        }
        eep_hack_pool_free(&scratch);
    }
}
