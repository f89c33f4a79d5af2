/* Cuts a candidate's file into items. */
#include "equiv/candidate_state.h"

#include <ctype.h>

#include "base/names.h"
#include "emu/loader/demangle.h"

#define ASSEMBLY_MARK ".NON_MATCHING"

static eep_place start_of(const eep_loader *loader, const eep_object_section *section)
{
    return loader->file.linked ? section->address : (eep_place)(section - loader->file.sections) << 32;
}

static const eep_object_section *section_of(const eep_object *file, const eep_object_symbol *symbol)
{
    return symbol->section && symbol->section < file->section_count ? &file->sections[symbol->section] : NULL;
}

eep_place eep_place_of(const eep_loader *loader, const eep_object_symbol *symbol)
{
    const eep_object *file = &loader->file;
    if (file->linked) {
        return symbol->value;
    }
    return section_of(file, symbol) ? (eep_place)symbol->section << 32 | symbol->value
                                    : (eep_place)(file->section_count + (symbol - file->symbols)) << 32;
}

eep_item *eep_item_at(const eep_loader *loader, eep_place place)
{
    size_t after = 0;
    for (size_t high = loader->item_count; after < high;) {
        size_t middle = after + (high - after) / 2;
        if (loader->items[middle].place <= place) {
            after = middle + 1;
        } else {
            high = middle;
        }
    }
    eep_item *item = after ? &loader->items[after - 1] : NULL;
    return item && place - item->place < EEP_MAX(item->part.size, 1) ? item : NULL;
}

void eep_add_reference(eep_loader *loader, eep_reference reference)
{
    loader->references = eep_grow(loader->references, &loader->reference_capacity,
                                  loader->reference_count + 1, sizeof reference);
    loader->references[loader->reference_count++] = reference;
}

/* Also orders references, which begin with their place. */
static int by_place(const void *left, const void *right)
{
    eep_place a = *(const eep_place *)left;
    eep_place b = *(const eep_place *)right;
    return (a > b) - (a < b);
}

eep_reference *eep_reference_at(const eep_item *item, eep_place place)
{
    return item->reference_count
               ? bsearch(&place, item->references, item->reference_count, sizeof(eep_reference), by_place)
               : NULL;
}

uint32_t eep_text_length(const uint8_t *bytes, uint32_t size)
{
    uint32_t length = 0;
    while (length < size && (isprint(bytes[length]) || isspace(bytes[length]))) {
        length++;
    }
    return length;
}

static void add_item(eep_loader *loader, eep_item item)
{
    if (item.section && item.section->bytes) {
        item.bytes = item.section->bytes + (item.place - start_of(loader, item.section));
    }
    loader->items = eep_grow(loader->items, &loader->item_capacity, loader->item_count + 1, sizeof item);
    loader->items[loader->item_count++] = item;
}

/* The length of NAME in NAME.NON_MATCHING, or 0. */
static size_t marked_length(const char *name)
{
    const char *ending = strrchr(name, '.');
    return ending && strcmp(ending, ASSEMBLY_MARK) == 0 ? (size_t)(ending - name) : 0;
}

/* Whether it only marks a place in something else, or between things. */
static bool is_label(const eep_loader *loader, const eep_object_symbol *symbol, bool in_code)
{
    const char *name = symbol->name;
    if (!*name || symbol->type == STT_SECTION || symbol->type == STT_FILE || marked_length(name) ||
        strncmp(name, "$L", 2) == 0 || strncmp(name, ".L", 2) == 0) {
        return true;
    }
    if (symbol->size || symbol->type != STT_NOTYPE) {
        return false;
    }
    if (in_code) {
        const eep_symbol *known = eep_program_find(loader->candidate->original, name);
        return known ? known->type == EEP_SYMBOL_OTHER : !eep_address_in_name(name);
    }
    bool by_linker = loader->file.linked && symbol->binding != STB_LOCAL && *name == '_';
    return by_linker || strcmp(name, "gcc2_compiled.") == 0 || strncmp(name, "__gnu_compiled_", 15) == 0;
}

static eep_part_kind kind_of(const eep_loader *loader, const eep_object_symbol *symbol,
                             const eep_object_section *section)
{
    if (!section) {
        return symbol->section == SHN_COMMON ? EEP_PART_VARIABLE : EEP_PART_MISSING;
    }
    if (section->bytes && symbol->type != STT_OBJECT && (section->flags & SHF_EXECINSTR)) {
        const eep_symbol *known = eep_program_find(loader->candidate->original, symbol->name);
        if (symbol->type == STT_FUNC || (known ? known->type == EEP_SYMBOL_FUNCTION : *symbol->name == 'f')) {
            return EEP_PART_FUNCTION;
        }
    }
    bool constant = eep_section_is_constant(section) || eep_is_made_up(symbol->name);
    return constant && section->bytes ? EEP_PART_CONSTANT : EEP_PART_VARIABLE;
}

