/* What the stages of the field generator share. A field is 80 x 80 cells, each with a height; things are
 * placed on the coarser grid of 40 x 40 chips. */
#ifndef EEP_PORT_HACK_FIELD_H
#define EEP_PORT_HACK_FIELD_H

#include "port/hack/floats.h"
#include "port/hack/rng.h"
#include "port/hack/rules.h"
#include "port/hack/status.h"

enum {
    CELLS = EEP_HACK_FIELD_CELLS,
    CHIPS = EEP_HACK_FIELD_CHIPS,
    CELL_UNITS = 600,
    CHIP_UNITS = 1200,
    STORY_START_CHIP = 20, /* on both axes */
};

typedef struct {
    const eep_hack_field_input *input;
    const eep_hack_field_type *tables;
    int32_t executable_volume;
    eep_fpu_model model;
    hack_rng rng;
    eep_hack_field *field;
    vector entrance; /* its centre, or the origin if there is none */
    eep_hack_status status;
} field_builder;

/* A rectangle of chips. */
typedef struct {
    int x, y, width, height;
} site;

/* The stages, in order. Each returns false once it has set the builder's status. */
bool eep_hack_raise_hills(field_builder *b);
bool eep_hack_place_entrance(field_builder *b);
bool eep_hack_place_lake(field_builder *b);
bool eep_hack_scatter_objects(field_builder *b);

/* Flattens 3 cells for each of the site's chips, so more than its own ground, wrapping at the far edges. */
void eep_hack_level_site(eep_hack_field *field, site s);
void eep_hack_occupy_site(eep_hack_field *field, site s);
void eep_hack_hide_site(eep_hack_field *field, site s);

/* `check` by a plain offset, as the game reads and writes it: past a column's end lies the next column, and
 * past the last column `check2`. */
uint8_t *eep_hack_check_at(eep_hack_field *field, int x, int y);

vector eep_hack_site_centre(site s);
eep_f32 eep_hack_distance(const field_builder *b, vector from, vector to);

/* Returns the row, or NULL with the status set if the table lacks it or it cannot fit a field. */
const eep_hack_object_row *eep_hack_object_row_at(field_builder *b, const eep_hack_object_table *table,
                                                  int row);

/* Occupies the object's site and lists it with the objects or the scenery. */
void eep_hack_add_object(field_builder *b, eep_hack_object_kind kind, int row, site s, eep_f32 z);

/* An object row's flags. */
enum {
    LEVELS_GROUND = 2,
    LAKE_PIECE = 4,
    WANTS_EVEN_GROUND = 8,
};

static inline bool any_chip_set(const uint8_t (*grid)[CHIPS], site s)
{
    for (int x = s.x; x < s.x + s.width; x++) {
        for (int y = s.y; y < s.y + s.height; y++) {
            if (grid[x][y]) {
                return true;
            }
        }
    }
    return false;
}

static inline bool is_occupied(const eep_hack_field *field, site s)
{
    return any_chip_set(field->check, s);
}

static inline bool is_hilly(const eep_hack_field *field, site s)
{
    return any_chip_set(field->mnt, s);
}

/* A site never touches the last row or column of chips. */
static inline site draw_site(hack_rng *rng, int width, int height, const char *function)
{
    int x = draw(rng, CHIPS - width, function);
    int y = draw(rng, CHIPS - height, function);
    return (site){x, y, width, height};
}

static inline vector chip_middle(int x, int y)
{
    return eep_hack_site_centre((site){x, y, 1, 1});
}

#endif
