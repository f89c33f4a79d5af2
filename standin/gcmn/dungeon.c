/* A whole dungeon: generated floor by floor, or copied from a story area's list of rooms. */
#include "dungeon.h"

/* Raising this in a copy of a disc makes a sequel that cannot run as an earlier volume. */
int oldestVolume = 1;

void Dungeon_Generate(Dungeon *dungeon)
{
    insist(volumeNum >= oldestVolume && game->dungeon_index == dungeon->index);
    if (worldman->ids[0] == TIME_KEYWORD && !is_lake(dungeon)) {
        worldman->levels = 4;
    }
    int floors = is_lake(dungeon) ? 1 : worldman->levels;
    for (int floor = 0; floor < floors && floor < FLOOR_COUNT(dungeon); floor++) {
        int target = fieldrand(5) + worldman->rooms;
        dungeon->target = target >= ROOMS ? 12 : target;
        dungeon->floor = floor;
        Dungeon_MakeFloor(dungeon, floor);
    }
    dungeon->floor = 0;
    Dungeon_SetRoom(dungeon, 0, dungeon->up_room[0]);
}

/* Draws the current floor on a map that the caller has cleared. */
void Dungeon_MakeRealMap(Dungeon *dungeon)
{
    Map *map = &dungeon->maps[dungeon->floor];
    for (int i = 0; i < FLOOR_COUNT(dungeon) * ROOMS; i++) {
        const StoryRoom *story = &dungeon->story_rooms[i];
        if (story->floor != dungeon->floor) {
            continue;
        }
        Foot room = {.x = story->x, .y = story->y, .width = room_width(story->size), .number = story->number};
        Map_Paint(map, &room);
        for (Side side = NORTH; side < SIDES; side++) {
            if (story->doors & (1 << side)) {
                Map_Mark(map, &room, side);
                Map_Link(map, &room, side, story->next[side]);
            }
        }
    }
}