/* Of several names for one place, the first is kept. */
static int by_place_and_merit(const void *left, const void *right)
{
    const eep_item *a = left;
    const eep_item *b = right;
    if (a->place != b->place || !a->symbol || !b->symbol) {
        return by_place(&a->place, &b->place);
    }
    if (!a->symbol->size != !b->symbol->size) {
        return a->symbol->size ? -1 : 1;
    }
    if (!a->counterpart != !b->counterpart) {
        return a->counterpart ? -1 : 1;
    }
    if ((a->symbol->binding == STB_GLOBAL) != (b->symbol->binding == STB_GLOBAL)) {
        return a->symbol->binding == STB_GLOBAL ? -1 : 1;
    }
    return (a->symbol > b->symbol) - (a->symbol < b->symbol);
}

static void sort_items(eep_loader *loader)
{
    if (loader->item_count) {
        qsort(loader->items, loader->item_count, sizeof *loader->items, by_place_and_merit);
    }
}

/* Drops each item that begins inside another. One without a size reaches to the next. */
static void settle_sizes(eep_loader *loader)
{
    size_t kept = 0;
    for (size_t i = 0; i < loader->item_count; i++) {
        eep_item item = loader->items[i];
        eep_item *last = kept ? &loader->items[kept - 1] : NULL;
        if (last && item.place - last->place < EEP_MAX(last->part.size, 1)) {
            if (item.place == last->place || last->symbol->size) {
                continue;
            }
            last->part.size = (uint32_t)(item.place - last->place);
        }
        if (item.section) {
            uint32_t room = item.section->size - (uint32_t)(item.place - start_of(loader, item.section));
            item.part.size = item.symbol->size ? EEP_MIN(item.symbol->size, room) : room;
        }
        item.counterpart = NULL;
        loader->items[kept++] = item;
    }
    loader->item_count = kept;
}

void eep_find_named_items(eep_loader *loader)
{
    const eep_object *file = &loader->file;
    eep_names marked = {0};
    for (size_t i = 0; i < file->symbol_count; i++) {
        const eep_object_symbol *symbol = &file->symbols[i];
        const eep_object_section *section = section_of(file, symbol);
        eep_place place = eep_place_of(loader, symbol);
        if (marked_length(symbol->name)) {
            char *name = eep_format("%.*s", (int)marked_length(symbol->name), symbol->name);
            eep_names_add(&marked, name);
            free(name);
        }
        if (section ? section->loaded && place - start_of(loader, section) < section->size &&
                          !is_label(loader, symbol, section->flags & SHF_EXECINSTR)
                    : !file->linked && symbol->type != STT_FILE) {
            add_item(loader,
                     (eep_item){.part.kind = kind_of(loader, symbol, section),
                                .part.size = symbol->section == SHN_COMMON ? symbol->size : 0,
                                .place = place,
                                .section = section,
                                .symbol = symbol,
                                .counterpart = eep_program_find(loader->candidate->original, symbol->name)});
        }
    }
    sort_items(loader);
    settle_sizes(loader);
    eep_buffer readable = {0};
    for (eep_item *item = loader->items; item < loader->items + loader->item_count; item++) {
        eep_demangle(item->symbol->name, &readable);
        item->part.name = eep_keep(loader, eep_strdup(eep_buffer_text(&readable)));
        /* A compiler gives each function a type. */
        item->is_assembly =
            item->symbol->type == STT_NOTYPE || eep_names_find(&marked, item->symbol->name) != EEP_NO_NAME;
    }
    eep_buffer_free(&readable);
    eep_names_free(&marked);
}

static void add_literal(eep_loader *loader, const eep_object_section *section, eep_place start, eep_place end)
{
    uint32_t offset = (uint32_t)(start - start_of(loader, section));
    bool is_variable = !section->bytes && !loader->file.linked;
    add_item(loader,
             (eep_item){.part.name = eep_keep(loader, eep_format("%.64s+0x%x", section->name, offset)),
                        .part.kind = is_variable ? EEP_PART_VARIABLE : EEP_PART_CONSTANT,
                        .part.size = (uint32_t)(end - start),
                        .place = start,
                        .section = section});
}

