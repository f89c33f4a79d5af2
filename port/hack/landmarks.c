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
    TRIES_BEFORE_DOUBT = 1000, /* only a matter of speed: a search is analysed once, after this many */
    LOW_BITS_PERIOD = 32,      /* the largest power of two that divides a bound below 40 */
};

/* Whether a site passes that agrees with these states' low bits, as far as the even part of each bound keeps
 * them. */
static bool any_site_passes(const field_builder *b, const site_search *search, uint32_t x_state,
                            uint32_t y_state)
{
    int x_bound = CHIPS - search->width, x_step = x_bound & -x_bound;
    int y_bound = CHIPS - search->height, y_step = y_bound & -y_bound;
    for (int x = (int)(x_state % (uint32_t)x_step); x < x_bound; x += x_step) {
        for (int y = (int)(y_state % (uint32_t)y_step); y < y_bound; y += y_step) {
            if (search->passes(b, (site){x, y, search->width, search->height})) {
                return true;
            }
        }
    }
    return false;
}

/* A good site may exist and still never be drawn. The state alternates between odd and even, so all of a
 * search's x draws have one parity; and the low bits of the x draw decide those of the y draw, except in a
 * try whose y draw is folded. */
static bool can_ever_succeed(const field_builder *b, const site_search *search)
{
    uint32_t x_parity = rng_next_state(b->rng.state.seed) % 2;
    for (uint32_t x_state = x_parity; x_state < LOW_BITS_PERIOD; x_state += 2) {
        if (any_site_passes(b, search, x_state, rng_next_state(x_state))) {
            return true;
        }
    }
    uint32_t y_state = 1 - x_parity, x_state = rng_state_before_fold(y_state);
    return search->passes(b, (site){(int)(x_state % (uint32_t)(CHIPS - search->width)),
                                    (int)y_state % (CHIPS - search->height), search->width, search->height});
}

static bool find_site(field_builder *b, const site_search *search, site *found)
{
    for (int tries = 1;; tries++) {
        *found = draw_site(&b->rng, search->width, search->height, search->function);
        if (search->passes(b, *found)) {
            return true;
        }
        if ((tries == TRIES_BEFORE_DOUBT && !can_ever_succeed(b, search)) || rng_is_spent(&b->rng)) {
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
