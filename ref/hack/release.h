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
    bool is_game;                    /* it has that release's addresses too */
    char name[128];                  /* for verdicts; says "not the game" unless it is */
    char doubt[256];                 /* why it is not, as a clause, or "" */
} eep_hack_identity;

/* What the executable's name and size say, which is never enough to make it the game.
 * `has_files`: the disc has the game's overlay or its archive. */
eep_hack_identity eep_hack_identify(const char *executable, uint64_t size, bool has_files);

typedef struct {
    const char *what;
    int64_t found, known;
} eep_hack_figure;

enum {
    EEP_HACK_KNOWN_ADDRESSES = 10
};

struct eep_hack_game;

/* For a game that has a program and a release: lists the addresses known for it, and returns how many. */
size_t eep_hack_known_addresses(const struct eep_hack_game *game,
                                eep_hack_figure out[EEP_HACK_KNOWN_ADDRESSES]);

/* Settles the identity of a game whose addresses have been found. */
void eep_hack_confirm_identity(struct eep_hack_game *game);

/* "Infection" to "Quarantine", for volumes 1 to 4. */
const char *eep_hack_volume_title(int volume);

#endif
