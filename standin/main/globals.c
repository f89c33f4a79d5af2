/* The globals that the harness sets. All are small enough to be reached through $gp. */
#include "engine.h"
#include "world_man.h"

volatile uint32_t seed = 1;
volatile uint32_t randcnt;

WorldMan *worldman;
Game *game;
SaveData *saveData;
System *ccSys;
Renderer *cc3d;

int fieldrand(uint32_t bound)
{
    return rng_step() % bound;
}
