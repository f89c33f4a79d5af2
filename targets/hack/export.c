/* The tables as JSON, for `eeparity tables`. docs/hack.md gives the shape. */
#include <jansson.h>
#include <string.h>

#include "targets/hack/context.h"

/* Each byte becomes the character of that number, so texts that the game finds equal, and no others, are. */
static json_t *text(const char *bytes)
{
    if (!bytes) {
        return json_null();
    }
    char utf8[1024];
    size_t length = 0;
    for (const uint8_t *byte = (const uint8_t *)bytes; *byte && length + 2 <= sizeof utf8; byte++) {
        if (*byte >= 0x80) {
            utf8[length++] = (char)(0xc0 | *byte >> 6);
        }
        utf8[length++] = (char)(*byte >= 0x80 ? *byte & 0xbf : *byte);
    }
    return json_stringn(utf8, length);
}

static json_t *list(const void *rows, size_t count, size_t size, json_t *(*convert)(const void *row))
{
    json_t *array = json_array();
    for (size_t i = 0; i < count; i++) {
        json_array_append_new(array, convert((const char *)rows + i * size));
    }
    return array;
}

#define LIST(rows, count, convert) list(rows, count, sizeof *(rows), convert)

static json_t *text_at(const void *row)
{
    return text(*(const char *const *)row);
}

static json_t *keyword(const void *row)
{
    const eep_hack_keyword *k = row;
    const eep_hack_attributes *a = &k->attributes;
    return json_pack("{so si si si si si si si si si si si}", "text", text(k->text), "id", k->id, "priority",
                     k->priority, "field_type", a->field_type, "dungeon_size", a->dungeon_size, "weather",
                     a->weather, "ground", a->ground, "object", a->object, "area_level", a->area_level,
                     "enemy_offset", a->enemy_offset, "item_offset", a->item_offset, "circle_offset",
                     a->circle_offset);
}

static json_t *keyword_table(const void *row)
{
    const eep_hack_keyword_table *table = row;
    return LIST(table->rows, table->count, keyword);
}

static json_t *dungeon_size(const void *row)
{
    const eep_hack_dungeon_size *size = row;
    return json_pack("{si si}", "levels", size->levels, "rooms", size->rooms);
}

static json_t *story_area(const void *row)
{
    const eep_hack_story_area *a = row;
    return json_pack("{si so si si si si si si si si}", "code", a->code, "words",
                     LIST(a->words, EEP_HACK_SLOTS, text_at), "server", a->server, "circle_offset",
                     a->circle_offset, "enemy_offset", a->enemy_offset, "item_offset", a->item_offset,
                     "field_type", a->field_type, "weather", a->weather, "flag", a->flag, "protect",
                     a->protect);
}

static json_t *object_row(const void *row)
{
    const eep_hack_object_row *o = row;
    return json_pack("{so so si si sI}", "animation", text(o->animation), "clump", text(o->clump), "width",
                     o->width, "height", o->height, "flags", (json_int_t)o->flags);
}

static json_t *objects(eep_hack_object_table table)
{
    return LIST(table.rows, table.count, object_row);
}

static json_t *field_type(const void *row)
{
    const eep_hack_field_type *f = row;
    return json_pack("{so so so so so so so}", "entrance", objects(f->entrance), "lake", objects(f->lake),
                     "key", objects(f->key), "sub", objects(f->sub), "base", objects(f->base), "tree",
                     objects(f->tree), "cover_meshes", LIST(f->cover_meshes, f->cover_mesh_count, text_at));
}

static json_t *model(const void *row)
{
    const eep_hack_model *m = row;
    const uint16_t *d = m->dummies;
    return json_pack("{so s[iiiiiiii]}", "name", text(m->name), "dummies", d[0], d[1], d[2], d[3], d[4], d[5],
                     d[6], d[7]);
}

static json_t *room_row(const void *row)
{
    const eep_hack_room_row *r = row;
    return json_pack("{si sI so}", "exits", r->exits, "rotation", (json_int_t)r->rotation.bits, "models",
                     LIST(r->models, r->model_count, model));
}

static json_t *rooms(eep_hack_room_table table)
{
    return LIST(table.rows, table.count, room_row);
}

static json_t *dungeon_type(const void *row)
{
    const eep_hack_dungeon_type *t = row;
    return json_pack("{so so so so so}", "small", rooms(t->rooms[EEP_HACK_SMALL]), "medium",
                     rooms(t->rooms[EEP_HACK_MEDIUM]), "large", rooms(t->rooms[EEP_HACK_LARGE]),
                     "second_large", rooms(t->second_large), "statue", model(&t->statue));
}

static json_t *story_room(const void *row)
{
    const eep_hack_story_room *r = row;
    return json_pack("{si si si si si sI s[iiii]}", "floor", r->floor, "number", r->number, "x", r->x, "y",
                     r->y, "size", r->size, "doors", (json_int_t)r->doors, "next", r->next[0], r->next[1],
                     r->next[2], r->next[3]);
}

static json_t *story_dungeon(const void *row)
{
    const eep_hack_story_dungeon *d = row;
    return json_pack("{si si so}", "event", d->event, "index", d->index, "rooms",
                     LIST(d->rooms, d->room_count, story_room));
}

char *eep_hack_tables_json(const void *context)
{
    const eep_hack_tables *t = eep_hack_tables_of(context);
    json_t *all = json_object();
    json_object_set_new(all, "volume", json_integer(t->volume));
    json_object_set_new(all, "keywords", LIST(t->keywords, EEP_HACK_SLOTS, keyword_table));
    json_object_set_new(all, "dungeon_sizes", LIST(t->dungeon_sizes, EEP_HACK_DUNGEON_SIZES, dungeon_size));
    json_object_set_new(all, "story_areas", LIST(t->story_areas, t->story_area_count, story_area));
    json_object_set_new(all, "field_types", LIST(t->field_types, EEP_HACK_FIELD_TYPES, field_type));
    json_object_set_new(all, "dungeon_types", LIST(t->dungeon_types, EEP_HACK_DUNGEON_TYPES, dungeon_type));
    json_object_set_new(all, "story_dungeons",
                        LIST(t->story_dungeons, t->story_dungeon_count, story_dungeon));
    char *json = json_dumps(all, JSON_COMPACT);
    json_decref(all);
    return json;
}
