/* WORLD_MAN::SetDungeonTypeFromField: which dungeons lie under a field. */
#include "port/hack/rules.h"

#include <eeparity/hack.h>

/* Every dungeon type has a variant, which story areas can ask for. */
static int32_t variant_of(int32_t plain)
{
    return plain == 8 ? 9 : plain + 4;
}

void eep_hack_choose_dungeon_types(const eep_hack_tables *tables, int32_t field_type, int32_t event,
                                   bool crisis, int32_t types[2])
{
    static const int32_t plain_types[EEP_HACK_FIELD_TYPES] = {2, 1, 3, 3, 8, 1, 1, 0, 3, 2, 0};
    static const struct {
        int32_t event, type, plain_type;
    } fixed[] = {{120, 3, 3}, {66, 5, 1}, {91, 7, 3}, {16, 7, 3}, {18, 4, 0}, {21, 6, 2}, {-1, 0, 0}};

    /* Infection's save bit makes every story area's dungeon the variant. Its successor does the opposite. */
    bool all_variant = crisis && tables->volume < 2, all_plain = crisis && tables->volume >= 2;

    types[1] = 0;
    for (size_t i = 0; i < EEP_COUNT(fixed); i++) {
        if (fixed[i].event == event) {
            types[0] = all_plain ? fixed[i].plain_type : fixed[i].type;
            return;
        }
    }

    bool is_story = event != NO_EVENT && !all_plain;
    if (field_type < 0 || field_type >= EEP_HACK_FIELD_TYPES) {
        types[0] = is_story ? 4 : 0;
        return;
    }
    const eep_hack_story_area *story = eep_hack_find_story_area(tables, event);
    bool variant = is_story && (all_variant || (story && story->flag == 3));
    types[0] = variant ? variant_of(plain_types[field_type]) : plain_types[field_type];
    if (field_type == FIELDLESS_TYPE) {
        types[1] = variant ? variant_of(2) : 2;
    }
}
