/* Functions for the checker. With -DFAULTY each has one fault, and without it must agree at any optimization.
 */
#pragma GCC diagnostic ignored "-Wmissing-prototypes"

#ifdef FAULTY
#define OR_ELSE(right, wrong) wrong
#else
#define OR_ELSE(right, wrong) right
#endif

typedef struct actor {
    struct actor *next;
    int health;
    short flags;
    float x;
    void (*hit)(struct actor *, int);
} actor;

int counter;
int history[8];
actor *player;
static const int costs[5] = {3, 5, 8, 13, OR_ELSE(21, 22)};

void log_text(const char *text);
int roll(int sides);
void measure(const int *what, int *width);
void spin(int n);
void wound(actor *a);

int boundary(int a, int b)
{
    return OR_ELSE(3 * a + 17 >= b, 3 * a + 17 > b) ? 4 : 9;
}

int magic_number(unsigned a)
{
    return a == 0x5EED1234 ? OR_ELSE(1, 2) : 7;
}

float float_boundary(float x, float y)
{
    return OR_ELSE(x < 12.375F, x <= 12.375F) ? y + 1 : y - 1;
}

void deep_field(actor *a)
{
    if (a->next->flags & 0x400) {
        a->next->health = OR_ELSE(5, 6);
    }
}

int list_sum(const actor *a)
{
    int sum = 0;
    for (; a; a = a->next) {
        sum += OR_ELSE(a->health, a->flags);
    }
    return sum;
}

int null_check(const actor *a)
{
    return OR_ELSE(!a, 0) ? -1 : a->health;
}

void global_state(int i)
{
    if (counter == 77) {
        history[i & 7] = OR_ELSE(player->health, 0);
    }
}

int is_player(const actor *a)
{
    return a == player || a == (actor *)OR_ELSE(history, &counter);
}

int constant_table(int i)
{
    return costs[i] + 1;
}

int narrow(signed char c, unsigned short s)
{
    return OR_ELSE(c < 0, c < 1) ? s : s + 1;
}

long long wide(long long a)
{
    return a >> OR_ELSE(40, 41);
}

int many(int a, int b, int c, int d, int e, int f, int g, int h, int i, int j)
{
    return a + b + c + d + e + f + g + h + OR_ELSE(i - j, j - i);
}

int choose(int kind, int x)
{
    switch (kind) {
    case 0:
        return x + 3;
    case 1:
        return x * 5;
    case 2:
        return x ^ 9;
    case 3:
        return OR_ELSE(x - 2, x - 3);
    case 4:
        return -x;
    case 5:
        return x << 2;
    }
    return 0;
}

void literal(void)
{
    log_text(OR_ELSE("game over", "game oven"));
    counter = 1;
}

int argument(int n)
{
    return roll(OR_ELSE(n + 1, n + 2)) * 2;
}

int answer(void)
{
    return roll(6) == 4321 ? OR_ELSE(10, 11) : 0;
}

int output(int n)
{
    int width;
    measure(&n, &width);
    return OR_ELSE(width > 640, width > 641) ? 8 : 3;
}

void callback(actor *a)
{
    a->hit(a, OR_ELSE(20, 21));
}

void store_before_call(actor *a)
{
    a->health = OR_ELSE(1, 2);
    a->hit(a, 0);
    a->health = 3;
}

void cannot_be_run(int n)
{
    spin(OR_ELSE(n, n + 1));
    counter = 2;
}

static int clamped_roll(int n)
{
    int r = roll(n);
    return r < 0 ? OR_ELSE(0, 1) : r;
}

int inlining(int n)
{
    return clamped_roll(n) + 1;
}

void hardware(int n)
{
    *(volatile int *)OR_ELSE(0x10009010, 0x10009020) = n;
    *(volatile int *)OR_ELSE(0x10009020, 0x10009010) = n;
}

int endless(unsigned n)
{
    int steps = 0;
    for (n &= 15; n > 1; n = OR_ELSE(n / 2, n / 2 + (n == 2))) {
        steps++;
    }
    return steps;
}

void truncation(long long *out, long long x)
{
    *out = OR_ELSE(x, (int)x);
}

int kept_across_call(actor *a)
{
    int before = a->health;
    wound(a);
    return OR_ELSE(a->health, before) + before;
}

/* Unoptimized, the second test is made although it cannot fail. */
int tests_twice(unsigned n)
{
    if (n > 9) {
        if (n > 4) {
            return OR_ELSE(6, 7);
        }
    }
    return 1;
}

void padding(actor *out, int health)
{
    actor made;
    made.next = 0;
    made.health = OR_ELSE(health, -health);
    made.flags = 1;
    made.x = 2;
    made.hit = 0;
    *out = made;
}

typedef struct {
    int before[8];
    unsigned short seed[3], multiplier[3], addend;
} generator;

static generator first_generator = {.addend = 1};
generator *current_generator = &first_generator;

void set_seed(generator *g, long seed)
{
    g->seed[0] = 0x330E;
    g->seed[1] = (unsigned short)seed;
    g->seed[2] = (unsigned short)((unsigned long)seed >> 16);
    g->multiplier[0] = 0xE66D;
    g->addend = 11;
}

/* Nothing calls it, so nothing tells that what it leaves in $v0 is no result. */
void reseed(long seed)
{
    set_seed(current_generator, seed);
}
