#include "ref/hack/release.h"

#include <inttypes.h>
#include <stdio.h>
#include <strings.h>

#include "ref/hack/game.h"

static const eep_hack_release releases[] = {
    {1, "Infection", "SLUS_202.67", 19223388, 136665088, 0x0037faf0, 0x00400800},
    {2, "Mutation", "SLUS_205.62", 2669392, 138172416, 0x00392a70, 0x00413800},
    {3, "Outbreak", "SLUS_205.63", 2649808, 142372864, 0x0038ddf0, 0x0040f200},
    {4, "Quarantine", "SLUS_205.64", 1546192, 142372864, 0x00280770, 0x00301b00},
};

const char *eep_hack_volume_title(int volume)
{
    return releases[volume - 1].title;
}

/* An executable is named for its disc's serial number, whose letters give the region. */
static const char *foreign_region(const char *executable)
{
    static const struct {
        const char *prefix, *region;
    } regions[] = {
        {"SLES_", "Europe"}, {"SCES_", "Europe"}, {"SLPS_", "Japan"}, {"SLPM_", "Japan"}, {"SCPS_", "Japan"},
        {"SLKA_", "Korea"},  {"SCKA_", "Korea"},  {"SLAJ_", "Asia"},  {"SCAJ_", "Asia"},
    };
    for (size_t i = 0; i < EEP_COUNT(regions); i++) {
        if (strncasecmp(executable, regions[i].prefix, 5) == 0) {
            return regions[i].region;
        }
    }
    return NULL;
}

static const eep_hack_release *release_named(const char *executable)
{
    for (size_t i = 0; i < EEP_COUNT(releases); i++) {
        if (strcasecmp(executable, releases[i].executable) == 0) {
            return &releases[i];
        }
    }
    return NULL;
}

eep_hack_identity eep_hack_identify(const char *executable, uint64_t size, bool has_files)
{
    eep_hack_identity id = {0};
    const eep_hack_release *release = release_named(executable);
    const char *region = foreign_region(executable);
    if (release && size == release->executable_size) {
        id.release = release;
        snprintf(id.name, sizeof id.name, "%s with other contents (not the game)", release->executable);
    } else if (release) {
        snprintf(id.name, sizeof id.name, "%s of another revision (not the game)", release->executable);
        snprintf(id.doubt, sizeof id.doubt,
                 "%s has %" PRIu64 " bytes, not the %" PRIu64 " of .hack//%s (USA), so it is %s",
                 release->executable, size, release->executable_size, release->title,
                 size < release->executable_size ? "another revision or cut short" : "another revision");
    } else if (!has_files) {
        snprintf(id.name, sizeof id.name, "%.64s, another game (not the game)", executable);
        snprintf(id.doubt, sizeof id.doubt,
                 "%.64s is none of the four .hack executables (SLUS_202.67, SLUS_205.62 to SLUS_205.64), "
                 "so this seems to be another game%s",
                 executable, region ? ", and of another region" : "");
    } else if (region) {
        snprintf(id.name, sizeof id.name, "%.64s of another region, %s (not the game)", executable, region);
        snprintf(id.doubt, sizeof id.doubt,
                 "%.64s is from another region (%s), and only the USA releases are known", executable,
                 region);
    } else {
        snprintf(id.name, sizeof id.name, "%.64s (not the game)", executable);
    }
    return id;
}

size_t eep_hack_known_addresses(const eep_hack_game *game, eep_hack_figure out[EEP_HACK_KNOWN_ADDRESSES])
{
    const eep_hack_release *release = game->identity.release;
    size_t segment_count = 0;
    const eep_segment *segments = eep_program_segments(game->program, &segment_count);
    size_t count = 0;
    /* These two are read from the disc's own files, so no symbol file changes them. */
    out[count++] = (eep_hack_figure){"$gp", game->own_gp, release->gp};
    out[count++] = (eep_hack_figure){"the overlay's address", segments[segment_count - 1].address,
                                     release->overlay_address};

    const eep_hack_addresses *at = &game->at;
    const eep_symbol *fieldrand = eep_program_find(game->program, "fieldrand__FUi");
    const eep_hack_figure infection[EEP_HACK_KNOWN_ADDRESSES - 2] = {
        {"seed", at->seed, 0x00377d20},
        {"randcnt", at->randcnt, 0x00378a80},
        {"fieldrand", fieldrand ? fieldrand->address : 0, 0x0019c460},
        {"WORLD_MAN::SimGenerateCode", at->sim_generate_code, 0x0019e5c0},
        {"WORLD::Init", at->world_init, 0x005a4cd0},
        {"WORLD::Generate", at->world_generate, 0x005a6da0},
        {"its last call of SetStartPos", at->last_start_call, 0x005a7620},
        {"DUNGEON::Generate", at->dungeon_generate, 0x005c12a0},
    };
    for (size_t i = 0; i < EEP_COUNT(infection) && release->volume == 1; i++) {
        /* A missing symbol is reported by whatever needs it, and says nothing about the disc. */
        if (infection[i].found) {
            out[count++] = infection[i];
        }
    }
    return count;
}

void eep_hack_confirm_identity(eep_hack_game *game)
{
    eep_hack_identity *id = &game->identity;
    if (!id->release) {
        return;
    }
    eep_hack_figure figures[EEP_HACK_KNOWN_ADDRESSES];
    size_t count = eep_hack_known_addresses(game, figures);
    for (const eep_hack_figure *f = figures; f < figures + count; f++) {
        if (f->found != f->known) {
            snprintf(id->doubt, sizeof id->doubt,
                     "%s has the name and size of .hack//%s (USA), but %s is 0x%08" PRIx64
                     ", not 0x%08" PRIx64,
                     id->release->executable, id->release->title, f->what, f->found, f->known);
            return;
        }
    }
    id->is_game = true;
    snprintf(id->name, sizeof id->name, ".hack//%s (USA)", id->release->title);
}
