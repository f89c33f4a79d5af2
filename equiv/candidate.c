#include "equiv/candidate_state.h"

#include <sys/mman.h>

#include <eeparity/call.h>

#include "base/file.h"
#include "base/hash.h"
#include "base/index.h"
#include "base/names.h"

enum {
    ABI_MASK = 0xF000,
    ABI_O32 = 0x1000,
};

const char *eep_keep(eep_loader *loader, char *text)
{
    eep_candidate *candidate = loader->candidate;
    candidate->texts =
        eep_grow((void *)candidate->texts, &candidate->text_capacity, candidate->text_count + 1, sizeof text);
    candidate->texts[candidate->text_count++] = text;
    return text;
}

static bool check_file(const eep_loader *loader, eep_error *err)
{
    uint32_t flags = loader->file.flags;
    const char *ours = flags & EF_MIPS_ABI2 ? "n32" : (flags & ABI_MASK) == ABI_O32 ? "o32" : "EABI";
    const char *theirs = eep_program_abi(loader->candidate->original) == EEP_ABI_N32 ? "n32"
                         : (loader->original_file.flags & ABI_MASK) == ABI_O32       ? "o32"
                                                                                     : "EABI";
    if (strcmp(ours, theirs) != 0) {
        return eep_fail(
            err, EEP_BAD_INPUT,
            "built for the %s calling convention, but the original uses %s; compile with -mabi=%s", ours,
            theirs,
            *theirs == 'E'   ? "eabi"
            : *theirs == 'n' ? "n32"
                             : "32");
    }
    return loader->file.symbol_count ||
           eep_fail(err, EEP_BAD_INPUT, "it has no symbols; give a file that is not stripped");
}

/* Parts */

static int by_address(const void *left, const void *right)
{
    const eep_part *a = left;
    const eep_part *b = right;
    return (a->address > b->address) - (a->address < b->address);
}

static int by_original(const void *left, const void *right)
{
    const eep_part *a = left;
    const eep_part *b = right;
    return a->original != b->original ? (a->original < b->original ? -1 : 1) : by_address(a, b);
}

/* A linker leaves gaps between sections, which a segment may load all the same. */
static void cover_segments(eep_candidate *candidate)
{
    size_t count = 0;
    const eep_segment *segments = eep_program_segments(candidate->linked, &count);
    eep_parts *parts = &candidate->parts;
    size_t capacity = parts->count;
    for (const eep_segment *segment = segments; segment < segments + count; segment++) {
        uint32_t done = segment->address;
        uint32_t end = segment->address + segment->memory_size;
        for (size_t i = 0, known = parts->count; done < end; i++) {
            eep_part next = i < known ? parts->items[i] : (eep_part){.address = end};
            if (next.address > done) {
                parts->items = eep_grow(parts->items, &capacity, parts->count + 1, sizeof next);
                parts->items[parts->count++] =
                    (eep_part){"padding", EEP_PART_CONSTANT, done, EEP_MIN(next.address, end) - done, 0};
            }
            done = EEP_MAX(done, next.address + next.size);
        }
        qsort(parts->items, parts->count, sizeof *parts->items, by_address);
    }
}

static void list_parts(const eep_loader *loader)
{
    eep_candidate *candidate = loader->candidate;
    eep_parts *lists[] = {&candidate->parts, &candidate->stand_ins, &candidate->data};
    for (size_t i = 0; i < EEP_COUNT(lists); i++) {
        lists[i]->items = eep_alloc(loader->item_count, sizeof(eep_part));
    }
    for (const eep_item *item = loader->items; item < loader->items + loader->item_count; item++) {
        eep_part part = item->part;
        bool is_function = part.kind == EEP_PART_FUNCTION;
        if (part.original && (is_function || candidate->linked)) {
            candidate->stand_ins.items[candidate->stand_ins.count++] = part;
        }
        if (part.original && !is_function &&
            !(item->counterpart && item->counterpart->type == EEP_SYMBOL_FUNCTION)) {
            eep_part *data = &candidate->data.items[candidate->data.count++];
            *data = part;
            data->kind = item->is_fixed ? EEP_PART_CONSTANT : part.kind;
            data->size = part.size                                      ? part.size
                         : item->counterpart && item->counterpart->size ? item->original_size
                                                                        : 4;
            data->size = item->original_size ? EEP_MIN(data->size, item->original_size) : data->size;
        }
        if (!candidate->linked && !item->bytes) {
            part.size = eep_room_for(item);
            part.kind = part.kind == EEP_PART_MISSING && part.original ? EEP_PART_FUNCTION : part.kind;
        }
        bool is_elsewhere =
            !candidate->linked && (item->is_absolute || (part.kind == EEP_PART_VARIABLE && part.original));
        if (!is_elsewhere && part.size) {
            candidate->parts.items[candidate->parts.count++] = part;
        }
    }
    for (size_t i = 0; i < EEP_COUNT(lists); i++) {
        qsort(lists[i]->items, lists[i]->count, sizeof(eep_part), i ? by_original : by_address);
    }
    if (candidate->linked) {
        cover_segments(candidate);
    }
}