/* A reference into the middle of a string does not cut it. In a section of strings, padding is cut off. */
static void fill_gap(eep_loader *loader, const eep_object_section *section, eep_place start, eep_place end,
                     const eep_place **cut)
{
    bool strings = section->flags & SHF_STRINGS && section->bytes && section->entry_size == 1;
    while (start < end) {
        const uint8_t *bytes = section->bytes ? section->bytes + (start - start_of(loader, section)) : NULL;
        uint32_t room = (uint32_t)(end - start);
        uint32_t text = strings ? (uint32_t)strnlen((const char *)bytes, room)
                        : bytes ? eep_text_length(bytes, room)
                                : 0;
        while (**cut <= start + text) {
            ++*cut;
        }
        uint32_t size = (uint32_t)(EEP_MIN(**cut, end) - start);
        size = strings ? EEP_MIN(size, text + 1) : size;
        add_literal(loader, section, start, start + size);
        start += size;
    }
}

static int by_address(const void *left, const void *right)
{
    const eep_object_section *a = *(const eep_object_section *const *)left;
    const eep_object_section *b = *(const eep_object_section *const *)right;
    return a->address != b->address ? (a->address < b->address ? -1 : 1) : (a > b) - (a < b);
}

void eep_find_literals(eep_loader *loader)
{
    eep_place *cuts = eep_alloc(loader->reference_count + 1, sizeof *cuts);
    for (size_t i = 0; i < loader->reference_count; i++) {
        cuts[i] = loader->references[i].anchor;
    }
    cuts[loader->reference_count] = UINT64_MAX;
    qsort(cuts, loader->reference_count, sizeof *cuts, by_place);
    const eep_object_section **sections = eep_alloc(loader->file.section_count, sizeof(void *));
    for (size_t i = 0; i < loader->file.section_count; i++) {
        sections[i] = &loader->file.sections[i];
    }
    if (loader->file.linked) {
        qsort((void *)sections, loader->file.section_count, sizeof(void *), by_address);
    }
    const eep_place *cut = cuts;
    size_t named_count = loader->item_count;
    size_t next = 0;
    eep_place done = 0;
    for (size_t i = 0; i < loader->file.section_count; i++) {
        if (!sections[i]->loaded) {
            continue;
        }
        eep_place end = start_of(loader, sections[i]) + sections[i]->size;
        done = EEP_MAX(done, start_of(loader, sections[i]));
        for (; next < named_count && loader->items[next].place < end; next++) {
            fill_gap(loader, sections[i], done, loader->items[next].place, &cut);
            done = EEP_MAX(done, loader->items[next].place + loader->items[next].part.size);
        }
        fill_gap(loader, sections[i], done, end, &cut);
        done = EEP_MAX(done, end);
    }
    sort_items(loader);
    free((void *)sections);
    free(cuts);
}

void eep_connect_items(eep_loader *loader)
{
    if (loader->reference_count) {
        qsort(loader->references, loader->reference_count, sizeof *loader->references, by_place);
    }
    for (size_t i = 0; i < loader->reference_count; i++) {
        eep_reference *reference = &loader->references[i];
        eep_item *holder = eep_item_at(loader, reference->at);
        if (holder) {
            holder->references = holder->reference_count++ ? holder->references : reference;
        }
        reference->target = eep_item_at(loader, reference->anchor);
        if (reference->target) {
            reference->offset += (uint32_t)(reference->anchor - reference->target->place);
        }
    }
}

/* GCC puts a small `static const` among the writable small data, and with optimisation folds any static that
 * is never written into the code. */
void eep_find_constant_statics(eep_loader *loader)
{
    enum {
        STORED = 1,
        ESCAPES = 2,
    };
    uint8_t *uses = eep_alloc(loader->item_count, 1);
    for (const eep_item *holder = loader->items; holder < loader->items + loader->item_count; holder++) {
        for (size_t i = 0; i < holder->reference_count; i++) {
            const eep_reference *reference = &holder->references[i];
            uint64_t at = reference->at - holder->place;
            if (reference->target && reference->type != R_MIPS_HI16 && at + 4 <= holder->part.size) {
                bool stores = reference->type != R_MIPS_32 && eep_is_store(eep_word_at(holder->bytes + at));
                uses[reference->target - loader->items] |= stores ? STORED : reference->direct ? 0 : ESCAPES;
            }
        }
    }
    for (size_t i = 0; i < loader->item_count; i++) {
        eep_item *item = &loader->items[i];
        if (item->part.kind != EEP_PART_VARIABLE || !item->bytes || item->symbol->binding != STB_LOCAL ||
            uses[i] & STORED || (item->problem && !item->first_choice)) {
            continue;
        }
        item->is_fixed = item->section->flags & SHF_MIPS_GPREL;
        if (!uses[i] && !item->part.original) {
            item->part.kind = EEP_PART_CONSTANT;
            item->problem = NULL; /* which of its namesakes it is does not matter */
        }
    }
    free(uses);
}
