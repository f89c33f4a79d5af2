/* DUNGEON::MakeRealMap: the maps of a story dungeon, whose rooms were laid out by hand. */
#include "port/hack/map.h"
#include "port/hack/status.h"

static bool paint_story_room(const eep_hack_story_room *room, eep_hack_map *map, eep_hack_status *status)
{
    if (room->size < 0 || room->size >= EEP_HACK_ROOM_SIZES) {
        return is_invalid(status, "a story room's size is outside 0 to 2");
    }
    square cells = {room->x, room->y, room_width((eep_hack_room_size)room->size)};
    if (!eep_hack_can_paint_room(cells)) {
        return is_invalid(status, "a story room reaches before the map's first cell or past its last");
    }
    eep_hack_paint_room(map, cells, room->number, room->doors, room->next);
    return true;
}

eep_hack_status eep_hack_generate_story(const eep_hack_tables *tables, int32_t event, int32_t index,
                                        eep_hack_story_maps *maps)
{
    maps->floor_count = 0;
    const eep_hack_story_dungeon *story = eep_hack_find_story_dungeon(tables, event, index);
    if (!story) {
        return (eep_hack_status){EEP_HACK_INVALID, "the story area has no such dungeon"};
    }
    int floors = event == 125 && tables->volume >= 2 ? EEP_HACK_MAX_STORY_FLOORS : EEP_HACK_MAX_FLOORS;
    maps->floor_count = (size_t)floors;
    for (int floor = 0; floor < floors; floor++) {
        eep_hack_clear_map(&maps->floors[floor]);
    }

    /* The game picks out each floor's rooms, so a room on no floor is passed over. */
    eep_hack_status status = HACK_SUCCESS;
    for (size_t i = 0; i < story->room_count; i++) {
        const eep_hack_story_room *room = &story->rooms[i];
        if (room->floor >= 0 && room->floor < floors &&
            !paint_story_room(room, &maps->floors[room->floor], &status)) {
            break;
        }
    }
    return status;
}
