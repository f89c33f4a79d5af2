/* Which of the original's symbols each of the candidate's names stands for. */
#include "equiv/candidate_state.h"

#include <ctype.h>

#include "base/names.h"

enum {
    PADDING = 16,        /* the most that lies between neighbours */
    CHOICE_LIMIT = 4096, /* namesakes that are looked at */
    PASS_LIMIT = 8,
};

/* One of the original's symbols with a name that the candidate has. */
typedef struct {
    const eep_symbol *symbol;
    const char *file; /* NULL unless it is known to be static */
    bool is_global;
    size_t next; /* 1 + the next with that name */
} namesake;

typedef struct {
    size_t key; /* EEP_NO_NAME if it is never bound */
    size_t group;
    bool open;            /* it has namesakes, but none is chosen yet */
    const char *file;     /* its source file, if the original knows that */
    const namesake *used; /* the one that the original's versions of its users mention */
    bool used_several;
} question;

typedef struct {
    eep_loader *loader;
    eep_names keys;
    size_t *first, *counts; /* by key; `first` is 1 + a namesake */
    namesake *namesakes;
    size_t count, capacity;
    question *questions; /* by item */
    eep_buffer scratch;
} binder;

bool eep_is_made_up(const char *name)
{
    static const char *const starts[] = {"@", "$L", ".L", "CSWTCH.", "C.", "__compound_literal.", "._"};
    static const char *const clones[] = {".part.", ".constprop",  ".isra",
                                         ".cold",  ".localalias", ".lto_priv"};
    for (size_t i = 0; i < EEP_COUNT(starts); i++) {
        if (strncmp(name, starts[i], strlen(starts[i])) == 0) {
            return true;
        }
    }
    const char *dot = strchr(name, '.');
    for (size_t i = 0; dot && i < EEP_COUNT(clones); i++) {
        if (strstr(dot, clones[i])) {
            return true;
        }
    }
    return false;
}

uint32_t eep_address_in_name(const char *name)
{
    static const char *const starts[] = {"func_", "D_", "B_", "RO_", "jtbl_", "STR_", "FLT_", "DBL_"};
    for (size_t i = 0; i < EEP_COUNT(starts); i++) {
        size_t length = strlen(starts[i]);
        if (strncmp(name, starts[i], length) == 0) {
            size_t digits = strspn(name + length, "0123456789ABCDEFabcdef");
            char after = name[length + digits];
            return digits >= 6 && digits <= 8 && (!after || after == '_')
                       ? (uint32_t)strtoul(name + length, NULL, 16)
                       : 0;
        }
    }
    return 0;
}

/* A function's own static is count.3, count$12 or count@12, by no rule that two builds share. */
static const char *key_of(binder *b, const char *name)
{
    size_t length = strlen(name);
    size_t stem = length;
    while (stem && isdigit((unsigned char)name[stem - 1])) {
        stem--;
    }
    if (stem == length || stem < 2 || !strchr(".$@", name[stem - 1])) {
        return name;
    }
    eep_buffer_clear(&b->scratch);
    eep_buffer_printf(&b->scratch, "%.*s.", (int)stem - 1, name);
    return eep_buffer_text(&b->scratch);
}

/* src/player.c and player.cpp are one file. */
static bool same_file(const char *a, const char *b)
{
    const char *names[] = {a, b};
    for (size_t i = 0; i < 2; i++) {
        for (const char *separator; (separator = strpbrk(names[i], "/\\"));) {
            names[i] = separator + 1;
        }
    }
    size_t length = strcspn(names[0], ".");
    return length == strcspn(names[1], ".") && strncasecmp(names[0], names[1], length) == 0;
}

static const char *original_name(const eep_loader *loader, const char *name)
{
    for (const eep_renaming *row = loader->renamings; row && row->original; row++) {
        if (row->candidate && strcmp(row->candidate, name) == 0) {
            return row->original;
        }
    }
    return name;
}

