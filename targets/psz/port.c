#include "targets/psz/port.h"

#include <stdlib.h>
#include <string.h>

#include "targets/psz/game.h"

const char *const eep_psz_presets[] = {"observed", "documented", NULL};
const char *const eep_psz_difficulties[] = {"normal", "hard", "very_hard", NULL};

/* ---- Tables ---- */

/* One block: the tiles, then their records, then their templates. */
struct psz_port_tables {
    eep_psz_tables tables;
    eep_psz_tile tiles[];
};

static float position(const json_t *record, const char *axis)
{
    return (float)json_number_value(json_object_get(record, axis));
}

static void fill_tile(const json_t *room, eep_psz_tile *tile, eep_psz_record **records,
                      eep_psz_template **templates)
{
    const json_t *doors = json_object_get(room, "doors");
    for (size_t i = 0; i < json_array_size(doors); i++) {
        tile->doors |= 1U << json_integer_value(json_array_get(doors, i));
    }
    for (size_t group = 0; group < EEP_PSZ_GROUPS; group++) {
        const json_t *list = json_array_get(json_object_get(room, "groups"), group);
        tile->groups[group].records = *records;
        tile->groups[group].count = json_array_size(list);
        for (size_t i = 0; i < json_array_size(list); i++) {
            const json_t *record = json_array_get(list, i);
            *(*records)++ =
                (eep_psz_record){json_string_value(json_object_get(record, "kind")), position(record, "x"),
                                 position(record, "y"), position(record, "z")};
        }
    }
    tile->min_waves = (int)json_integer_value(json_array_get(json_object_get(room, "waves"), 0));
    tile->max_waves = (int)json_integer_value(json_array_get(json_object_get(room, "waves"), 1));

    const json_t *list = json_object_get(room, "templates");
    tile->templates = *templates;
    tile->template_count = json_array_size(list);
    for (size_t i = 0; i < json_array_size(list); i++) {
        const json_t *row = json_array_get(list, i);
        *(*templates)++ = (eep_psz_template){json_string_value(json_object_get(row, "name")),
                                             (uint32_t)json_integer_value(json_object_get(row, "weight"))};
    }
}

static int compare_tiles(const void *a, const void *b)
{
    return strcmp(((const eep_psz_tile *)a)->name, ((const eep_psz_tile *)b)->name);
}

struct psz_port_tables *eep_psz_port_tables(json_t *tables)
{
    json_t *rooms = json_object_get(tables, "rooms");
    size_t record_count = 0;
    size_t template_count = 0;
    const char *name = NULL;
    json_t *room = NULL;
    json_object_foreach(rooms, name, room)
    {
        for (size_t group = 0; group < EEP_PSZ_GROUPS; group++) {
            record_count += json_array_size(json_array_get(json_object_get(room, "groups"), group));
        }
        template_count += json_array_size(json_object_get(room, "templates"));
    }
    size_t count = json_object_size(rooms);
    struct psz_port_tables *made =
        calloc(1, sizeof *made + count * sizeof(eep_psz_tile) + record_count * sizeof(eep_psz_record) +
                      template_count * sizeof(eep_psz_template));
    if (!made) {
        return NULL;
    }
    eep_psz_tile *tile = made->tiles;
    eep_psz_record *records = (eep_psz_record *)(made->tiles + count);
    eep_psz_template *templates = (eep_psz_template *)(records + record_count);
    json_object_foreach(rooms, name, room)
    {
        tile->name = name;
        fill_tile(room, tile++, &records, &templates);
    }
    qsort(made->tiles, count, sizeof *tile, compare_tiles);
    made->tables = (eep_psz_tables){made->tiles, count};
    return made;
}

/* ---- Input ---- */

static int choice(const eep_case *c, const char *key, const char *const *choices)
{
    const char *value = eep_case_get(c, key);
    for (int i = 0; value && choices[i]; i++) {
        if (strcmp(value, choices[i]) == 0) {
            return i;
        }
    }
    return 0;
}

eep_psz_input eep_psz_input_of(const eep_case *c)
{
    eep_psz_input input =
        eep_psz_area_input((int)eep_case_int(c, "area"), (uint64_t)eep_case_int(c, "state"));
    int64_t values[EEP_PSZ_PARAMS];
    for (size_t i = eep_case_ints(c, "params", values, EEP_COUNT(input.params)); i-- > 0;) {
        input.params[i] = (int16_t)values[i];
    }
    for (size_t i = eep_case_ints(c, "rare", values, EEP_COUNT(input.rare)); i-- > 0;) {
        input.rare[i] = (uint16_t)values[i];
    }
    if (choice(c, "preset", eep_psz_presets) != 0) {
        eep_psz_use_documented(&input);
    }
    input.dead_ends_first = eep_case_int(c, "dead_ends_first") != 0;
    input.difficulty = (eep_psz_difficulty)choice(c, "difficulty", eep_psz_difficulties);
    return input;
}

