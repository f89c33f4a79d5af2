/* DATA.BIN: gzip members, found through an index in the executable. */
#ifndef EEP_REF_HACK_ARCHIVE_H
#define EEP_REF_HACK_ARCHIVE_H

#include <eeparity/disc.h>

#include <nettle/sha2.h>

#include "ref/hack/game.h"

typedef struct {
    uint32_t offset; /* from the start of its category */
    uint32_t packed_size, size;
} eep_hack_member;

/* Finds the scene file `stem` ("sd1") among the `size` bytes at the start of a category's records. */
bool eep_hack_archive_find(const uint8_t *records, size_t size, const char *stem, eep_hack_member *member,
                           eep_error *err);

/* Inflates the member that begins `packed` into *size bytes of `out`. Leaves in *packed_size and *size how
 * many bytes of each it used. */
bool eep_hack_archive_inflate(const char *stem, const uint8_t *packed, size_t *packed_size, uint8_t *out,
                              size_t *size, eep_error *err);

/* Fills in game->scenes, and adds each file that it reads to `hash`. `m` holds the game's program. */
void eep_hack_read_scenes(eep_hack_game *game, eep_machine *m, eep_disc *disc, struct sha256_ctx *hash,
                          eep_hack_problems *problems);

#endif
