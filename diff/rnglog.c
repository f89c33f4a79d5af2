#include "diff/rnglog.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

#include "base/file.h"
#include "base/memory.h"
#include "base/text.h"

#define TRACE_HEADER "# eeparity trace"
#define STATE_LABEL "\tstate "

/* One line */

typedef enum {
    ENTRY_CALL,
    ENTRY_OTHER, /* a blank line, a comment, a marker or a display RNG's call */
    ENTRY_UNREADABLE,
} entry_kind;

typedef struct {
    const char *at, *end;
    char call[EEP_RNGLOG_CALL_LENGTH + 1]; /* name(args)=result, without spaces */
    size_t length;
    bool too_long;
} entry;

static bool is_one_of(char c, const char *set)
{
    return c && strchr(set, c);
}

static void skip_spaces(entry *e)
{
    while (e->at < e->end && (*e->at == ' ' || *e->at == '\t')) {
        e->at++;
    }
}

static void keep(entry *e)
{
    e->too_long |= e->length == EEP_RNGLOG_CALL_LENGTH;
    if (!e->too_long) {
        e->call[e->length++] = *e->at;
        e->call[e->length] = '\0';
    }
    e->at++;
}

static bool keep_if(entry *e, char wanted)
{
    skip_spaces(e);
    bool found = e->at < e->end && *e->at == wanted;
    if (found) {
        keep(e);
    }
    return found;
}

static bool keep_name(entry *e)
{
    while (e->at < e->end && (isalnum((unsigned char)*e->at) || is_one_of(*e->at, "_.:"))) {
        keep(e);
    }
    return e->length > 0;
}

static bool keep_arguments(entry *e)
{
    if (!keep_if(e, '(')) {
        return false;
    }
    size_t depth = 1;
    for (skip_spaces(e); e->at < e->end && depth > 0; skip_spaces(e)) {
        depth = depth + (*e->at == '(') - (*e->at == ')');
        keep(e);
    }
    return depth == 0;
}

static bool keep_result(entry *e)
{
    if (!keep_if(e, '=')) {
        return false;
    }
    size_t before = e->length;
    for (skip_spaces(e); e->at < e->end && *e->at != '@'; skip_spaces(e)) {
        keep(e);
    }
    return e->length > before || e->too_long;
}

/* Reads a line up to the end of its call. Our traces' calls have no result. */
static entry_kind read_entry(entry *e, const char *line, size_t length, bool is_trace)
{
    e->at = line;
    e->end = line + length;
    e->length = 0;
    e->call[0] = '\0';
    e->too_long = false;
    skip_spaces(e);
    if (e->at == e->end) {
        return ENTRY_OTHER;
    }
    while (e->at < e->end && isdigit((unsigned char)*e->at)) {
        e->at++;
    }
    skip_spaces(e);
    if (e->at < e->end && is_one_of(*e->at, "<>^~#")) {
        return ENTRY_OTHER;
    }
    return keep_name(e) && keep_arguments(e) && (is_trace || keep_result(e)) ? ENTRY_CALL : ENTRY_UNREADABLE;
}

/* A caller's name ends at a space, a bracket or a colon, though not at the :: of C++. A trace's at a tab. */
static void read_caller(entry *e, bool is_trace, char name[EEP_TRACE_NAME_LIMIT + 1])
{
    size_t length = 0;
    skip_spaces(e);
    if (e->at < e->end && *e->at == '@') {
        e->at++;
        skip_spaces(e);
        for (; e->at < e->end && length < EEP_TRACE_NAME_LIMIT; e->at++) {
            bool scope = *e->at == ':' && (e->at[-1] == ':' || (e->at + 1 < e->end && e->at[1] == ':'));
            if (!scope && is_one_of(*e->at, is_trace ? "\t" : " \t(:")) {
                break;
            }
            name[length++] = *e->at;
        }
    }
    name[length] = '\0';
}