/* ---- Snapshot ---- */

enum {
    SECTION,
    CODE,
    X,
    Y,
    ROTATION,
    NEIGHBOURS,
    DOORS,
    KEYS,
    LAYOUT,
    SEED,
    OBJECT_ROOM,
    OBJECT_GROUP,
    OBJECT_RECORD,
    OBJECT_KIND,
    OBJECT_POSITION,
    TRAP_ROOM,
    TRAP_RECORD,
    TRAP_KIND,
    TRAP_POSITION,
    TRAP_FUSE,
    WAVE_ROOM,
    WAVE_TEMPLATE,
    BONUS_ROOMS,
    TILE_NAME,
    TILE_CELL,
    TILE_TURNS,
    FIELD_COUNT
};

const eep_field_def eep_psz_fields[FIELD_COUNT + 1] = {
    [SECTION] = {.name = "rooms.section", .type = EEP_TEXT},
    [CODE] = {.name = "rooms.code", .type = EEP_TEXT},
    [X] = {.name = "rooms.x", .type = EEP_I32},
    [Y] = {.name = "rooms.y", .type = EEP_I32},
    [ROTATION] = {.name = "rooms.rotation", .type = EEP_I32},
    [NEIGHBOURS] = {.name = "rooms.neighbours", .type = EEP_I32, .inner = {4}},
    [DOORS] = {.name = "rooms.doors", .type = EEP_I32, .inner = {4}},
    [KEYS] = {.name = "rooms.keys", .type = EEP_I32},
    [LAYOUT] = {.name = "rooms.layout", .type = EEP_I32},
    [SEED] = {.name = "rooms.seed", .type = EEP_U32},
    [OBJECT_ROOM] = {.name = "objects.room", .type = EEP_I32},
    [OBJECT_GROUP] = {.name = "objects.group", .type = EEP_I32},
    [OBJECT_RECORD] = {.name = "objects.record", .type = EEP_I32},
    [OBJECT_KIND] = {.name = "objects.kind", .type = EEP_TEXT},
    [OBJECT_POSITION] = {.name = "objects.position", .type = EEP_F32, .inner = {3}},
    [TRAP_ROOM] = {.name = "traps.room", .type = EEP_I32},
    [TRAP_RECORD] = {.name = "traps.record", .type = EEP_I32},
    [TRAP_KIND] = {.name = "traps.kind", .type = EEP_TEXT},
    [TRAP_POSITION] = {.name = "traps.position", .type = EEP_F32, .inner = {3}},
    [TRAP_FUSE] = {.name = "traps.fuse", .type = EEP_I32},
    [WAVE_ROOM] = {.name = "waves.room", .type = EEP_I32},
    [WAVE_TEMPLATE] = {.name = "waves.template", .type = EEP_TEXT},
    [BONUS_ROOMS] = {.name = "bonus_rooms", .type = EEP_I32},
    [TILE_NAME] = {.name = "tiles.name", .type = EEP_TEXT},
    [TILE_CELL] = {.name = "tiles.cell", .type = EEP_TEXT},
    [TILE_TURNS] = {.name = "tiles.turns", .type = EEP_I32},
};

typedef struct {
    eep_field *fields[FIELD_COUNT];
    eep_psz_difficulty difficulty;
    int first; /* rooms are numbered on through the sections of a field */
} writer;

static writer begin_snapshot(int first_field, const eep_psz_input *input, eep_snapshot *out)
{
    writer w = {.difficulty = input->difficulty};
    for (int i = first_field; i < FIELD_COUNT; i++) {
        w.fields[i] = eep_snapshot_field(out, eep_psz_fields[i].name, eep_psz_fields[i].type);
    }
    return w;
}

static void write_position(eep_field *field, const eep_psz_record *record)
{
    const union {
        float floats[3];
        uint32_t bits[3];
    } at = {{record->x, record->y, record->z}};
    for (size_t i = 0; i < EEP_COUNT(at.bits); i++) {
        eep_field_add_int(field, at.bits[i]);
    }
}