/* Pairs */

static void hash_numbers(struct sha256_ctx *hash, uint32_t a, uint32_t b, uint32_t c, uint32_t d)
{
    uint32_t numbers[] = {a, b, c, d};
    sha256_update(hash, sizeof numbers, (const uint8_t *)numbers);
}

/* Hashes an item in a way that does not depend on where it lies, and adds what it leads to to *reached. */
static void hash_item(const eep_loader *loader, const eep_item *item, eep_index *reached,
                      struct sha256_ctx *hash)
{
    hash_numbers(hash, item->part.kind, item->part.size, item->part.original, item->original_size);
    uint32_t done = 0;
    for (size_t i = 0; i < item->reference_count; i++) {
        const eep_reference *reference = &item->references[i];
        const eep_item *target = reference->target;
        uint32_t at = (uint32_t)(reference->at - item->place);
        if (!target || at < done) {
            continue;
        }
        sha256_update(hash, at - done, item->bytes + done);
        done = at + 4;
        bool own = !eep_is_bound(target) || reference->internal || reference->type == R_MIPS_PC16;
        uint32_t number = own ? eep_index_add(reached, (uint64_t)(target - loader->items)) : UINT32_MAX;
        hash_numbers(hash, at, reference->type,
                     eep_word_at(item->bytes + at) & ~eep_relocation_mask(reference->type), 0);
        hash_numbers(hash, number, reference->offset, target->part.original,
                     target->is_absolute ? target->part.address : 0);
        /* An index may lead from a table to the next. */
        for (const eep_item *next = target + 1;
             reference->inexact && !reference->direct && own && target->part.kind == EEP_PART_CONSTANT &&
             next < loader->items + loader->item_count &&
             next->place - target->place <= target->part.size + EEP_BIAS_REACH;
             next++) {
            if (next->symbol && next->part.kind == EEP_PART_CONSTANT) {
                eep_index_add(reached, (uint64_t)(next - loader->items));
            }
        }
    }
    if (item->bytes) {
        sha256_update(hash, item->part.size - done, item->bytes + done);
    }
}

/* Hashes the items in *reached and all that they lead to. Returns the first problem among them, or NULL. */
static const char *hash_reach(const eep_loader *loader, eep_index *reached, struct sha256_ctx *hash)
{
    const char *problem = NULL;
    for (size_t i = 0; i < reached->count; i++) {
        const eep_item *item = &loader->items[reached->keys[i]];
        problem = problem ? problem : item->problem;
        hash_item(loader, item, reached, hash);
    }
    eep_index_free(reached);
    return problem;
}

/* What any function may reach: an object's variables, or the whole of an executable. */
static void hash_shared(const eep_loader *loader, struct sha256_ctx *hash)
{
    const eep_program *linked = loader->candidate->linked;
    eep_index reached = {0};
    for (size_t i = 0; i < loader->item_count; i++) {
        const eep_part *part = &loader->items[i].part;
        if (linked) {
            hash_numbers(hash, part->kind, part->address, part->size, part->original);
        } else if (part->kind == EEP_PART_VARIABLE && part->original) {
            eep_index_add(&reached, i);
        }
    }
    hash_reach(loader, &reached, hash);
    size_t count = 0;
    const eep_segment *segments = linked ? eep_program_segments(linked, &count) : NULL;
    for (size_t i = 0; i < count; i++) {
        hash_numbers(hash, segments[i].address, segments[i].size, segments[i].memory_size,
                     eep_program_gp(linked));
        sha256_update(hash, segments[i].size, segments[i].bytes);
    }
}

/* In an executable only the function's own references are looked at. */
static const char *linked_problem(const eep_item *function)
{
    const char *problem = function->problem;
    for (size_t i = 0; !problem && i < function->reference_count; i++) {
        const eep_item *target = function->references[i].target;
        problem = target ? target->problem : NULL;
    }
    return problem;
}

static bool is_unchanged(const eep_candidate *candidate)
{
    size_t count = 0;
    const eep_segment *segments = candidate->linked ? eep_program_segments(candidate->linked, &count) : NULL;
    bool same = count && eep_program_gp(candidate->linked) == eep_program_gp(candidate->original);
    for (size_t i = 0; same && i < count; i++) {
        const uint8_t *theirs =
            eep_original_bytes(candidate->original, segments[i].address, segments[i].size);
        same = !segments[i].size || (theirs && memcmp(theirs, segments[i].bytes, segments[i].size) == 0);
    }
    return same;
}

