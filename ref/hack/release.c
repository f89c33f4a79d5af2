#include "ref/hack/release.h"

#include <inttypes.h>
#include <stdio.h>
#include <strings.h>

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
        snprintf(id.name, sizeof id.name, ".hack//%s (USA)", release->title);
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
