#include "run/picture.h"

#include <stdio.h>
#include <string.h>

#include "base/memory.h"

enum {
    MARGIN = 14,
    LABEL_HEIGHT = 24,
    LINE_HEIGHT = 12,
    LEAST_WIDTH = 200,
    LEAST_HEIGHT = 100,
    CAPTION_LINES = 8,
    PAPER = 0xFFFFFF,
    BLANK = 0xEEEEEE,
    INK = 0x1F2328,
    DIFFERENT = 0xE0115F,
};

static bool is_ok(const eep_snapshot *snapshot)
{
    return eep_snapshot_outcome(snapshot) == EEP_OK;
}

/* Breaks `text` at spaces into lines that fit `width`, draws at most `limit` of them, and returns how many.
 */
static int draw_wrapped(eep_picture *picture, int x, int y, int width, const char *text, int limit)
{
    char line[256];
    size_t fits = (size_t)EEP_MIN(width / EEP_LETTER_WIDTH, (int)sizeof line - 1);
    int count = 0;
    for (; *text && count < limit; count++) {
        size_t length = strcspn(text, "\n");
        if (length > fits) {
            const char *space = memrchr(text, ' ', fits + 1);
            length = space && space > text ? (size_t)(space - text) : fits;
        }
        snprintf(line, sizeof line, "%.*s", (int)length, text);
        eep_picture_text(picture, x, y + count * LINE_HEIGHT, line, INK);
        text += length + (text[length] == ' ' || text[length] == '\n');
    }
    return count;
}

static void draw_notice(eep_picture *panel, int width, int height, const char *title, const char *text)
{
    int top = MARGIN + LABEL_HEIGHT;
    eep_picture_reset(panel, width, height, BLANK);
    eep_picture_heading(panel, MARGIN, MARGIN, 2, title, DIFFERENT);
    draw_wrapped(panel, MARGIN, top, width - 2 * MARGIN, text, (height - top) / LINE_HEIGHT);
}

/* A pale grey of about the colour's brightness, against which a difference stands out. */
static uint32_t faded(uint32_t colour)
{
    uint32_t brightness = (3 * (colour >> 16) + 6 * (colour >> 8 & 0xFF) + (colour & 0xFF)) / 10;
    return (0xB4 + brightness / 51 * 15) * 0x010101;
}

/* Where only one side has pixels, its background (the colour of its corner) is no difference. */
static uint32_t pixel_at(const eep_picture *picture, int x, int y)
{
    bool inside = x < picture->width && y < picture->height;
    return inside            ? picture->pixels[(size_t)y * (size_t)picture->width + (size_t)x]
           : picture->pixels ? picture->pixels[0]
                             : PAPER;
}

static void draw_difference(const eep_picture *original, const eep_picture *port, eep_picture *panel)
{
    eep_picture_reset(panel, EEP_MAX(original->width, port->width), EEP_MAX(original->height, port->height),
                      PAPER);
    uint32_t *pixel = panel->pixels;
    for (int y = 0; y < panel->height; y++) {
        for (int x = 0; x < panel->width; x++) {
            uint32_t colour = pixel_at(original, x, y);
            *pixel++ = colour == pixel_at(port, x, y) ? faded(colour) : DIFFERENT;
        }
    }
}

/* Names every field that differs, since a target need not draw them all. */
static void describe_differences(const eep_kind *kind, const eep_snapshot *original, const eep_snapshot *port,
                                 eep_buffer *out)
{
    eep_differences list = {0};
    eep_compare(kind->fields, &(eep_filter){0}, false, original, port, &list);
    eep_buffer_puts(out, list.count ? list.items[0].text : "No field differs.");
    for (size_t i = 1; i < list.count; i++) {
        eep_buffer_printf(out, "%s%s", i == 1 ? "\nAlso different: " : ", ", list.items[i].field);
    }
    eep_buffer_puts(out, "\n");
    eep_differences_free(&list);
}

typedef struct {
    eep_picture panels[3]; /* the original, the port, the difference */
    int first, count;
    int width, height; /* of the largest */
    bool stacked;      /* one above another, as suits wide panels */
} panel_set;