/* Without a symbol, a function of the original's ends at the latest where the candidate knows of another. */
static uint32_t original_size_of(const eep_loader *loader, const eep_item *function)
{
    uint32_t size = function->original_size;
    if (function->counterpart && function->counterpart->size) {
        return size;
    }
    for (size_t i = 0; i < loader->item_count; i++) {
        uint32_t distance = loader->items[i].part.original - function->part.original;
        size = distance ? EEP_MIN(size, distance) : size;
    }
    /* The first nop after the last jump may be its delay slot; any more are padding. */
    const uint8_t *code = eep_original_bytes(loader->candidate->original, function->part.original, size);
    while (code && size > 8 && !eep_word_at(code + size - 4) && !eep_is_jump(eep_word_at(code + size - 8))) {
        size -= 4;
    }
    return size;
}

static eep_pair pair_of(eep_loader *loader, const eep_item *item, struct sha256_ctx hash, bool unchanged)
{
    const eep_candidate *candidate = loader->candidate;
    eep_pair pair = {
        .name = item->part.name,
        .linker_name =
            item->counterpart ? item->counterpart->name : eep_keep(loader, eep_strdup(item->symbol->name)),
        .original = item->part.original ? item->part.original : item->first_choice,
        .original_size = original_size_of(loader, item),
        .address = item->part.address,
        .size = item->part.size,
        .is_assembly = item->is_assembly,
    };
    if (candidate->linked) {
        hash_numbers(&hash, pair.address, pair.size, pair.original, pair.original_size);
        pair.problem = linked_problem(item);
    } else {
        eep_index reached = {0};
        eep_index_add(&reached, (uint64_t)(item - loader->items));
        pair.problem = hash_reach(loader, &reached, &hash);
    }
    eep_hash_finish(&hash, pair.hash);
    if (!pair.problem && (pair.original % 4 || pair.address % 4)) {
        pair.problem = "its address is not a multiple of 4";
    } else if (!pair.problem &&
               !eep_original_bytes(candidate->original, pair.original, EEP_MAX(pair.original_size, 4))) {
        pair.problem =
            eep_keep(loader, eep_format("the original has no code at 0x%08x; if it is in an overlay, "
                                        "give that with --overlay",
                                        pair.original));
    }
    pair.identical =
        !pair.problem && ((unchanged && pair.address == pair.original) || eep_is_identical(loader, item));
    return pair;
}

static int pairs_by_address(const void *left, const void *right)
{
    const eep_pair *a = left;
    const eep_pair *b = right;
    return (a->address > b->address) - (a->address < b->address);
}

/* Overloads go by their linker names, and statics by their addresses too. */
static void make_names_unique(eep_loader *loader)
{
    eep_pair *pairs = loader->candidate->pairs;
    size_t count = loader->candidate->pair_count;
    for (int round = 0; round < 3; round++) {
        eep_names names = {0};
        size_t *uses = eep_alloc(count, sizeof *uses);
        for (size_t i = 0; i < count; i++) {
            uses[eep_names_add(&names, pairs[i].name)]++;
        }
        for (size_t i = 0; i < count; i++) {
            eep_pair *pair = &pairs[i];
            if (uses[eep_names_find(&names, pair->name)] > 1) {
                pair->name = round == 0
                                 ? pair->linker_name
                                 : eep_keep(loader, eep_format("%s@0x%08x", pair->name,
                                                               round == 1 ? pair->original : pair->address));
            }
        }
        free(uses);
        eep_names_free(&names);
    }
}

static void list_pairs(eep_loader *loader)
{
    eep_candidate *candidate = loader->candidate;
    struct sha256_ctx shared;
    sha256_init(&shared);
    hash_shared(loader, &shared);
    bool unchanged = is_unchanged(candidate);
    size_t capacity = 0;
    for (const eep_item *item = loader->items; item < loader->items + loader->item_count; item++) {
        if (item->part.kind == EEP_PART_FUNCTION && (item->part.original || item->first_choice)) {
            candidate->pairs =
                eep_grow(candidate->pairs, &capacity, candidate->pair_count + 1, sizeof(eep_pair));
            candidate->pairs[candidate->pair_count++] = pair_of(loader, item, shared, unchanged);
        }
    }
    if (candidate->pair_count) {
        qsort(candidate->pairs, candidate->pair_count, sizeof(eep_pair), pairs_by_address);
    }
    make_names_unique(loader);
}

/* Opening */

