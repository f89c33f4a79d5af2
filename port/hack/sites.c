/* Marking, measuring and building on a field's sites. */
#include "port/hack/field.h"

#include <string.h>

void eep_hack_level_site(eep_hack_field *field, site s)
{
    for (int i = 0; i < 3 * s.width; i++) {
        for (int j = 0; j < 3 * s.height; j++) {
            field->heights[(2 * s.x + i) % CELLS][(2 * s.y + j) % CELLS] = f32(0);
        }
    }
}

uint8_t *eep_hack_check_at(eep_hack_field *field, int x, int y)
{
    int column = x + y / CHIPS;
    return column < CHIPS ? &field->check[column][y % CHIPS] : &field->check2[column - CHIPS][y % CHIPS];
}

/* A lake or a piece of a tree row is not fitted by its own size, so a large one can reach over the edge. No
 * known table has one; that it spills as the game's reads do is a guess. */
void eep_hack_occupy_site(eep_hack_field *field, site s)
{
    for (int x = s.x; x < s.x + s.width; x++) {
        for (int y = s.y; y < s.y + s.height; y++) {
            *eep_hack_check_at(field, x, y) = 1;
        }
    }
}

void eep_hack_hide_site(eep_hack_field *field, site s)
{
    for (int x = s.x; x < s.x + s.width; x++) {
        memset(&field->check3[x][s.y], 1, (size_t)s.height);
    }
}

/* The game computes this in floats, but every step is exact. */
vector eep_hack_site_centre(site s)
{
    return (vector){whole(CHIP_UNITS * s.x + CHIP_UNITS * s.width / 2),
                    whole(CHIP_UNITS * s.y + CHIP_UNITS * s.height / 2), f32(0)};
}

/* The first two volumes call the C library's root, which rounds to nearest; the later two use sqrt.s. */
eep_f32 eep_hack_distance(const field_builder *b, vector from, vector to)
{
    vector d = difference(b->model, from, to);
    return eep_f32_sqrt(b->executable_volume >= 3 ? b->model : EEP_FPU_IEEE, dot(b->model, d, d));
}

const eep_hack_object_row *eep_hack_object_row_at(field_builder *b, const eep_hack_object_table *table,
                                                  int row)
{
    if ((size_t)row >= table->count) {
        is_invalid(&b->status, "an object table lacks a row that the field needs");
        return NULL;
    }
    const eep_hack_object_row *object = &table->rows[row];
    if (object->width < 0 || object->width >= CHIPS || object->height < 0 || object->height >= CHIPS) {
        is_invalid(&b->status, "an object's width or height is outside 0 to 39 chips");
        return NULL;
    }
    return object;
}

static int corner_index(const eep_hack_object *object)
{
    return CHIPS * object->chip_x + object->chip_y;
}

/* The game keeps one pointer for each chip, so scenery comes out in chip order and a second piece on a chip
 * replaces the first. */
static void insert_scenery(eep_hack_field *field, eep_hack_object object)
{
    size_t place = field->scenery_count;
    while (place > 0 && corner_index(&field->scenery[place - 1]) >= corner_index(&object)) {
        place--;
    }
    if (place == field->scenery_count || corner_index(&field->scenery[place]) != corner_index(&object)) {
        memmove(&field->scenery[place + 1], &field->scenery[place],
                (field->scenery_count - place) * sizeof object);
        field->scenery_count++;
    }
    field->scenery[place] = object;
}

void eep_hack_add_object(field_builder *b, eep_hack_object_kind kind, int row, site s, eep_f32 z)
{
    eep_hack_object object = {.kind = kind,
                              .row = row,
                              .chip_x = s.x,
                              .chip_y = s.y,
                              .cell_x = 2 * s.x + s.width,
                              .cell_y = 2 * s.y + s.height,
                              .z = z};
    eep_hack_occupy_site(b->field, s);
    if (kind == EEP_HACK_BASE || kind == EEP_HACK_TREE) {
        insert_scenery(b->field, object);
    } else {
        b->field->objects[b->field->object_count++] = object;
    }
}