static bool is_composite(const entry *e)
{
    static const char *const starts[] = {"rne(", "rnz(", "rnl(", "d("};
    for (size_t i = 0; i < EEP_COUNT(starts); i++) {
        if (strncmp(e->call, starts[i], strlen(starts[i])) == 0) {
            return true;
        }
    }
    return false;
}

/* FNV-1a. `hash` is that of whatever came before, or 0. */
static uint64_t hash_of(uint64_t hash, const char *text, size_t length)
{
    hash ^= 0xCBF29CE484222325;
    for (size_t i = 0; i < length; i++) {
        hash = (hash ^ (unsigned char)text[i]) * 0x100000001B3;
    }
    return hash ? hash : 1;
}

/* A hash stands for the call's text, so that a log needs no table of its different calls. */
static uint64_t token_of(const entry *e, bool is_trace)
{
    if (is_trace && strcmp(e->call, "step()") == 0) {
        return 0;
    }
    if (is_trace && strncmp(e->call, "draw(", 5) == 0 && isdigit((unsigned char)e->call[5])) {
        return strtoull(e->call + 5, NULL, 10);
    }
    return hash_of(0, e->call, e->length);
}

/* The whole text */

static void add_call(eep_rnglog *log, uint64_t token, size_t offset, const char *function)
{
    log->tokens = eep_grow(log->tokens, &log->token_capacity, log->count + 1, sizeof *log->tokens);
    log->calls = eep_grow(log->calls, &log->call_capacity, log->count + 1, sizeof *log->calls);
    log->tokens[log->count] = token;
    log->calls[log->count++] = (eep_logged_call){
        .offset = (uint32_t)offset,
        .function = function && *function ? (uint32_t)eep_names_add(&log->functions, function) + 1 : 0,
    };
}

/* A result that runs up to the end of the file may have lost digits. It is thought to have only if the call
 * before went on to name a caller. */
static void note_unended_line(eep_rnglog *log, const eep_lines *lines, const entry *e, entry_kind kind)
{
    bool callers_named = log->count > 0 && log->calls[log->count - 1].function;
    bool at_end = e->at == e->end;
    log->is_cut = at_end && (kind == ENTRY_UNREADABLE || (callers_named && !log->is_trace));
    log->cut_offset = (size_t)(lines->line - log->text.data);
    memcpy(log->cut, e->call, e->length + 1);
    eep_buffer_printf(&log->warnings, "the last line (%zu) %s\n", lines->number,
                      kind == ENTRY_CALL ? "has no line ending, so it may be cut off; its call is counted"
                                         : "is cut off, and is not a whole call");
}

void eep_rnglog_pass_over(eep_rnglog *log, const void *calls, size_t size)
{
    log->unread = hash_of(log->unread, calls, size);
}

/* Tells a call in some other form from a title. */
static bool has_call_within(const eep_lines *lines)
{
    return memmem(lines->line, lines->length, ")=", 2) || memmem(lines->line, lines->length, ") =", 3);
}

static bool check_limits(const eep_rnglog *log, const entry *e, size_t line, eep_error *err)
{
    if (e->too_long) {
        return eep_fail(err, EEP_TOO_LARGE, "entry %zu: a call may be at most %d characters long", line,
                        EEP_RNGLOG_CALL_LENGTH);
    }
    if (log->count == EEP_RNGLOG_CALL_LIMIT || log->functions.count == EEP_RNGLOG_FUNCTION_LIMIT) {
        return eep_fail(err, EEP_TOO_LARGE, "a log may have at most %d calls, from %d functions",
                        EEP_RNGLOG_CALL_LIMIT, EEP_RNGLOG_FUNCTION_LIMIT);
    }
    return true;
}

