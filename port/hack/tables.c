/* Look-ups in the game's tables. */
#include <eeparity/hack.h>

const eep_hack_keyword *eep_hack_find_keyword(const eep_hack_tables *tables, int slot, int32_t id)
{
    if (slot < 0 || slot >= EEP_HACK_SLOTS) {
        return NULL;
    }
    const eep_hack_keyword_table *table = &tables->keywords[slot];
    for (size_t i = 0; i < table->count; i++) {
        if (table->rows[i].id == id) {
            return &table->rows[i];
        }
    }
    return NULL;
}

const eep_hack_story_area *eep_hack_find_story_area(const eep_hack_tables *tables, int32_t event)
{
    for (size_t i = 0; event != 0 && i < tables->story_area_count; i++) {
        if (tables->story_areas[i].code == event) {
            return &tables->story_areas[i];
        }
    }
    return NULL;
}

const eep_hack_story_dungeon *eep_hack_find_story_dungeon(const eep_hack_tables *tables, int32_t event,
                                                          int32_t index)
{
    for (size_t i = 0; i < tables->story_dungeon_count; i++) {
        if (tables->story_dungeons[i].event == event && tables->story_dungeons[i].index == index) {
            return &tables->story_dungeons[i];
        }
    }
    return NULL;
}