static void write_contents(const writer *w, const eep_psz_room *room, int number)
{
    eep_field *const *f = w->fields;
    for (int i = 0; i < room->object_count; i++) {
        const eep_psz_record *record = room->objects[i].record;
        bool is_trap = room->objects[i].group == EEP_PSZ_TRAP_GROUP;
        eep_field_add_int(f[is_trap ? TRAP_ROOM : OBJECT_ROOM], number);
        eep_field_add_int(f[is_trap ? TRAP_RECORD : OBJECT_RECORD], room->objects[i].index);
        eep_field_add_text(f[is_trap ? TRAP_KIND : OBJECT_KIND], record->kind);
        write_position(f[is_trap ? TRAP_POSITION : OBJECT_POSITION], record);
        if (is_trap) {
            eep_psz_trap trap = {0};
            eep_psz_describe_trap(record->kind, w->difficulty, false, &trap);
            eep_field_add_int(f[TRAP_FUSE], trap.fuse_frames);
        } else {
            eep_field_add_int(f[OBJECT_GROUP], room->objects[i].group);
        }
    }
    for (int i = 0; i < room->wave_count; i++) {
        eep_field_add_int(f[WAVE_ROOM], number);
        eep_field_add_text(f[WAVE_TEMPLATE], room->waves[i]);
    }
    if (room->bonus_wave) {
        eep_field_add_int(f[BONUS_ROOMS], number);
    }
}

static void write_section(writer *w, const eep_psz_section *section)
{
    eep_field *const *f = w->fields;
    for (int i = 0; i < section->room_count; i++) {
        const eep_psz_room *room = &section->rooms[i];
        if (f[SECTION]) {
            eep_field_add_text(f[SECTION], (const char[]){section->letter, '\0'});
        }
        eep_field_add_text(f[CODE], room->code);
        eep_field_add_int(f[X], room->x);
        eep_field_add_int(f[Y], room->y);
        eep_field_add_int(f[ROTATION], room->rotation);
        for (size_t side = 0; side < EEP_COUNT(room->doors); side++) {
            int next = (int)room->neighbours[side];
            eep_field_add_int(f[NEIGHBOURS], next == EEP_PSZ_NO_ROOM ? next : w->first + next);
            eep_field_add_int(f[DOORS], room->doors[side]);
        }
        eep_field_add_int(f[KEYS], room->keys);
        eep_field_add_int(f[LAYOUT], room->layout);
        eep_field_add_int(f[SEED], room->seed);
        eep_field_add_text(f[TILE_NAME], room->name);
        eep_field_add_text(f[TILE_CELL], room->cell);
        eep_field_add_int(f[TILE_TURNS], room->turns);
        write_contents(w, room, w->first + i);
    }
    w->first += section->room_count;
}

static void record_draw(void *trace, uint32_t bound, uint64_t state, const char *stage)
{
    eep_trace_draw(trace, bound, stage);
    eep_trace_state(trace, state);
}

void eep_psz_port_section(const void *game, const eep_case *params, eep_fpu_model fpu, eep_trace *trace,
                          eep_snapshot *out)
{
    (void)fpu;
    const char *letter = eep_case_get(params, "section");
    eep_psz_input input = eep_psz_input_of(params);
    eep_psz_observer observer = {record_draw, trace};
    eep_psz_section section;
    if (!eep_psz_generate_section(&((const psz_game *)game)->port_tables->tables, &input,
                                  letter ? *letter : 'a', trace ? &observer : NULL, &section)) {
        eep_snapshot_fail(out, EEP_FAULT, "the params are out of range");
        return;
    }
    writer w = begin_snapshot(CODE, &input, out);
    write_section(&w, &section);
}

void eep_psz_port_field(const void *game, const eep_case *params, eep_fpu_model fpu, eep_trace *trace,
                        eep_snapshot *out)
{
    (void)fpu;
    eep_psz_input input = eep_psz_input_of(params);
    eep_psz_observer observer = {record_draw, trace};
    eep_psz_field field;
    if (!eep_psz_generate_field(&((const psz_game *)game)->port_tables->tables, &input,
                                trace ? &observer : NULL, &field)) {
        eep_snapshot_fail(out, EEP_FAULT, "the params are out of range");
        return;
    }
    writer w = begin_snapshot(SECTION, &input, out);
    for (int i = 0; i < EEP_PSZ_SECTIONS; i++) {
        write_section(&w, &field.sections[i]);
    }
}
