/* The dungeon's entrance and the lake. The game draws sites for these until one passes, however long that
 * takes, so this is where a field can hang. */
#include "port/hack/field.h"

typedef struct {
    int width, height;
    bool (*passes)(const field_builder *b, site s);
    const char *function;
    const char *hang_reason;
} site_search;

enum {
    FIRST_DOUBT = 1024,   /* a search is analysed after this many tries, and whenever they have doubled */
    LOW_BITS_PERIOD = 32, /* the largest power of two that divides a bound below 40 */
};

static int lowest_set_bit(int n)
{
    return n & -n;
}

/* Whether a site passes among every `step_x`-th column from `x` and every `step_y`-th row from `y`. */
static bool any_site_passes(const field_builder *b, const site_search *search, int x, int step_x, int y,
                            int step_y)
{
    for (site s = {x, y, search->width, search->height}; s.x < CHIPS - s.width; s.x += step_x) {
        for (s.y = y; s.y < CHIPS - s.height; s.y += step_y) {
            if (search->passes(b, s)) {
                return true;
            }
        }
    }
    return false;
}

/* A good site may exist and still never be drawn: an even bound keeps the state's low bits, and those repeat.
 * With two even bounds, x and y each keep their parity for ever. A fold disturbs all bits but the lowest. */
static bool can_still_succeed(const field_builder *b, const site_search *search)
{
    int longest_step = eep_hack_rng_folds_in_time(&b->rng) ? 2 : LOW_BITS_PERIOD;
    int step_x = lowest_set_bit((CHIPS - search->width) | longest_step);
    int step_y = lowest_set_bit((CHIPS - search->height) | longest_step);
    hack_rng preview = rng_start(b->rng.state.seed, NULL);
    while (preview.state.count < LOW_BITS_PERIOD) {
        site s = draw_site(&preview, search->width, search->height, search->function);
        if (any_site_passes(b, search, s.x % step_x, step_x, s.y % step_y, step_y)) {
            return true;
        }
    }
    return false;
}

static bool find_site(field_builder *b, const site_search *search, site *found)
{
    for (int tries = 1;; tries++) {
        *found = draw_site(&b->rng, search->width, search->height, search->function);
        if (search->passes(b, *found)) {
            return true;
        }
        bool in_doubt = tries >= FIRST_DOUBT && tries == lowest_set_bit(tries);
        if ((in_doubt && !can_still_succeed(b, search)) || rng_is_spent(&b->rng)) {
            return hangs(&b->status, search->hang_reason);
        }
    }
}

static bool is_open_ground(const field_builder *b, site s)
{
    return !is_hilly(b->field, s) && !is_occupied(b->field, s);
}

/* A story area's entrance is a walk away from the start, except in the game's very first area. */
static bool suits_entrance(const field_builder *b, site s)
{
    if (!is_open_ground(b, s)) {
        return false;
    }
    if (b->input->event == NO_EVENT) {
        return true;
    }
    eep_f32 distance =
        eep_hack_distance(b, chip_middle(STORY_START_CHIP, STORY_START_CHIP), eep_hack_site_centre(s));
    return below(b->model, distance, f32(8000)) == (b->input->event == 14);
}

static bool has_entrance(int32_t event)
{
    static const struct {
        int32_t first, last;
    } without[] = {{28, 28}, {39, 42}, {53, 57}, {78, 82}, {109, 113}};
    for (size_t i = 0; i < EEP_COUNT(without); i++) {
        if (event >= without[i].first && event <= without[i].last) {
            return false;
        }
    }
    return true;
}

bool eep_hack_place_entrance(field_builder *b)
{
    if (!has_entrance(b->input->event)) {
        return true;
    }
    const eep_hack_object_row *entrance = eep_hack_object_row_at(b, &b->tables->entrance, 0);
    if (!entrance) {
        return false;
    }
    const site_search search = {entrance->width, entrance->height, suits_entrance, "WORLD::SetDungeonEnter",
                                "no site that suits the entrance is ever drawn"};
    site s;
    if (!find_site(b, &search, &s)) {
        return false;
    }
    if (entrance->flags & LEVELS_GROUND) {
        eep_hack_level_site(b->field, s);
        eep_hack_hide_site(b->field, s);
    }
    eep_hack_add_object(b, EEP_HACK_ENTRANCE, 0, s, f32(0));
    b->entrance = eep_hack_site_centre(s);
    return true;
}

bool eep_hack_place_lake(field_builder *b)
{
    static const bool has_lake[EEP_HACK_FIELD_TYPES] = {
        [2] = true, [3] = true, [8] = true, [9] = true, [10] = true};
    static const site_search search = {3, 3, is_open_ground, "WORLD::SetLake",
                                       "no site that suits the lake is ever drawn"};
    if (!has_lake[b->input->type]) {
        return true;
    }
    if (!is_drawable(b->tables->lake.count)) {
        return is_invalid(&b->status, "the lake table is empty");
    }
    int row = draw(&b->rng, (int)b->tables->lake.count, search.function);
    const eep_hack_object_row *lake = eep_hack_object_row_at(b, &b->tables->lake, row);
    site shore;
    if (!lake || !find_site(b, &search, &shore)) {
        return false;
    }
    eep_hack_hide_site(b->field, (site){shore.x + 1, shore.y + 1, 1, 1});
    eep_hack_level_site(b->field, shore);
    eep_hack_occupy_site(b->field, shore);
    eep_hack_add_object(b, EEP_HACK_LAKE, row, (site){shore.x + 1, shore.y + 1, lake->width, lake->height},
                        f32(0));
    return true;
}
