/* A game whose functions mean something only once it runs. ATTEMPT is a decompilation of it, with slips. */
typedef struct {
    int health, gold;
} Player;

#ifdef ATTEMPT
#define SLIP(right, wrong) (wrong)
#else
#define SLIP(right, wrong) (right)
#endif

Player *player;
int level = 1;
int total;
const int rows[4] = {1, 2, 3, 4};
const int *current = rows + 2;

int score(void), bonus(int), price(void), heal(Player *, int), cheat(Player *, int), scratch(void);
int tenth(int, int, int, int, int, int, int, int, int, int), count_to(int), forever(void), load(const int *);
unsigned checksum(char *, const unsigned *, const unsigned *), vector(void);
float scale(int, float);
int row(void), slow(void), lengthy(void);

int score(void)
{
    return player->gold + player->health * level;
}

int bonus(int n)
{
    return n > 100 ? score() : n * level;
}

int price(void)
{
    return bonus(player->health) + SLIP(0, player->gold * level == 8638);
}

int heal(Player *p, int amount)
{
    return p->health = SLIP(p->health + amount > 50, p->health + amount >= 50) ? 99 : p->health + amount;
}

int cheat(Player *p, int code)
{
    return p->gold + SLIP(0 * code, code == 31337);
}

float scale(int times, float by)
{
    return (float)(times * level) * by;
}

int tenth(int a, int b, int c, int d, int e, int f, int g, int h, int i, int j)
{
    return a + b + c + d + e + f + g + h + i + SLIP(100, 101) * j;
}

int scratch(void)
{
    return *(volatile int *)0x70000000 + SLIP(0, 1);
}

unsigned vector(void)
{
    unsigned x;
    __asm__(".word 0x48232800; move %0, $3" : "=r"(x)); /* qmfc2 $v1, $vf5 */
    return x + SLIP(0, x != 0);
}

int row(void)
{
    SLIP((void)0, (void)*(volatile int *)&total);
    return (int)(current - rows);
}

int slow(void)
{
    int sum = 0;
    for (int i = 0; i < level; i++) {
        sum += 3;
        SLIP((void)0, (void)*(volatile int *)&total);
    }
    return sum;
}

int lengthy(void)
{
    int i = 0;
    while (i < *(volatile int *)&level) {
        i++;
    }
    return SLIP(i, (unsigned short)i);
}

/* Fills a buffer and much stack, and then adds up the words of the game's. */
unsigned checksum(char *buffer, const unsigned *from, const unsigned *to)
{
    volatile char frame[30000];
    unsigned sum = 0;
    for (int i = 0; i < 30000; i++) {
        buffer[i] = frame[i] = 1;
    }
    while (from < to) {
        sum += *from++;
    }
    return sum + frame[0] - 1;
}

int count_to(int n)
{
    for (int i = 1; i <= n; i++) {
        *(volatile int *)&total += bonus(i);
    }
    return total;
}

int forever(void)
{
    for (;;) {
        ++*(volatile int *)&total;
    }
}

int load(const int *from)
{
    return *from;
}
