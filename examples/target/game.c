/* The "original": a scrap of a game, compiled for the PlayStation 2. Imagine having only its loot.elf. */

struct item {
    unsigned char kind, rare;
    float price;
};

unsigned rng_state;

int open_chest(struct item *items, int level);

static unsigned roll(unsigned bound)
{
    rng_state = rng_state * 1664525 + 1013904223;
    return (rng_state >> 16) % bound;
}

/* Writes to the sound chip, which the emulator does not have. */
static void play_jingle(void)
{
    *(volatile unsigned short *)0x1F9001A0 = 1;
}

static void make_item(struct item *item, int level)
{
    item->kind = roll(6);
    item->rare = roll(100) < 10;
    item->price = (float)(level * 10 + (int)roll(20)) * 1.1F;
    if (item->rare) {
        item->price = item->price * (float)(2 + (int)roll(3));
    }
}

int open_chest(struct item *items, int level)
{
    int count = 1 + (int)roll(level + 2);
    for (int i = 0; i < count; i++) {
        make_item(&items[i], level);
    }
    play_jingle();
    return count;
}