static bool read_lines(eep_rnglog *log, bool composites, eep_error *err)
{
    size_t unreadable = 0;
    eep_lines first_unreadable = {0};
    entry e;
    for (eep_lines lines = eep_lines_of(eep_buffer_text(&log->text), log->text.size);
         eep_lines_next(&lines);) {
        log->is_trace |= log->count == 0 && strncmp(lines.line, TRACE_HEADER, strlen(TRACE_HEADER)) == 0;
        entry_kind kind = read_entry(&e, lines.line, lines.length, log->is_trace);
        if (!lines.ended && kind != ENTRY_OTHER) {
            note_unended_line(log, &lines, &e, kind);
        } else if (kind == ENTRY_UNREADABLE) {
            first_unreadable = unreadable++ ? first_unreadable : lines;
            if (has_call_within(&lines)) {
                eep_rnglog_pass_over(log, lines.line, lines.length);
            }
        }
        bool composite = kind == ENTRY_CALL && is_composite(&e);
        log->composites += composite;
        if (kind != ENTRY_CALL || (composite && !composites)) {
            log->is_cut &= kind != ENTRY_CALL;
            continue;
        }
        if (!check_limits(log, &e, lines.number, err)) {
            return false;
        }
        char function[EEP_TRACE_NAME_LIMIT + 1];
        read_caller(&e, log->is_trace, function);
        add_call(log, token_of(&e, log->is_trace), (size_t)(lines.line - log->text.data), function);
        log->cut_counts = log->is_cut;
    }
    if (unreadable) {
        eep_buffer_printf(&log->warnings, "skipped %zu unreadable %s, first %s %zu: %.*s\n", unreadable,
                          unreadable == 1 ? "entry" : "entries", log->step_count ? "entry" : "line",
                          first_unreadable.number, (int)EEP_MIN(first_unreadable.length, 80),
                          first_unreadable.line);
    }
    return true;
}

/* A title in brackets is not JSON. */
static bool looks_like_json(const char *text)
{
    text += strspn(text, " \t\r\n");
    return *text == '{' || (*text == '[' && is_one_of(text[1 + strspn(text + 1, " \t\r\n")], "\"]"));
}

static bool parse_text(eep_rnglog *log, bool composites, eep_error *err)
{
    const char *text = eep_lines_of(eep_buffer_text(&log->text), log->text.size).rest;
    if (strncmp(text, "\xFF\xFE", 2) == 0 || strncmp(text, "\xFE\xFF", 2) == 0) {
        return eep_fail(err, EEP_BAD_INPUT, "it is UTF-16; save it as UTF-8");
    }
    if ((looks_like_json(text) && !eep_rnglog_flatten(log, err)) || !read_lines(log, composites, err)) {
        return false;
    }
    if (log->count == 0 && strstr(eep_buffer_text(&log->text), "\"rng\"")) {
        return eep_fail(err, EEP_BAD_INPUT,
                        "it looks like a JSON session, but something stands before its {");
    }
    return log->count > 0 ||
           eep_fail(err, EEP_BAD_INPUT, "no RNG calls in it; expected entries like \"rn2(5) = 3 @ caller\"");
}

bool eep_rnglog_parse(eep_rnglog *log, const char *name, const char *bytes, size_t size, bool composites,
                      eep_error *err)
{
    if (size > EEP_RNGLOG_SIZE_LIMIT) {
        return eep_fail(err, EEP_TOO_LARGE, "%s: a log may have at most %d bytes", name,
                        EEP_RNGLOG_SIZE_LIMIT);
    }
    eep_buffer_add(&log->text, bytes, size);
    return parse_text(log, composites, err) || eep_fail_within(err, "%s", name);
}

bool eep_rnglog_read(eep_rnglog *log, const char *path, bool composites, eep_error *err)
{
    return eep_file_read(path, EEP_RNGLOG_SIZE_LIMIT, &log->text, err) &&
           (parse_text(log, composites, err) || eep_fail_within(err, "%s", eep_file_name(path)));
}

