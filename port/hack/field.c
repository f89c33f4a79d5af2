/* WORLD::Init and WORLD::Generate: the order of a field's stages, and the small ones among them. */
#include "port/hack/field.h"

#include <string.h>

/* The game draws the weather's particles here. Only the number of steps matters to what follows. */
static void set_up_weather(hack_rng *rng, int32_t type, int32_t weather)
{
    int steps = type == 0 ? 112 : 0;
    if (type == 5 || type == 6) {
        steps = weather >= 4 ? 1600 : 700;
    }
    if (type == 2 || type == 3 || type == 5 || type == 6) {
        steps += 21;
    }
    for (int i = 0; i < steps; i++) {
        rng_step(rng, 0, "WORLD::Init");
    }
}

eep_hack_rng eep_hack_init_field(uint32_t seed, int32_t type, int32_t weather,
                                 const eep_hack_observer *observer)
{
    hack_rng rng = rng_start(seed, observer);
    set_up_weather(&rng, type, weather);
    return rng.state;
}

static void roughen_ground(field_builder *b)
{
    for (int x = 0; x < CELLS; x++) {
        for (int y = 0; y < CELLS; y++) {
            b->field->heights[x][y] = whole(draw(&b->rng, 64, "FIELD::MakeField"));
        }
    }
}

/* Calling the surroundings a hill keeps real hills away. */
static void reserve_story_start(eep_hack_field *field)
{
    for (int x = STORY_START_CHIP - 1; x <= STORY_START_CHIP + 1; x++) {
        for (int y = STORY_START_CHIP - 1; y <= STORY_START_CHIP + 1; y++) {
            field->check[x][y] = 1;
            field->mnt[x][y] = 1;
        }
    }
    eep_hack_level_site(field, (site){STORY_START_CHIP, STORY_START_CHIP, 1, 1});
}

static bool lay_covers(field_builder *b)
{
    if (!is_drawable(b->tables->cover_mesh_count)) {
        return is_invalid(&b->status, "the list of cover meshes is empty");
    }
    eep_hack_field *field = b->field;
    for (int x = 0; x < CHIPS; x++) {
        for (int y = 0; y < CHIPS; y++) {
            if (field->check2[x][y] == 1 || field->check3[x][y]) {
                continue;
            }
            int quadrant = draw(&b->rng, 4, "WORLD::SetCover");
            int mesh = draw(&b->rng, (int)b->tables->cover_mesh_count, "WORLD::SetCover");
            field->covers[field->cover_count++] =
                (eep_hack_cover){(uint8_t)x, (uint8_t)y, (uint8_t)quadrant, b->tables->cover_meshes[mesh]};
        }
    }
    return true;
}

static bool has_room_to_start(eep_hack_field *field, int x, int y)
{
    return !*eep_hack_check_at(field, x, y) && !*eep_hack_check_at(field, x, y + 1) &&
           !*eep_hack_check_at(field, x + 1, y) && !*eep_hack_check_at(field, x + 1, y + 1);
}

static bool is_far_enough_from_entrance(const field_builder *b, int x, int y)
{
    return b->input->event == NO_EVENT || b->input->protect == 0 ||
           below(b->model, f32(7000), eep_hack_distance(b, chip_middle(x, y), b->entrance));
}

/* Each free chip in turn has a 4% chance, so the start is nearly always in the first rows. A story area runs
 * the scan too and ignores its answer. */
static bool choose_start(field_builder *b)
{
    bool any_chip_suits = true;
    while (any_chip_suits && !rng_is_spent(&b->rng)) {
        any_chip_suits = false;
        for (int i = 0; i < CHIPS * CHIPS; i++) {
            int x = i % CHIPS, y = i / CHIPS;
            if (!has_room_to_start(b->field, x, y)) {
                continue;
            }
            bool suits = is_far_enough_from_entrance(b, x, y);
            any_chip_suits |= suits;
            if (draw(&b->rng, 100, "WORLD::Generate") >= 96 && suits) {
                vector start = b->input->event == NO_EVENT ? chip_middle(x, y)
                                                           : chip_middle(STORY_START_CHIP, STORY_START_CHIP);
                b->field->start[0] = start.x;
                b->field->start[1] = start.y;
                return true;
            }
        }
    }
    return hangs(&b->status, "no chip can be the start");
}

static bool generate(field_builder *b, const eep_hack_tables *tables)
{
    const eep_hack_field_input *input = b->input;
    if (input->type < 0 || input->type >= EEP_HACK_FIELD_TYPES || input->type == FIELDLESS_TYPE) {
        return is_invalid(&b->status, "the field type is not one of 0 to 3 and 5 to 10");
    }
    if (input->ground < 0 || input->ground > 2 || input->object < 0 || input->object > 2) {
        return is_invalid(&b->status, "ground or object is outside 0 to 2");
    }
    b->tables = &tables->field_types[input->type];

    set_up_weather(&b->rng, input->type, input->weather);
    b->field->init_draws = b->rng.state.count;
    roughen_ground(b);
    if (input->event != NO_EVENT) {
        reserve_story_start(b->field);
    }
    return eep_hack_raise_hills(b) && eep_hack_place_entrance(b) && eep_hack_place_lake(b) &&
           eep_hack_scatter_objects(b) && lay_covers(b) && choose_start(b);
}

eep_hack_status eep_hack_generate_field(const eep_hack_tables *tables, const eep_hack_field_input *input,
                                        eep_fpu_model model, const eep_hack_observer *observer,
                                        eep_hack_field *field)
{
    field_builder b = {.input = input,
                       .executable_volume = tables->volume,
                       .model = model,
                       .rng = rng_start(input->seed, observer),
                       .field = field,
                       .status = HACK_SUCCESS};
    memset(field, 0, sizeof *field);
    generate(&b, tables);
    field->rng = b.rng.state;
    return b.status;
}
