/* What all of the stand-in's code shares: its build switches, the global objects and the RNG. */
#ifndef STANDIN_GAME_H
#define STANDIN_GAME_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* 1 builds the executable of volumes 2 to 4. */
#ifndef LATER_FORM
#define LATER_FORM 0
#endif

/* 1 keeps to instructions that any MIPS32 has, for the benchmark. */
#ifndef PORTABLE
#define PORTABLE 0
#endif

/* Gives a function the name that Metrowerks C++ would, and a frame of its own in every call stack. */
#define NAMED(symbol) __asm__(symbol) __attribute__((noinline))

/* A trace credits a draw to the function that makes it, so a helper that draws must vanish even at -O0. */
#define INLINE static inline __attribute__((always_inline))

/* Stops the program if the harness has departed from the recipe. The benchmark follows no recipe. */
INLINE void insist(bool recipe_followed)
{
    if (!PORTABLE && !recipe_followed) {
        __builtin_trap();
    }
}

/* Pins a member to the offset at which the harness reads or writes it. */
#define AT(type, member, offset) _Static_assert(offsetof(type, member) == (offset), #type "." #member)

typedef struct {
    _Alignas(16) float x;
    float y, z, w;
} Vector;

typedef struct {
    Vector rows[4];
} Matrix;

typedef struct {
    uint8_t unused0[0x1c];
    int server;
    int left_by_init;
    int event;
    int dungeon_index;
} Game;
AT(Game, server, 0x1c);
AT(Game, event, 0x24);
AT(Game, dungeon_index, 0x28);

typedef struct {
    uint8_t unused0[0x5bc0];
    uint64_t story_bits;
    uint8_t unused1[0x300];
    uint64_t later_bits;
    uint8_t unused2[0x8a2];
    uint8_t crisis;
} SaveData;
AT(SaveData, story_bits, 0x5bc0);
AT(SaveData, later_bits, 0x5ec8);
AT(SaveData, crisis, 0x6772);

extern Game *game;
extern SaveData *saveData;
extern int volumeNum;

/* Volatile because a tracer watches these two words: every step must store both, once. */
extern volatile uint32_t seed;
extern volatile uint32_t randcnt;

INLINE uint32_t rng_step(void)
{
    uint32_t next = (109 * seed + 1021) % 0xFFFFFFFE;
    seed = next;
    randcnt = randcnt + 1;
    return next;
}

/* One step of the RNG, modulo the bound. */
int fieldrand(uint32_t bound) NAMED("fieldrand__FUi");

#endif
