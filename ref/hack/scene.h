/* Scene files (CCSF), read only as far as counting the dummy objects of each room model needs. */
#ifndef EEP_REF_HACK_SCENE_H
#define EEP_REF_HACK_SCENE_H

#include <eeparity/error.h>
#include <eeparity/hack.h>

#include "ref/hack/pool.h"

/* Real ones have a few megabytes. */
#define EEP_HACK_SCENE_LIMIT (64U << 20)

typedef struct {
    const eep_hack_model *models; /* one for each animation's name, sorted by it */
    size_t count;
    size_t doubtful; /* how many of them were malformed, and so may be miscounted */
} eep_hack_scene;

/* The result is kept in `pool`, and does not point into `bytes`. */
bool eep_hack_scene_scan(const void *bytes, size_t size, eep_hack_pool *pool, eep_hack_scene *scene,
                         eep_error *err);

/* NULL if the scene has no such model. */
const eep_hack_model *eep_hack_scene_find(const eep_hack_scene *scene, const char *name);

/* The dummy that the game asks for with this pattern, such as "OBJ_0ppi*"; else EEP_HACK_DUMMY_NAMES. */
eep_hack_dummy eep_hack_dummy_of_pattern(const char *pattern);

#endif