static void draw_panels(const eep_resolved_case *resolved, const eep_snapshot *original,
                        const eep_snapshot *port, panel_set *set)
{
    const eep_snapshot *snapshots[] = {original, port};
    *set = (panel_set){
        .first = !original, .count = original && port ? 3 : 1, .width = LEAST_WIDTH, .height = LEAST_HEIGHT};
    for (int i = set->first; i < (port ? 2 : 1); i++) {
        if (is_ok(snapshots[i])) {
            resolved->kind->draw(&resolved->params, snapshots[i], &set->panels[i]);
            set->width = EEP_MAX(set->width, set->panels[i].width);
            set->height = EEP_MAX(set->height, set->panels[i].height);
        }
    }
    set->stacked = 2 * set->width > 3 * set->height && set->width > 2 * LEAST_WIDTH;
    int notice_height = set->stacked ? LEAST_HEIGHT : set->height;
    for (int i = set->first; i < (port ? 2 : 1); i++) {
        if (!is_ok(snapshots[i])) {
            draw_notice(&set->panels[i], set->width, notice_height,
                        eep_outcome_name(eep_snapshot_outcome(snapshots[i])),
                        eep_snapshot_message(snapshots[i]));
        }
    }
    if (set->count > 1 && is_ok(original) && is_ok(port)) {
        draw_difference(&set->panels[0], &set->panels[1], &set->panels[2]);
        if (resolved->kind->mark) {
            resolved->kind->mark(original, port, &set->panels[2]);
        }
    } else if (set->count > 1) {
        draw_notice(&set->panels[2], set->width, notice_height, "not compared", "A side gave no result.");
    }
}

/* `heading` may be NULL. Under one, a panel that stands alone needs no label. */
static void lay_out(const panel_set *set, const char *heading, const char *title, const char *caption,
                    eep_picture *sheet)
{
    static const char *const labels[] = {"original", "port", "difference"};
    int across = set->width + MARGIN;
    int heading_width = heading ? 2 * EEP_LETTER_WIDTH * (int)strlen(heading) : 0;
    int width = MARGIN + EEP_MAX(across * (set->stacked ? 1 : set->count), heading_width + MARGIN);
    int text_width = width - 2 * MARGIN;
    int title_top = MARGIN + (heading ? LABEL_HEIGHT : 0);
    int label_height = heading && set->count == 1 ? 0 : LABEL_HEIGHT;
    eep_picture nowhere = {0};
    int top =
        title_top + MARGIN + LINE_HEIGHT * draw_wrapped(&nowhere, 0, 0, text_width, title, CAPTION_LINES);
    int tops[EEP_COUNT(set->panels)], foot = top;
    for (int i = 0; i < set->count; i++) {
        tops[i] = set->stacked ? foot : top;
        foot = EEP_MAX(foot, tops[i] + label_height + set->panels[set->first + i].height + MARGIN);
    }
    int caption_height = LINE_HEIGHT * draw_wrapped(&nowhere, 0, 0, text_width, caption, CAPTION_LINES);

    eep_picture_reset(sheet, width, foot + (caption_height ? caption_height + MARGIN : 0), PAPER);
    eep_picture_heading(sheet, MARGIN, MARGIN, 2, heading ? heading : "", INK);
    draw_wrapped(sheet, MARGIN, title_top, text_width, title, CAPTION_LINES);
    for (int i = 0; i < set->count; i++) {
        int x = MARGIN + (set->stacked ? 0 : i * across), y = tops[i];
        eep_picture_heading(sheet, x, y, 2, label_height ? labels[set->first + i] : "", INK);
        eep_picture_paste(sheet, x, y + label_height, &set->panels[set->first + i]);
    }
    draw_wrapped(sheet, MARGIN, foot, text_width, caption, CAPTION_LINES);
}

bool eep_draw_case(const eep_sides *sides, const eep_resolved_case *resolved, const eep_snapshot *original,
                   const eep_snapshot *port, const char *note, eep_picture *sheet)
{
    if (!resolved->kind->draw) {
        return false;
    }
    panel_set set;
    draw_panels(resolved, original, port, &set);
    eep_buffer caption = {0};
    if (set.count > 1 && is_ok(original) && is_ok(port)) {
        describe_differences(resolved->kind, original, port, &caption);
    }
    eep_buffer_puts(&caption, note ? note : "");
    char title[EEP_CASE_TEXT];
    lay_out(&set, eep_sides_title(sides, resolved->text, title), resolved->text, eep_buffer_text(&caption),
            sheet);
    eep_buffer_free(&caption);
    for (size_t i = 0; i < EEP_COUNT(set.panels); i++) {
        eep_picture_free(&set.panels[i]);
    }
    return true;
}

bool eep_picture_of_case(const eep_sides *sides, const eep_resolved_case *resolved,
                         const eep_snapshot *original, const eep_snapshot *port, eep_buffer *png)
{
    eep_picture sheet = {0};
    bool drawn = eep_draw_case(sides, resolved, original, port, NULL, &sheet) && eep_picture_png(&sheet, png);
    eep_picture_free(&sheet);
    return drawn;
}
