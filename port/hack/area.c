/* WORLD_MAN::SimGenerateCode: three keywords become the seeds and attributes of an area. */
#include "port/hack/rng.h"
#include "port/hack/rules.h"
#include "port/hack/status.h"

#include <string.h>

static const char sim_generate_code[] = "WORLD_MAN::SimGenerateCode";

static int32_t limit_weather(int32_t field_type, int32_t weather)
{
    if (field_type < 0 || field_type >= EEP_HACK_FIELD_TYPES || weather < 0) {
        return 0;
    }
    /* Limiting twice loses these two again, so they can come only from a keyword or a story area. */
    if ((field_type == 5 || field_type == 6) && (weather == 8 || weather == 9)) {
        return weather - 4;
    }
    return weather <= (field_type >= 7 ? 7 : 3) ? weather : 0;
}

static eep_hack_attributes draw_defaults(hack_rng *rng)
{
    eep_hack_attributes defaults;
    defaults.field_type = draw(rng, EEP_HACK_FIELD_TYPES, sim_generate_code);
    defaults.weather = limit_weather(defaults.field_type, draw(rng, 10, sim_generate_code));
    defaults.dungeon_size = draw(rng, 10, sim_generate_code) + 1;
    defaults.ground = draw(rng, 3, sim_generate_code);
    defaults.object = draw(rng, 3, sim_generate_code);
    defaults.area_level = draw(rng, 5, sim_generate_code) + 1;
    defaults.enemy_offset = draw(rng, 20, sim_generate_code) - 9;
    defaults.item_offset = draw(rng, 20, sim_generate_code) - 9;
    defaults.circle_offset = draw(rng, 3, sim_generate_code);
    return defaults;
}

static void override(int32_t *attribute, int32_t value)
{
    if (value != EEP_HACK_UNSET) {
        *attribute = value;
    }
}

static void apply_keyword(eep_hack_attributes *area, const eep_hack_attributes *keyword)
{
    if (keyword->dungeon_size != 0) {
        area->dungeon_size = keyword->dungeon_size;
    }
    override(&area->field_type, keyword->field_type);
    override(&area->weather, keyword->weather);
    override(&area->ground, keyword->ground);
    override(&area->object, keyword->object);
    override(&area->area_level, keyword->area_level);
    override(&area->enemy_offset, keyword->enemy_offset);
    override(&area->item_offset, keyword->item_offset);
    override(&area->circle_offset, keyword->circle_offset);
}

/* The highest priority has the last word; among equals, the later keyword. */
static void apply_keywords(eep_hack_attributes *area, const eep_hack_keyword *const words[EEP_HACK_SLOTS])
{
    const eep_hack_keyword *sorted[EEP_HACK_SLOTS];
    for (int slot = 0; slot < EEP_HACK_SLOTS; slot++) {
        int place = slot;
        for (; place > 0 && sorted[place - 1]->priority > words[slot]->priority; place--) {
            sorted[place] = sorted[place - 1];
        }
        sorted[place] = words[slot];
    }
    for (int i = 0; i < EEP_HACK_SLOTS; i++) {
        apply_keyword(area, &sorted[i]->attributes);
    }
}

/* By text, not by id: an address with a stray space in the table can never be reached. */
static bool has_address(const eep_hack_story_area *story, const eep_hack_keyword *const words[EEP_HACK_SLOTS])
{
    for (int slot = 0; slot < EEP_HACK_SLOTS; slot++) {
        if (!story->words[slot] || !words[slot]->text || strcmp(story->words[slot], words[slot]->text) != 0) {
            return false;
        }
    }
    return true;
}

