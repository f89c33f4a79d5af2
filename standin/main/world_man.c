/* From three keywords to an area's seeds, attributes and dungeon types. */
#include "world_man.h"
#include "libc.h"

#define SAVE_BIT (UINT64_C(1) << 62)

const DungeonSize dungeonData[11] = {
    {2, 5}, {2, 5}, {2, 7}, {3, 7}, {3, 9}, {4, 7}, {4, 9}, {4, 11}, {5, 7}, {5, 9}, {5, 11},
};

const StoryArea *GetEventAreaInfo(int code)
{
    for (int i = 0; code != 0 && i < eventAreaInfoNum; i++) {
        if (eventAreaInfo[i].code == code) {
            return &eventAreaInfo[i];
        }
    }
    return NULL;
}

static const Keyword *find_keyword(int slot, int id)
{
    for (const KeywordGroup *group = wordGroups[slot]; group < wordGroups[slot] + 4; group++) {
        for (int i = 0; i < group->count; i++) {
            if (group->rows[i].id == id) {
                return &group->rows[i];
            }
        }
    }
    return NULL;
}

static const StoryArea *find_story_area(const Keyword *const words[3])
{
    for (const StoryArea *row = eventAreaInfo; row < eventAreaInfo + eventAreaInfoNum; row++) {
        if (row->server == game->server && row->texts[0] && strcmp(row->texts[0], words[0]->text) == 0 &&
            strcmp(row->texts[1], words[1]->text) == 0 && strcmp(row->texts[2], words[2]->text) == 0) {
            return row;
        }
    }
    return NULL;
}

static int limit_weather(int weather, int field_type)
{
    if ((field_type == 5 || field_type == 6) && (weather == 8 || weather == 9)) {
        return weather - 4;
    }
    return weather < (field_type >= 7 ? 8 : 4) ? weather : 0;
}

static void override(int *attribute, int value, int unset)
{
    if (value != unset) {
        *attribute = value;
    }
}

static void apply_keywords(int *attributes, const Keyword *const words[3])
{
    const Keyword *order[3];
    for (int i = 0; i < 3; i++) {
        int at = i;
        for (; at > 0 && order[at - 1]->priority > words[i]->priority; at--) {
            order[at] = order[at - 1];
        }
        order[at] = words[i];
    }
    for (int i = 0; i < 3; i++) {
        for (int a = 0; a < ATTRIBUTES; a++) {
            override(&attributes[a], order[i]->attributes[a], a == DUNGEON_SIZE ? 0 : UNSET);
        }
    }
}

static void apply_story_area(int *attributes, const StoryArea *row)
{
    bool revisited_71 = row->code == 71 && (saveData->story_bits & SAVE_BIT);
    bool revisited_47 = row->code == 47 && volumeNum >= 3;
#if LATER_FORM
    if (revisited_71 || revisited_47) {
        row = &substituteAreas[revisited_47];
    }
#endif
    override(&attributes[CIRCLE_OFFSET], row->circle, UNSET);
    override(&attributes[ENEMY_OFFSET], row->enemy, UNSET);
    override(&attributes[ITEM_OFFSET], row->item, UNSET);
    override(&attributes[FIELD_TYPE], row->field_type, UNSET);
    override(&attributes[WEATHER], row->weather, UNSET);
#if !LATER_FORM
    if (revisited_71 || revisited_47) {
        attributes[ENEMY_OFFSET] = revisited_71 ? 119 : 78;
        attributes[ITEM_OFFSET] = revisited_71 ? 119 : 122;
    }
#endif
}

/* As in the game, these draws never go through fieldrand. */
INLINE void draw_defaults(int *attributes)
{
    attributes[FIELD_TYPE] = rng_step() % FIELD_TYPES;
    attributes[WEATHER] = limit_weather(rng_step() % 10, attributes[FIELD_TYPE]);
    attributes[DUNGEON_SIZE] = rng_step() % 10 + 1;
    attributes[GROUND] = rng_step() % 3;
    attributes[OBJECT] = rng_step() % 3;
    attributes[AREA_LEVEL] = rng_step() % 5 + 1;
    attributes[ENEMY_OFFSET] = (int)(rng_step() % 20) - 9;
    attributes[ITEM_OFFSET] = (int)(rng_step() % 20) - 9;
    attributes[CIRCLE_OFFSET] = rng_step() % 3;
}

void WorldMan_SimGenerateCode(WorldMan *man, int first, int second, int third)
{
    const Keyword *const words[3] = {find_keyword(0, first), find_keyword(1, second), find_keyword(2, third)};
    if (!words[0] || !words[1] || !words[2]) {
        return;
    }
    man->ids[0] = first;
    man->ids[1] = second;
    man->ids[2] = third;
    man->area->id = first * 1000000 + second * 1000 + third;

    seed = man->area->id;
    man->field_seed = rng_step();
    for (int i = 0; i < 3; i++) {
        man->dungeon_seeds[i] = rng_step();
    }
    int *attributes = man->area->attributes;
    draw_defaults(attributes);
    apply_keywords(attributes, words);

    const StoryArea *story = find_story_area(words);
    man->event = story ? story->code : 0;
    if (story) {
        apply_story_area(attributes, story);
    }
    attributes[WEATHER] = limit_weather(attributes[WEATHER], attributes[FIELD_TYPE]);
    if (attributes[DUNGEON_SIZE] >= 11) {
        attributes[DUNGEON_SIZE] = 1;
    }
    man->field_type = attributes[FIELD_TYPE];
    man->weather = attributes[WEATHER];
    man->levels = dungeonData[attributes[DUNGEON_SIZE]].levels;
    man->rooms = dungeonData[attributes[DUNGEON_SIZE]].rooms;
    man->time_symbol = first == TIME_KEYWORD;
    WorldMan_SetDungeonTypeFromField(man);
}

static void set_types(WorldMan *man, int first, int second)
{
    man->dungeon_types[0] = first;
    man->dungeon_types[1] = second;
}

void WorldMan_SetDungeonTypeFromField(WorldMan *man)
{
    static const uint8_t types[2][FIELD_TYPES] = {
        {2, 1, 3, 3, 8, 1, 1, 0, 3, 2, 0},
        {6, 5, 7, 7, 9, 5, 5, 4, 7, 6, 4},
    };
    static const struct {
        int event, type, type_when_cured;
    } fixed[] = {{120, 3, 3}, {66, 5, 1}, {91, 7, 3}, {16, 7, 3}, {18, 4, 0}, {21, 6, 2}, {-1, 0, 0}};

    bool crisis = !LATER_FORM && saveData->crisis;
    bool cured = LATER_FORM && (saveData->later_bits & SAVE_BIT);
    for (size_t i = 0; i < sizeof fixed / sizeof fixed[0]; i++) {
        if (man->event == fixed[i].event) {
            set_types(man, cured ? fixed[i].type_when_cured : fixed[i].type, 0);
            return;
        }
    }
    bool story = man->event != 0 && !cured;
    if (man->field_type < 0 || man->field_type >= FIELD_TYPES) {
        set_types(man, story ? 4 : 0, 0);
        return;
    }
    const StoryArea *row = GetEventAreaInfo(man->event);
    bool variant = story && (crisis || (row && row->flag == 3));
    int below_lake = variant ? 6 : 2;
    set_types(man, types[variant][man->field_type], man->field_type == LAKE_FIELD_TYPE ? below_lake : 0);
}

void WorldMan_SetStartPos(WorldMan *man, const Vector *start)
{
    memcpy(man->start, start, sizeof man->start);
}
