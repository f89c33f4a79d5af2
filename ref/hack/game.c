#include "ref/hack/game.h"

#include <eeparity/disc.h>

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/hash.h"
#include "ref/hack/archive.h"
#include "ref/hack/tables.h"

enum {
    OPCODE_REGIMM = 1,
    OPCODE_JAL = 3,
    OPCODE_BEQ = 4,
    BRANCH_VARIANTS = 0x13, /* the bits that make it bne, blez or bgtz, and likely */
    COP1_BRANCH = 0x228,    /* the top 11 bits of bc1t and bc1f */
    JR_RA = 0x03e00008,
};

bool eep_hack_report(eep_hack_problems *problems, const eep_error *err)
{
    if (problems->count++ == 0) {
        problems->first = *err;
    }
    if (problems->findings) {
        eep_findings_add(problems->findings, EEP_FINDING_PROBLEM, "%s", err->message);
    }
    return false;
}

bool eep_hack_problem(eep_hack_problems *problems, eep_status status, const char *format, ...)
{
    eep_error err = {.status = status};
    va_list list;
    va_start(list, format);
    vsnprintf(err.message, sizeof err.message, format, list);
    va_end(list);
    return eep_hack_report(problems, &err);
}

const eep_symbol *eep_hack_need(const eep_program *program, const char *name, eep_hack_problems *problems)
{
    eep_error err;
    const eep_symbol *symbol = eep_program_require(program, name, &err);
    if (!symbol) {
        eep_hack_report(problems, &err);
    }
    return symbol;
}

typedef struct {
    eep_hack_game *game;
    eep_disc *disc;
    struct sha256_ctx hash;
    eep_hack_problems *problems;
} loader;

/* Even one that cannot be read. */
static bool has_file(eep_disc *disc, const char *name)
{
    uint64_t size = 0;
    eep_error err;
    return eep_disc_size(disc, name, &size, &err) || err.status != EEP_NOT_FOUND;
}

static bool load_executable(loader *l, eep_error *err)
{
    const char *name = eep_disc_executable(l->disc);
    size_t size = 0;
    void *bytes = eep_disc_load(l->disc, name, EEP_PROGRAM_FILE_LIMIT, &size, err);
    if (!bytes) {
        return false;
    }
    l->game->identity = eep_hack_identify(
        name, size, has_file(l->disc, EEP_HACK_OVERLAY) || has_file(l->disc, EEP_HACK_ARCHIVE));
    sha256_update(&l->hash, size, bytes);
    l->game->program = eep_program_load(name, bytes, size, err);
    free(bytes);
    return l->game->program != NULL;
}

/* All four overlays load at one address, so only the name in its header gives a wrong one away. */
static bool check_overlay_name(const eep_program *program, eep_error *err)
{
    static const char *const others[] = {"demo", "desktop", "toppage"};
    for (size_t i = 0; i < EEP_COUNT(others); i++) {
        if (strcmp(eep_program_overlay(program), others[i]) == 0) {
            return eep_fail(err, EEP_BAD_INPUT, "%s: its header says that it is the overlay %s, not gcmn",
                            EEP_HACK_OVERLAY, others[i]);
        }
    }
    return true;
}

static bool load_overlay(loader *l, eep_error *err)
{
    size_t size = 0;
    void *bytes = eep_disc_load(l->disc, EEP_HACK_OVERLAY, EEP_RAM_SIZE, &size, err);
    if (!bytes) {
        return false;
    }
    sha256_update(&l->hash, size, bytes);
    eep_program *program = l->game->program;
    bool ok = !program || (eep_program_add_overlay(program, EEP_HACK_OVERLAY, bytes, size, err) &&
                           check_overlay_name(program, err));
    free(bytes);
    return ok;
}

static bool has_symbols(const eep_program *program)
{
    size_t count = 0;
    eep_program_symbols(program, &count);
    return count > 0;
}

static bool load_symbols(const loader *l, const char *const *symbols, eep_error *err)
{
    eep_program *program = l->game->program;
    const char *name = eep_disc_executable(l->disc);
    l->game->is_stripped = !has_symbols(program);
    l->game->own_gp = eep_program_gp(program);
    bool ok = (symbols && *symbols) || eep_disc_add_symbols(l->disc, program, NULL, err);
    for (; ok && symbols && *symbols; symbols++) {
        ok = eep_program_open_symbols(program, *symbols, err);
    }
    return ok && (has_symbols(program) ||
                  eep_fail(err, EEP_NOT_FOUND,
                           "%s has no symbols: it is stripped, as volumes 2 to 4 are, or cut short. Put "
                           "%s.syms beside it or beside the image, or name a file with --symbols",
                           name, name));
}

static bool is_branch(uint32_t word)
{
    uint32_t opcode = word >> 26;
    return opcode == OPCODE_REGIMM || (opcode & ~BRANCH_VARIANTS) == OPCODE_BEQ || word >> 21 == COP1_BRANCH;
}

/* For a function whose symbol has no size: it ends at the first return that no branch leads past. The next
 * symbol is no guide, since splat's lists name labels within functions and leave most functions out. */
