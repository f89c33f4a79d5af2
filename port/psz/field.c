/* The parameters in play, and a field's four sections. */
#include "port/psz/stages.h"

#include <string.h>

enum {
    COLISEUM_CHANCE = 800, /* in 10,000 */
    COLISEUM_SIDE = 1,     /* our choice: east of the passage */
};

eep_psz_input eep_psz_area_input(int area, uint64_t state)
{
    int16_t rooms = (int16_t)(8 + (area >= 4) + (area >= 6));
    return (eep_psz_input){
        .state = state,
        .area = area,
        .params = {[EEP_PSZ_ROOMS_FROM] = rooms,
                   [EEP_PSZ_ROOMS_BELOW] = (int16_t)(rooms + 2),
                   [EEP_PSZ_BRANCHES_FROM] = 2,
                   [EEP_PSZ_BRANCHES_BELOW] = area >= 4 ? 3 : 2,
                   [EEP_PSZ_LEAF_GATE_PERCENT] = 50,
                   [EEP_PSZ_BUDGET_PERCENT] = 25,
                   [EEP_PSZ_LEAF_TWO_KEY_PERCENT] = 50,
                   [EEP_PSZ_TWO_KEY_PERCENT] = 30,
                   [EEP_PSZ_ENEMY_GATE_PERCENT] = 85,
                   [EEP_PSZ_START_ROW] = 3},
        .rare = {200, 400, 400},
    };
}

void eep_psz_use_documented(eep_psz_input *input)
{
    input->params[EEP_PSZ_BUDGET_PERCENT] = 35;
    input->params[EEP_PSZ_LEAF_TWO_KEY_PERCENT] = 30;
    input->params[EEP_PSZ_TWO_KEY_PERCENT] = 10;
    input->params[EEP_PSZ_ENEMY_GATE_PERCENT] = 75;
}

static bool is_valid(const eep_psz_input *input)
{
    int row = input->params[EEP_PSZ_START_ROW];
    return input->area >= 1 && input->area <= EEP_PSZ_AREAS && row >= 0 && row <= EEP_PSZ_MAX_START_ROW &&
           (unsigned)input->difficulty <= EEP_PSZ_VERY_HARD;
}

static void build_tree(psz_builder *b)
{
    eep_psz_grow_tree(b);
    eep_psz_choose_goal(b);
    eep_psz_place_key_gates(b);
    eep_psz_mark_dead_ends(b);
    eep_psz_place_enemy_gates(b);
    eep_psz_finish_rooms(b);
}

static void add_fixed_room(eep_psz_section *section, int parent, int side, const char code[4])
{
    eep_psz_room *room = &section->rooms[eep_psz_add_room(section, parent, side)];
    memcpy(room->code, code, sizeof room->code);
    section->rooms_wanted = section->room_count;
}

static void build_transition(psz_builder *b)
{
    add_fixed_room(b->section, EEP_PSZ_NO_ROOM, 0, "ia1");
    b->rng.stage = "transition";
    if (roll_below(&b->rng, 10000) < COLISEUM_CHANCE) {
        add_fixed_room(b->section, PSZ_START, COLISEUM_SIDE, "nr2");
    }
}

static void build_arena(psz_builder *b)
{
    add_fixed_room(b->section, EEP_PSZ_NO_ROOM, 0, "na1");
}

static void make_section(psz_builder *b, char letter, void (*build)(psz_builder *), eep_psz_section *section)
{
    *section = (eep_psz_section){.letter = letter};
    b->section = section;
    build(b);
    eep_psz_label_rooms(b->input->area, section);
    section->end_state = b->rng.state;
}

bool eep_psz_generate_section(const eep_psz_tables *tables, const eep_psz_input *input, char letter,
                              const eep_psz_observer *observer, eep_psz_section *section)
{
    if (!is_valid(input)) {
        return false;
    }
    psz_builder b = {.input = input, .rng = {.state = input->state, .observer = observer}};
    make_section(&b, letter, build_tree, section);
    eep_psz_furnish(tables, observer, section);
    return true;
}

bool eep_psz_generate_field(const eep_psz_tables *tables, const eep_psz_input *input,
                            const eep_psz_observer *observer, eep_psz_field *field)
{
    if (!is_valid(input)) {
        return false;
    }
    psz_builder b = {.input = input, .rng = {.state = input->state, .observer = observer}};
    make_section(&b, 'a', build_tree, &field->sections[0]);
    make_section(&b, 'e', build_transition, &field->sections[1]);
    make_section(&b, 'b', build_tree, &field->sections[2]);
    make_section(&b, 'z', build_arena, &field->sections[3]);
    eep_psz_furnish(tables, observer, &field->sections[0]);
    eep_psz_furnish(tables, observer, &field->sections[2]);
    return true;
}
