/* The benchmark's guest: the stand-in's generators with a working engine, so that no harness is needed. */
#ifndef STANDIN_BENCH_H
#define STANDIN_BENCH_H

#include "game.h"

/* Each builds `count` fields or dungeons, from seeds that follow from the first, and returns a checksum of
 * the RNG's state and the integer results. It is below 2^31, so it reads the same in any register. */
uint32_t bench_fields(int count, uint32_t first_seed);
uint32_t bench_dungeons(int count, uint32_t first_seed);

/* Frees everything that operator new has given out. */
void reset_heap(void);

/* The scene file that holds the rooms of a dungeon type. */
struct Stream *dungeon_scene(int type);

#endif
