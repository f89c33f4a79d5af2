/* A unit of a small game. With DECOMPILED it is an attempt at it, in which Damage has a bug. */
typedef struct {
    int id, hp, armour, state;
} Player;

void PlaySound(int sound);
int IsAlive(Player *p);
void Damage(Player *p, int amount);
int Clamp(int value, int low, int high);
int NextSlot(int slot);

#ifndef DECOMPILED

int IsAlive(Player *p)
{
    return p->hp > 0;
}

void Damage(Player *p, int amount)
{
    if (amount > p->armour) {
        p->hp -= amount;
        PlaySound(3);
    }
}

int Clamp(int value, int low, int high)
{
    return value < low ? low : value > high ? high : value;
}

int NextSlot(int slot)
{
    return (slot + 1) % 8;
}

#else

int IsAlive(Player *p)
{
    return p->hp > 0;
}

void Damage(Player *p, int amount)
{
    if (amount >= p->armour) {
        p->hp -= amount;
        PlaySound(3);
    }
}

int Clamp(int value, int low, int high)
{
    if (value >= low) {
        return high < value ? high : value;
    }
    return low;
}

int NextSlot(int slot)
{
    return slot == 7 ? 0 : slot + 1;
}

#endif