static uint32_t measure_function(eep_machine *m, uint32_t start)
{
    uint32_t reach = start;
    for (uint32_t at = start; !eep_machine_failure(m); at += 4) {
        uint32_t word = eep_machine_load32(m, at);
        uint32_t target = at + 4 + 4 * (uint32_t)(int16_t)word;
        if (is_branch(word) && target > reach) {
            reach = target;
        } else if (word == JR_RA && at >= reach) {
            return at + 8 - start;
        }
    }
    return 0;
}

static void find_last_start_call(eep_hack_game *game, eep_machine *m, eep_hack_problems *problems)
{
    const eep_symbol *generate = eep_program_find(game->program, "Generate__5WORLDFv");
    if (!generate || !game->at.set_start_pos) {
        return;
    }
    uint32_t call = (uint32_t)OPCODE_JAL << 26 | (game->at.set_start_pos >> 2 & 0x03ffffff);
    uint32_t size = generate->size ? generate->size : measure_function(m, generate->address);
    for (uint32_t offset = 0; offset < size && !eep_machine_failure(m); offset += 4) {
        if (eep_machine_load32(m, generate->address + offset) == call) {
            game->at.last_start_call = generate->address + offset;
        }
    }
    if (!game->at.last_start_call) {
        eep_hack_problem(problems, EEP_BAD_INPUT,
                         "WORLD::Generate (0x%08x, %u bytes) has no call of WORLD_MAN::SetStartPos; do the "
                         "executable, %s and the symbols belong together?",
                         generate->address, size, EEP_HACK_OVERLAY);
    }
}

static void find_addresses(eep_hack_game *game, eep_hack_problems *problems)
{
    eep_hack_addresses *at = &game->at;
    const struct {
        const char *name;
        uint32_t *address;
    } wanted[] = {
        {"seed", &at->seed},
        {"randcnt", &at->randcnt},
        {"worldman", &at->worldman},
        {"game", &at->game},
        {"saveData", &at->save_data},
        {"ccSys", &at->cc_sys},
        {"cc3d", &at->cc_3d},
        {"SimGenerateCode__9WORLD_MANFiii", &at->sim_generate_code},
        {"SetDungeonTypeFromField__9WORLD_MANFv", &at->set_dungeon_type},
        {"Init__5WORLDFv", &at->world_init},
        {"Generate__5WORLDFv", &at->world_generate},
        {"SetStartPos__9WORLD_MANFPf", &at->set_start_pos},
        {"Generate__7DUNGEONFv", &at->dungeon_generate},
        {"MakeRealMap__7DUNGEONFv", &at->make_real_map},
        {"MakeRoom__7DUNGEONFiP4FOOTP9ROOM_INFOi", &at->make_room},
    };
    for (size_t i = 0; i < EEP_COUNT(wanted); i++) {
        const eep_symbol *symbol = eep_hack_need(game->program, wanted[i].name, problems);
        *wanted[i].address = symbol ? symbol->address : 0;
    }
}

/* False if there is no whole program to look into. */
static bool load_program(loader *l, const char *const *symbols)
{
    eep_error err;
    bool has_executable = load_executable(l, &err) || eep_hack_report(l->problems, &err);
    bool has_overlay = load_overlay(l, &err) || eep_hack_report(l->problems, &err);
    if (has_executable && has_overlay &&
        (load_symbols(l, symbols, &err) || eep_hack_report(l->problems, &err))) {
        return true;
    }
    eep_program_destroy(l->game->program);
    l->game->program = NULL;
    return false;
}

static void load_contents(loader *l, const char *const *symbols)
{
    eep_hack_game *game = l->game;
    eep_error err;
    bool has_program = load_program(l, symbols);
    bool has_archive = eep_disc_size(l->disc, EEP_HACK_ARCHIVE, &game->archive_size, &err) ||
                       eep_hack_report(l->problems, &err);
    if (!has_program) {
        return;
    }
    eep_machine *m = eep_machine_create(game->program, &err);
    if (!m) {
        eep_hack_report(l->problems, &err);
        return;
    }
    find_addresses(game, l->problems);
    find_last_start_call(game, m, l->problems);
    eep_hack_confirm_identity(game);
    eep_hack_read_tables(game, m, l->problems);
    if (has_archive) {
        eep_hack_read_scenes(game, m, l->disc, &l->hash, l->problems);
    }
    eep_machine_destroy(m);
}

bool eep_hack_game_load(eep_hack_game *game, const char *path, const char *const *symbols,
                        eep_hack_problems *problems)
{
    eep_error err;
    loader l = {.game = game, .disc = eep_disc_open(path, &err), .problems = problems};
    if (!l.disc) {
        return eep_hack_report(problems, &err);
    }
    sha256_init(&l.hash);
    load_contents(&l, symbols);
    eep_disc_close(l.disc);

    eep_hash_finish(&l.hash, game->hash);
    return problems->count == 0;
}

void eep_hack_game_release(eep_hack_game *game)
{
    eep_program_destroy(game->program);
    eep_hack_pool_free(&game->pool);
}
