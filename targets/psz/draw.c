/* A picture of a section or a field: the rooms on their grid, with their gates and keys. */
#include "targets/psz/checker.h"

#include <stdio.h>
#include <string.h>

#include "targets/psz/survey.h"

enum {
    ROOM_WIDTH = 62,
    ROOM_HEIGHT = 44,
    GAP = 28, /* between rooms */
    PITCH_X = ROOM_WIDTH + GAP,
    PITCH_Y = ROOM_HEIGHT + GAP,
    LETTER = 6,
    MARGIN = 12,
    RULER = 18, /* for the names of rows and columns */
    TITLE = 18,
    LEGEND_WIDTH = 350,
    LEGEND_HEIGHT = 52,
    MOST_CELLS = 12, /* along a side; a room further out is drawn at the edge */
    MOST_SECTIONS = 4,

    PAPER = 0xF6F4EE,
    INK = 0x1F2328,
    FAINT = 0x70767D,
    CORRIDOR = 0xB4B0A6,
    WHITE = 0xFFFFFF,
    START = 0xCDEBC8,
    GOAL = 0xC8DDF7,
    RARE = 0xE8D5F5,
    GOLD = 0xF5B921,
    DARK_GOLD = 0x8A5A00,
    RED = 0xC62F2F,
    UNKNOWN = 0xFF00FF,
};

typedef struct {
    survey s;
    int left, top; /* of the first cell */
    int columns, rows;
} map;

static int clamp_cell(int cell)
{
    return cell < 0 ? 0 : cell >= MOST_CELLS ? MOST_CELLS - 1 : cell;
}

static int left_of(const map *m, const surveyed_room *room)
{
    return m->left + clamp_cell(room->x) * PITCH_X;
}

static int top_of(const map *m, const surveyed_room *room)
{
    return m->top + clamp_cell(room->y) * PITCH_Y;
}

static void framed_box(eep_picture *p, int x, int y, int width, int height, uint32_t fill, uint32_t frame)
{
    eep_picture_box(p, x, y, width, height, frame);
    eep_picture_box(p, x + 1, y + 1, width - 2, height - 2, fill);
}

/* 13 pixels wide and 9 high. */
static void draw_key(eep_picture *p, int x, int y)
{
    eep_picture_box(p, x + 6, y + 3, 7, 2, DARK_GOLD);
    eep_picture_box(p, x + 9, y + 5, 1, 2, DARK_GOLD);
    eep_picture_box(p, x + 11, y + 5, 2, 3, DARK_GOLD);
    eep_picture_dot(p, x + 3, y + 4, 3, DARK_GOLD);
    eep_picture_dot(p, x + 3, y + 4, 2, GOLD);
}

/* Centred on (x, y). */
static void draw_gate(eep_picture *p, int x, int y, int door)
{
    if (is_key_gate(door)) {
        framed_box(p, x - 8, y - 8, 17, 17, GOLD, DARK_GOLD);
        eep_picture_text(p, x - 2, y - 3, door == 1 ? "1" : "2", INK);
    } else if (door != 0) {
        eep_picture_dot(p, x, y, 6, door == ENEMY_GATE ? RED : UNKNOWN);
        eep_picture_text(p, x - 2, y - 3, door == ENEMY_GATE ? "E" : "?", WHITE);
    }
}

/* Each room draws its own half of a corridor, so a link that does not lead back shows as a stump. A gate is
 * drawn a little nearer to its owner. */
static void draw_doors(eep_picture *p, const map *m, const surveyed_room *room, bool gates)
{
    int x = left_of(m, room) + ROOM_WIDTH / 2;
    int y = top_of(m, room) + ROOM_HEIGHT / 2;
    for (int side = 0; side < SIDES; side++) {
        int dx = (side == 1) - (side == 3);
        int dy = (side == 2) - (side == 0);
        if (gates) {
            draw_gate(p, x + dx * (PITCH_X / 2 - 2), y + dy * (PITCH_Y / 2 - 2), room->door[side]);
        } else if (room->next[side] != NOWHERE) {
            eep_picture_box(p, x - 3 - (dx < 0 ? PITCH_X / 2 - 3 : 0), y - 3 - (dy < 0 ? PITCH_Y / 2 - 3 : 0),
                            dx ? PITCH_X / 2 + 3 : 7, dy ? PITCH_Y / 2 + 3 : 7, CORRIDOR);
        }
    }
}

static uint32_t colour_of(const char *code)
{
    return code[0] == 's' ? START : code[0] == 'g' ? GOAL : strncmp(code, "nr", 2) == 0 ? RARE : WHITE;
}