static bool load(eep_loader *loader, const char *name, const void *bytes, size_t size, eep_error *err)
{
    if (!eep_object_read(&loader->file, bytes, size, err) || !check_file(loader, err)) {
        return eep_fail_within(err, "%s", name);
    }
    if (loader->file.linked && !(loader->candidate->linked = eep_program_load(name, bytes, size, err))) {
        return false;
    }
    if (!(loader->file.linked ? eep_load_executable(loader, err) : eep_load_object(loader, err))) {
        return eep_fail_within(err, "%s", name);
    }
    eep_find_areas(loader);
    list_parts(loader);
    list_pairs(loader);
    eep_find_data_differences(loader);
    return true;
}

eep_candidate *eep_candidate_open(const eep_program *original, const char *original_path, const char *path,
                                  const eep_renaming *renamings, eep_error *err)
{
    if (eep_program_entry(original) >= EEP_RAM_SIZE) {
        eep_fail(err, EEP_BAD_INPUT,
                 "%s starts at 0x%08x, beyond the console's 32 MB; link it at an address such as 0x100000",
                 eep_file_name(original_path), (unsigned)eep_program_entry(original));
        return NULL;
    }
    eep_loader loader = {.candidate = eep_alloc(1, sizeof(eep_candidate)), .renamings = renamings};
    loader.candidate->original = original;
    loader.items = eep_grow(NULL, &loader.item_capacity, 1, sizeof *loader.items);
    /* The original's sections and source files help, but a retail executable may have lost them. */
    size_t size = 0;
    void *mapped = eep_file_map(original_path, &size);
    eep_error ignored;
    if (mapped && !eep_object_read(&loader.original_file, mapped, size, &ignored)) {
        eep_object_free(&loader.original_file);
    }
    eep_buffer content = {0};
    if (!eep_file_read(path, EEP_PROGRAM_FILE_LIMIT, &content, err) ||
        !load(&loader, eep_file_name(path), content.data, content.size, err)) {
        eep_candidate_close(loader.candidate);
        loader.candidate = NULL;
    }
    free(loader.items);
    free(loader.references);
    free(loader.mentions.items);
    eep_object_free(&loader.file);
    eep_object_free(&loader.original_file);
    eep_buffer_free(&content);
    if (mapped) {
        munmap(mapped, size);
    }
    return loader.candidate;
}

void eep_candidate_close(eep_candidate *candidate)
{
    if (!candidate) {
        return;
    }
    for (size_t i = 0; i < candidate->patch_count; i++) {
        free(candidate->patches[i].bytes);
    }
    for (size_t i = 0; i < candidate->text_count; i++) {
        free(candidate->texts[i]);
    }
    eep_program_destroy(candidate->linked);
    free(candidate->patches);
    free((void *)candidate->texts);
    free(candidate->parts.items);
    free(candidate->stand_ins.items);
    free(candidate->data.items);
    free(candidate->areas);
    free(candidate->pairs);
    free(candidate->differences);
    free(candidate);
}

eep_machine *eep_candidate_machine(const eep_candidate *candidate, eep_error *err)
{
    eep_machine *m = eep_machine_create(candidate->linked ? candidate->linked : candidate->original, err);
    for (size_t i = 0; m && i < candidate->patch_count; i++) {
        const eep_patch *patch = &candidate->patches[i];
        if (patch->bytes) {
            eep_machine_write(m, patch->address, patch->bytes, patch->size);
        } else {
            eep_machine_fill(m, patch->address, 0, patch->size);
        }
    }
    if (m && eep_machine_failure(m)) {
        eep_fail(err, EEP_BAD_INPUT, "the candidate does not fit in memory: %s",
                 eep_machine_failure(m)->cause);
        eep_machine_destroy(m);
        return NULL;
    }
    if (m && candidate->patch_count) {
        eep_machine_reserve(m, candidate->patches[0].address, candidate->patches[0].size);
        eep_machine_checkpoint(m);
    }
    return m;
}

const eep_pair *eep_candidate_pairs(const eep_candidate *candidate, size_t *count)
{
    *count = candidate->pair_count;
    return candidate->pairs;
}

const eep_data_difference *eep_candidate_data_differences(const eep_candidate *candidate, size_t *count)
{
    *count = candidate->difference_count;
    return candidate->differences;
}

bool eep_candidate_is_linked(const eep_candidate *candidate)
{
    return candidate->linked != NULL;
}

uint32_t eep_candidate_private_gp(const eep_candidate *candidate)
{
    return candidate->private_gp;
}

const eep_part *eep_candidate_part_at(const eep_candidate *candidate, uint32_t address)
{
    return eep_search_parts(candidate->parts, false, address);
}

const eep_part *eep_candidate_part_for(const eep_candidate *candidate, uint32_t original)
{
    return eep_search_parts(candidate->stand_ins, true, original);
}

void eep_candidate_free_memory(const eep_candidate *candidate, uint32_t *address, uint32_t *size)
{
    *address = candidate->free_address;
    *size = candidate->free_size;
}