static void find_namesakes(binder *b)
{
    b->namesakes = eep_grow(NULL, &b->capacity, b->keys.count + 1, sizeof *b->namesakes);
    b->first = eep_alloc(b->keys.count, sizeof *b->first);
    b->counts = eep_alloc(b->keys.count, sizeof *b->counts);
    size_t count = 0;
    const eep_symbol *symbols = eep_program_symbols(b->loader->candidate->original, &count);
    while (count-- > 0) {
        size_t key = eep_names_find(&b->keys, key_of(b, symbols[count].name));
        if (key != EEP_NO_NAME && b->counts[key]++ < CHOICE_LIMIT) {
            b->namesakes = eep_grow(b->namesakes, &b->capacity, b->count + 1, sizeof *b->namesakes);
            b->namesakes[b->count++] = (namesake){.symbol = &symbols[count], .next = b->first[key]};
            b->first[key] = b->count;
        }
    }
    const eep_object *file = &b->loader->original_file;
    for (size_t s = 0; s < file->symbol_count; s++) {
        const eep_object_symbol *symbol = &file->symbols[s];
        size_t key = eep_names_find(&b->keys, key_of(b, symbol->name));
        for (size_t i = key == EEP_NO_NAME ? 0 : b->first[key]; i; i = b->namesakes[i - 1].next) {
            if (b->namesakes[i - 1].symbol->address == symbol->value) {
                b->namesakes[i - 1].file = symbol->file;
                b->namesakes[i - 1].is_global = symbol->binding != STB_LOCAL;
            }
        }
    }
}

static bool original_has_file(const eep_object *original, const char *file)
{
    for (size_t i = 0; i < original->symbol_count; i++) {
        if (original->symbols[i].type == STT_FILE && same_file(original->symbols[i].name, file)) {
            return true;
        }
    }
    return false;
}

/* How well a namesake fits; 0 if it cannot be the one. */
static int fit(const eep_item *item, const question *q, const namesake *choice)
{
    bool is_function = item->part.kind == EEP_PART_FUNCTION;
    if (item->section && choice->symbol->type == (is_function ? EEP_SYMBOL_OBJECT : EEP_SYMBOL_FUNCTION) &&
        (choice->file || choice->is_global)) {
        return 0;
    }
    if (item->symbol->binding != STB_LOCAL) {
        return choice->is_global ? 2 : 1;
    }
    if (q->file && choice->file) {
        return same_file(q->file, choice->file) ? 2 : 0;
    }
    return 1;
}

/* Fills `choices` with the namesakes that fit best, and returns how many there are. */
static size_t choices_for(const binder *b, const eep_item *item, const namesake *choices[CHOICE_LIMIT])
{
    const question *q = &b->questions[item - b->loader->items];
    size_t count = 0;
    int best = 1;
    for (size_t i = b->first[q->key]; i; i = b->namesakes[i - 1].next) {
        int merit = fit(item, q, &b->namesakes[i - 1]);
        count = merit > best ? 0 : count;
        best = EEP_MAX(best, merit);
        if (merit == best) {
            choices[count++] = &b->namesakes[i - 1];
        }
    }
    return count;
}

static void bind(binder *b, eep_item *item, const eep_symbol *symbol, uint32_t address)
{
    item->counterpart = symbol;
    item->part.original = address;
    item->original_size = eep_original_size(b->loader->candidate->original, symbol, address);
    item->is_absolute = !address;
    b->questions[item - b->loader->items].open = false;
}

/* Notes which namesakes the original's version of a function mentions, for each open item that it uses. */
static void look_at_uses(binder *b, const eep_item *function, const namesake **choices)
{
    for (size_t r = 0; r < function->reference_count; r++) {
        const eep_item *target = function->references[r].target;
        question *q = target ? &b->questions[target - b->loader->items] : NULL;
        size_t count = q && q->open ? choices_for(b, target, choices) : 0;
        const eep_mentions *mentions = count ? eep_original_mentions(b->loader, function) : NULL;
        for (size_t i = 0; i < count; i++) {
            const eep_symbol *symbol = choices[i]->symbol;
            for (size_t m = 0; m < mentions->count; m++) {
                if (mentions->items[m].address - symbol->address < EEP_MAX(symbol->size, 1)) {
                    q->used_several |= q->used && q->used != choices[i];
                    q->used = choices[i];
                }
            }
        }
    }
}

/* Whether the original has the symbol right beside a function that the candidate has beside `item`. */
static bool adjoins(const binder *b, const eep_item *item, const eep_symbol *symbol)
{
    const eep_loader *loader = b->loader;
    uint32_t end = symbol->address + eep_original_size(loader->candidate->original, symbol, symbol->address);
    for (ptrdiff_t step = -1; step <= 1; step += 2) {
        ptrdiff_t i = item - loader->items + step;
        i += (size_t)i < loader->item_count && !loader->items[i].symbol ? step : 0;
        const eep_item *other = (size_t)i < loader->item_count ? &loader->items[i] : NULL;
        if (other && other->part.original && other->part.kind == item->part.kind &&
            (step < 0 ? symbol->address - other->part.original - other->original_size
                      : other->part.original - end) < PADDING) {
            return true;
        }
    }
    return false;
}