void eep_rnglog_free(eep_rnglog *log)
{
    eep_buffer_free(&log->text);
    eep_buffer_free(&log->warnings);
    eep_names_free(&log->functions);
    free(log->tokens);
    free(log->calls);
    free(log->step_offsets);
    *log = (eep_rnglog){0};
}

/* Traces */

/* A port chooses its own names, and none may break the line or its columns. */
static void add_name(eep_buffer *text, const char *name)
{
    size_t start = text->size;
    eep_buffer_printable(text, name, strlen(name));
    for (char *c = text->data + start; (c = strpbrk(c, "\t\n"));) {
        *c = ' ';
    }
}

void eep_rnglog_of_trace(eep_rnglog *log, const eep_trace *trace, eep_draw_remark *remark, const void *data)
{
    eep_buffer *text = &log->text;
    log->is_trace = true;
    eep_buffer_puts(text, TRACE_HEADER "\n");
    for (size_t i = 0; i < trace->count && text->size < EEP_RNGLOG_SIZE_LIMIT; i++) {
        const eep_draw *draw = &trace->draws[i];
        size_t offset = text->size;
        eep_buffer_printf(text, draw->bound ? "draw(%" PRIu64 ")" : "step()", draw->bound);
        size_t name_offset = text->size;
        if (draw->function) {
            eep_buffer_puts(text, " @ ");
            name_offset = text->size;
            add_name(text, eep_trace_function(trace, i));
        }
        add_call(log, draw->bound, offset, text->data + name_offset);
        if (draw->has_state) {
            eep_buffer_printf(text, STATE_LABEL "0x%08" PRIx64, draw->state);
        }
        const char *more = remark ? remark(data, i) : NULL;
        if (more && *more) {
            eep_buffer_puts(text, "\t");
            add_name(text, more);
        }
        eep_buffer_puts(text, "\n");
    }
}

/* Reading a log */

static eep_lines line_of(const eep_rnglog *log, size_t index)
{
    size_t offset = log->calls[index].offset;
    eep_lines lines = eep_lines_of(log->text.data + offset, log->text.size - offset);
    eep_lines_next(&lines);
    return lines;
}

void eep_rnglog_complete(eep_rnglog *log, const eep_rnglog *other)
{
    size_t whole = log->count - log->cut_counts;
    if (!log->is_cut || other->count != whole + 1) {
        return;
    }
    eep_lines line = line_of(other, whole);
    entry last;
    read_entry(&last, line.line, line.length, other->is_trace);
    if (strncmp(last.call, log->cut, strlen(log->cut)) == 0 && strcmp(last.call, log->cut) != 0) {
        log->count = whole;
        add_call(log, other->tokens[whole], log->cut_offset, eep_rnglog_function(other, whole));
        log->is_cut = log->cut_counts = false;
        eep_buffer_printf(&log->warnings, "that line is taken to be the other log's last call, %s\n",
                          last.call);
    }
}

const char *eep_rnglog_function(const eep_rnglog *log, size_t index)
{
    uint32_t function = log->calls[index].function;
    return function ? eep_names_at(&log->functions, function - 1) : NULL;
}

bool eep_rnglog_state(const eep_rnglog *log, size_t index, uint64_t *state)
{
    if (!log->is_trace) {
        return false;
    }
    eep_lines line = line_of(log, index);
    const char *label = line.ended ? memmem(line.line, line.length, STATE_LABEL, strlen(STATE_LABEL)) : NULL;
    if (label) {
        *state = strtoull(label + strlen(STATE_LABEL), NULL, 16);
    }
    return label != NULL;
}

size_t eep_rnglog_place(const eep_rnglog *log, size_t index)
{
    size_t offset = log->calls[index].offset;
    if (log->step_count) {
        size_t step = log->step_count - 1;
        while (log->step_offsets[step] > offset) {
            step--;
        }
        return step;
    }
    eep_lines lines = eep_lines_of(log->text.data, offset);
    while (eep_lines_next(&lines)) {
    }
    return lines.number + 1;
}