static void apply_story_area(const eep_hack_tables *tables, const eep_hack_area_input *input,
                             const eep_hack_story_area *story, eep_hack_attributes *area)
{
    override(&area->field_type, story->field_type);
    override(&area->weather, story->weather);
    override(&area->enemy_offset, story->enemy_offset);
    override(&area->item_offset, story->item_offset);
    override(&area->circle_offset, story->circle_offset);

    /* Two areas are harder on a later visit. From Mutation on the game swaps in an edited copy of the row,
     * and area 47's copy leaves its enemies as they were. */
    if (story->code == 71 && input->flag71) {
        area->enemy_offset = 119;
        area->item_offset = 119;
    }
    if (story->code == 47 && input->volume >= 3) {
        if (tables->volume < 2) {
            area->enemy_offset = 78;
        }
        area->item_offset = 122;
    }
}

static bool generate(const eep_hack_tables *tables, const eep_hack_area_input *input,
                     const eep_hack_observer *observer, eep_hack_area *area, eep_hack_status *status)
{
    const eep_hack_keyword *words[EEP_HACK_SLOTS];
    for (int slot = 0; slot < EEP_HACK_SLOTS; slot++) {
        words[slot] = eep_hack_find_keyword(tables, slot, input->words[slot]);
        if (!words[slot]) {
            return is_invalid(status, "an id is no keyword of its place in the address");
        }
        area->code = area->code * 1000 + (uint32_t)input->words[slot];
    }

    hack_rng rng = rng_start(area->code, observer);
    area->field_seed = rng_step(&rng, 0, sim_generate_code);
    for (size_t i = 0; i < EEP_COUNT(area->dungeon_seeds); i++) {
        area->dungeon_seeds[i] = rng_step(&rng, 0, sim_generate_code);
    }
    eep_hack_attributes *attributes = &area->attributes;
    *attributes = draw_defaults(&rng);
    area->rng = rng.state;

    apply_keywords(attributes, words);
    for (size_t i = 0; i < tables->story_area_count; i++) {
        const eep_hack_story_area *story = &tables->story_areas[i];
        if (story->server == input->server && has_address(story, words)) {
            area->event = story->code;
            apply_story_area(tables, input, story, attributes);
            break;
        }
    }

    attributes->weather = limit_weather(attributes->field_type, attributes->weather);
    if (attributes->dungeon_size < 0) {
        return is_invalid(status, "a keyword has a negative dungeon size");
    }
    if (attributes->dungeon_size >= EEP_HACK_DUNGEON_SIZES) {
        attributes->dungeon_size = 1;
    }
    area->levels = tables->dungeon_sizes[attributes->dungeon_size].levels;
    area->rooms = tables->dungeon_sizes[attributes->dungeon_size].rooms;
    area->time_symbol = input->words[0] == TIME_SYMBOL_KEYWORD;
    eep_hack_choose_dungeon_types(tables, attributes->field_type, area->event, input->crisis,
                                  area->dungeon_types);
    return true;
}

eep_hack_status eep_hack_generate_area(const eep_hack_tables *tables, const eep_hack_area_input *input,
                                       const eep_hack_observer *observer, eep_hack_area *area)
{
    eep_hack_status status = HACK_SUCCESS;
    *area = (eep_hack_area){0};
    generate(tables, input, observer, area, &status);
    return status;
}

eep_hack_field_input eep_hack_area_field(const eep_hack_tables *tables, const eep_hack_area *area)
{
    const eep_hack_story_area *story = eep_hack_find_story_area(tables, area->event);
    return (eep_hack_field_input){
        .seed = area->field_seed,
        .type = area->attributes.field_type,
        .weather = area->attributes.weather,
        .ground = area->attributes.ground,
        .object = area->attributes.object,
        .event = area->event,
        .protect = story ? story->protect : 0,
    };
}

eep_hack_dungeon_input eep_hack_area_dungeon(const eep_hack_area_input *address, const eep_hack_area *area,
                                             int32_t index)
{
    bool exists = index == 0 || index == 1;
    return (eep_hack_dungeon_input){
        .seed = exists ? area->dungeon_seeds[index] : 0,
        .type = exists ? area->dungeon_types[index] : -1,
        .levels = area->levels,
        .rooms = area->rooms,
        .server = address->server,
        .volume = address->volume,
        .word_a = address->words[0],
        .field_type = area->attributes.field_type,
        .index = index,
    };
}