/* Settles an open question by what is bound so far. Variables lie in no reliable order. */
static bool settle(binder *b, eep_item *item, const namesake **choices)
{
    const question *q = &b->questions[item - b->loader->items];
    const namesake *chosen = q->used_several ? NULL : q->used;
    size_t count = chosen ? 0 : choices_for(b, item, choices);
    size_t found = chosen != NULL;
    for (size_t i = 0; i < count; i++) {
        const eep_symbol *symbol = choices[i]->symbol;
        bool unmoved = b->loader->file.linked && symbol->address == item->place &&
                       strcmp(symbol->name, item->symbol->name) == 0;
        if (unmoved || (item->part.kind == EEP_PART_FUNCTION && adjoins(b, item, symbol))) {
            chosen = choices[i];
            found++;
        }
    }
    if (found == 1) {
        bind(b, item, chosen->symbol, chosen->symbol->address);
    }
    return found == 1;
}

/* Items with one key, and one file as far as the original can tell, compete for the same namesakes. */
static size_t *ask_questions(binder *b)
{
    eep_loader *loader = b->loader;
    eep_names groups = {0};
    size_t *rivals = eep_alloc(loader->item_count, sizeof *rivals);
    const char *file = NULL;
    bool known = false;
    for (size_t i = 0; i < loader->item_count; i++) {
        const eep_object_symbol *symbol = loader->items[i].symbol;
        question *q = &b->questions[i];
        const char *name = symbol ? original_name(loader, symbol->name) : "";
        if (!*name || (name == symbol->name && eep_is_made_up(name))) {
            q->key = EEP_NO_NAME;
            continue;
        }
        if (symbol->file && symbol->file != file) {
            file = symbol->file;
            known = original_has_file(&loader->original_file, file);
        }
        q->file = symbol->file && known ? file : NULL;
        q->key = eep_names_add(&b->keys, key_of(b, name));
        char *group = eep_format("%zu %d %s", q->key, symbol->binding == STB_LOCAL, q->file ? q->file : "");
        q->group = eep_names_add(&groups, group);
        rivals[q->group]++;
        free(group);
    }
    eep_names_free(&groups);
    return rivals;
}

static void bind_plain_names(binder *b, const size_t *rivals, const namesake **choices)
{
    eep_loader *loader = b->loader;
    for (size_t i = 0; i < loader->item_count; i++) {
        eep_item *item = &loader->items[i];
        question *q = &b->questions[i];
        if (q->key == EEP_NO_NAME) {
            continue;
        }
        const char *name = original_name(loader, item->symbol->name);
        size_t count = choices_for(b, item, choices);
        const eep_symbol *renamed = name != item->symbol->name && key_of(b, name) != name
                                        ? eep_program_find(loader->candidate->original, name)
                                        : NULL;
        if (renamed) {
            bind(b, item, renamed, renamed->address);
        } else if (count == 1 && (rivals[q->group] == 1 || !item->section)) {
            bind(b, item, choices[0]->symbol, choices[0]->symbol->address);
        } else if (count) {
            q->open = true;
            item->first_choice = choices[0]->symbol->address;
        } else if (eep_address_in_name(name)) {
            uint32_t address = eep_address_in_name(name);
            const eep_symbol *there = eep_program_symbol_at(loader->candidate->original, address);
            bind(b, item, there && there->address == address ? there : NULL, address);
        }
    }
}

void eep_bind_names(eep_loader *loader)
{
    binder b = {.loader = loader, .questions = eep_alloc(loader->item_count, sizeof *b.questions)};
    const namesake **choices = eep_alloc(CHOICE_LIMIT, sizeof(void *));
    size_t *rivals = ask_questions(&b);
    find_namesakes(&b);
    bind_plain_names(&b, rivals, choices);
    bool progress = true;
    for (int pass = 0; progress && pass < PASS_LIMIT; pass++) {
        progress = false;
        for (size_t i = 0; i < loader->item_count; i++) {
            if (loader->items[i].part.kind == EEP_PART_FUNCTION && loader->items[i].part.original) {
                look_at_uses(&b, &loader->items[i], choices);
            }
        }
        for (size_t i = 0; i < loader->item_count; i++) {
            progress |= b.questions[i].open && settle(&b, &loader->items[i], choices);
        }
    }
    for (size_t i = 0; i < loader->item_count; i++) {
        eep_item *item = &loader->items[i];
        if (b.questions[i].open && item->part.kind != EEP_PART_CONSTANT) {
            eep_set_problem(loader, item,
                            "%s is ambiguous: several symbols have that name, and nothing tells which of the "
                            "original's it is; give it a name of its own, in the source and with --symbols",
                            item->part.name);
        }
    }
    free((void *)choices);
    free(rivals);
    free(b.questions);
    free(b.namesakes);
    free(b.first);
    free(b.counts);
    eep_names_free(&b.keys);
    eep_buffer_free(&b.scratch);
}
