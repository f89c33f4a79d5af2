/* The many objects of a field: key objects, sub objects, base objects and trees. */
#include "port/hack/field.h"

#include <string.h>

enum {
    MAX_FAILURES = 300, /* for a whole kind; the last one leaves the rest of it unplaced */
    TREE_ROWS_TYPE = 1,
    SPARSE_TYPE = 7,
};

/* The heights before any of these objects levelled its ground: the game's InitQuad. */
typedef struct {
    eep_f32 cells[CELLS][CELLS];
} frozen_heights;

typedef struct {
    eep_hack_object_kind kind;
    const eep_hack_object_table *table;
    int count;
    const char *function;
} object_batch;

static bool is_uneven(eep_fpu_model m, const frozen_heights *frozen, site s)
{
    eep_f32 lowest = frozen->cells[2 * s.x][2 * s.y], highest = lowest;
    for (int x = 2 * s.x; x <= 2 * (s.x + s.width); x++) {
        for (int y = 2 * s.y; y <= 2 * (s.y + s.height); y++) {
            lowest = eep_f32_min(lowest, frozen->cells[x][y]);
            highest = eep_f32_max(highest, frozen->cells[x][y]);
        }
    }
    return below(m, f32(64), sub(m, highest, lowest));
}

static bool suits_object(const field_builder *b, const frozen_heights *frozen, uint32_t flags, site s)
{
    if (is_occupied(b->field, s)) {
        return false;
    }
    if (flags & (LEVELS_GROUND | LAKE_PIECE)) {
        return !is_hilly(b->field, s);
    }
    if (flags & WANTS_EVEN_GROUND) {
        return !is_hilly(b->field, s) && !is_uneven(b->model, frozen, s);
    }
    return true;
}

/* Prepares the ground, and returns the height at which the object stands. */
static eep_f32 settle_object(field_builder *b, eep_hack_object_kind kind, uint32_t flags, site s)
{
    if (flags & LEVELS_GROUND || (kind == EEP_HACK_SUB && flags & LAKE_PIECE)) {
        eep_hack_level_site(b->field, s);
        eep_hack_hide_site(b->field, s);
        return f32(0);
    }
    vector centre = eep_hack_site_centre(s);
    return eep_hack_ground_height(b->field, b->model, centre.x, centre.y);
}

static bool scatter(field_builder *b, const frozen_heights *frozen, const object_batch *batch)
{
    if (!is_drawable(batch->table->count)) {
        return is_invalid(&b->status, "a table of objects to scatter is empty");
    }
    int failures = 0;
    for (int placed = 0; placed < batch->count; placed++) {
        int row = draw(&b->rng, (int)batch->table->count, batch->function);
        const eep_hack_object_row *object = eep_hack_object_row_at(b, batch->table, row);
        if (!object) {
            return false;
        }
        site s = draw_site(&b->rng, object->width, object->height, batch->function);
        while (!suits_object(b, frozen, object->flags, s)) {
            if (++failures == MAX_FAILURES) {
                return true;
            }
            s = draw_site(&b->rng, object->width, object->height, batch->function);
        }
        eep_hack_add_object(b, batch->kind, row, s, settle_object(b, batch->kind, object->flags, s));
    }
    return true;
}

/* The table holds two left ends, two middle pieces and a right end. */
static bool plant_tree_row(field_builder *b, const object_batch *batch, site s)
{
    eep_hack_level_site(b->field, s);
    eep_hack_hide_site(b->field, s);
    for (int i = 0; i < s.width; i++) {
        int row = i == s.width - 1 ? 4 : draw(&b->rng, 2, batch->function) + (i == 0 ? 0 : 2);
        const eep_hack_object_row *piece = eep_hack_object_row_at(b, batch->table, row);
        if (!piece) {
            return false;
        }
        eep_hack_add_object(b, EEP_HACK_TREE, row, (site){s.x + i, s.y, piece->width, piece->height}, f32(0));
    }
    return true;
}

static bool scatter_tree_rows(field_builder *b, const object_batch *batch)
{
    int failures = 0;
    for (int placed = 0; placed < batch->count; placed++) {
        int length = draw(&b->rng, 3, batch->function) + 3;
        site s = draw_site(&b->rng, length, 1, batch->function);
        while (is_hilly(b->field, s) || is_occupied(b->field, s)) {
            if (++failures == MAX_FAILURES) {
                return true;
            }
            s = draw_site(&b->rng, length, 1, batch->function);
        }
        if (!plant_tree_row(b, batch, s)) {
            return false;
        }
    }
    return true;
}

/* The float model shows here: 0.9 is stored a little low and the EE truncates, so 20 x 0.9 is 17. */
static int thinned(const field_builder *b, int count)
{
    static const float share_by_object[] = {0.8F, 0.9F, 1.0F};
    return truncated(mul(b->model, whole(count), f32(share_by_object[b->input->object])));
}

bool eep_hack_scatter_objects(field_builder *b)
{
    frozen_heights frozen;
    memcpy(frozen.cells, b->field->heights, sizeof frozen.cells);

    const eep_hack_field_type *tables = b->tables;
    bool sparse = b->input->type == SPARSE_TYPE, in_rows = b->input->type == TREE_ROWS_TYPE;
    const object_batch keys = {EEP_HACK_KEY, &tables->key, thinned(b, sparse ? 10 : 20),
                               "WORLD::SetKeyObject"};
    const object_batch subs = {EEP_HACK_SUB, &tables->sub, thinned(b, 30), "WORLD::SetSubObject"};
    const object_batch bases = {EEP_HACK_BASE, &tables->base, thinned(b, sparse ? 11 : 35),
                                "WORLD::SetBaseObject"};
    int tree_count = sparse ? 17 : 35;
    const object_batch trees = {EEP_HACK_TREE, &tables->tree, thinned(b, in_rows ? 5 : tree_count),
                                "WORLD::SetTreeObject"};
    return scatter(b, &frozen, &keys) && scatter(b, &frozen, &subs) && scatter(b, &frozen, &bases) &&
           (in_rows ? scatter_tree_rows(b, &trees) : scatter(b, &frozen, &trees));
}