static void draw_room(eep_picture *p, const map *m, int number)
{
    const surveyed_room *room = &m->s.rooms[number];
    int x = left_of(m, room);
    int y = top_of(m, room);
    char text[10];
    framed_box(p, x, y, ROOM_WIDTH, ROOM_HEIGHT, colour_of(room->code), INK);
    snprintf(text, sizeof text, "%.5s", room->code);
    eep_picture_text(p, x + 5, y + 5, text, INK);
    eep_picture_text(p, x + 6, y + 5, text, INK);
    snprintf(text, sizeof text, "%d", m->s.first + number);
    eep_picture_text(p, x + ROOM_WIDTH - 3 - LETTER * (int)strlen(text), y + 5, text, FAINT);
    for (int key = 0; key < room->keys && key < 3; key++) {
        draw_key(p, x + 5 + 17 * key, y + 17);
    }
    if (m->s.letter == 'a' || m->s.letter == 'b') {
        snprintf(text, sizeof text, "L%d W%d T%d", room->layout, room->waves, room->traps);
        eep_picture_text(p, x + 5, y + ROOM_HEIGHT - 12, text, FAINT);
    }
}

static void draw_map(eep_picture *p, const map *m)
{
    const survey *s = &m->s;
    char text[32];
    snprintf(text, sizeof text, "section %c", s->letter);
    eep_picture_text(p, m->left, MARGIN, text, INK);
    for (int column = 0; column < m->columns; column++) {
        snprintf(text, sizeof text, "%c", 'A' + column);
        eep_picture_text(p, m->left + column * PITCH_X + ROOM_WIDTH / 2 - 2, m->top - RULER + 4, text, FAINT);
    }
    for (int row = 0; row < m->rows; row++) {
        snprintf(text, sizeof text, "%2d", row + 1);
        eep_picture_text(p, m->left - RULER, m->top + row * PITCH_Y + ROOM_HEIGHT / 2 - 3, text, FAINT);
    }
    for (int i = 0; i < s->count; i++) {
        draw_doors(p, m, &s->rooms[i], false);
        draw_room(p, m, i);
    }
    for (int i = 0; i < s->count; i++) {
        draw_doors(p, m, &s->rooms[i], true);
    }
}

static void draw_legend(eep_picture *p, int x, int y)
{
    draw_gate(p, x + 8, y + 4, 2);
    eep_picture_text(p, x + 22, y + 1, "gate, and keys it takes", INK);
    draw_key(p, x + 176, y);
    eep_picture_text(p, x + 194, y + 1, "key", INK);
    draw_gate(p, x + 236, y + 4, ENEMY_GATE);
    eep_picture_text(p, x + 248, y + 1, "enemy gate", INK);

    static const struct {
        uint32_t colour;
        const char *name;
    } rooms[] = {{START, "start"}, {GOAL, "goal"}, {RARE, "rare"}};
    for (int i = 0; i < (int)EEP_COUNT(rooms); i++) {
        framed_box(p, x + 56 * i, y + 20, 13, 11, rooms[i].colour, INK);
        eep_picture_text(p, x + 56 * i + 17, y + 22, rooms[i].name, INK);
    }
    eep_picture_text(p, x + 176, y + 22, "L layout, W waves, T traps", INK);
}

static void measure(map *m)
{
    m->columns = m->rows = 1;
    for (const surveyed_room *room = m->s.rooms; room < m->s.rooms + m->s.count; room++) {
        m->columns = clamp_cell(room->x) < m->columns ? m->columns : clamp_cell(room->x) + 1;
        m->rows = clamp_cell(room->y) < m->rows ? m->rows : clamp_cell(room->y) + 1;
    }
}

void eep_psz_draw(const eep_case *params, const eep_snapshot *snapshot, eep_picture *picture)
{
    const unsigned columns = WITH_CODES | WITH_CELLS | WITH_DOORS | WITH_KEYS | WITH_LAYOUTS;
    const char *letters = eep_psz_is_field(params) ? "aebz" : eep_psz_trees(params);
    map maps[MOST_SECTIONS];
    int count = 0;
    int right = 0;
    int bottom = MARGIN;
    eep_error why = {0};
    for (; *letters && count < MOST_SECTIONS; letters++) {
        map *m = &maps[count];
        if (eep_psz_survey(NULL, params, snapshot, *letters, columns, &m->s, &why)) {
            measure(m);
            m->left = right + MARGIN + RULER;
            m->top = MARGIN + TITLE + RULER;
            right = m->left + m->columns * PITCH_X - GAP + MARGIN;
            int foot = m->top + m->rows * PITCH_Y;
            bottom = foot > bottom ? foot : bottom;
            count++;
        }
    }
    int width = right > LEGEND_WIDTH + MARGIN ? right : LEGEND_WIDTH + MARGIN;
    eep_picture_begin(picture, width, bottom + LEGEND_HEIGHT, PAPER);
    for (int i = 0; i < count; i++) {
        draw_map(picture, &maps[i]);
    }
    draw_legend(picture, MARGIN, bottom);
    eep_picture_text(picture, MARGIN, bottom + LEGEND_HEIGHT - 14, why.message, RED);
}
