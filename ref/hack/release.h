/* Which disc this is. The figures are those that Toyz/piney_apples documents for the USA releases. */
#ifndef EEP_REF_HACK_RELEASE_H
#define EEP_REF_HACK_RELEASE_H

#include <eeparity/api.h>

typedef struct {
    int volume;
    const char *title, *executable;
    uint64_t executable_size, archive_size;
    uint32_t gp, overlay_address;
} eep_hack_release;

typedef struct {
    const eep_hack_release *release; /* NULL unless the executable has a release's name and size */
    char name[128];                  /* for verdicts; says "not the game" unless it is */
    char doubt[256];                 /* why it is not, as a clause, or "" */
} eep_hack_identity;

/* `has_files`: the disc has the game's overlay or its archive. */
eep_hack_identity eep_hack_identify(const char *executable, uint64_t size, bool has_files);

/* "Infection" to "Quarantine", for volumes 1 to 4. */
const char *eep_hack_volume_title(int volume);

#endif
