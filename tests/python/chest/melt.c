/* An RNG that takes no bound, with one byte of state, and a few functions that misbehave. */

unsigned char rnd_index, rnd_neighbour;
int cell;

int next_random(void);
int first_column(void);
void melt(int *columns, int count);
void fill_cell(int value);
void clear_cell(void);
int first_helper(void);
void spin(void);

static int helper(void)
{
    return cell + 1;
}

int next_random(void)
{
    rnd_index = (unsigned char)(rnd_index * 5 + 1);
    return rnd_index;
}

int first_column(void)
{
    return next_random() % 16;
}

void melt(int *columns, int count)
{
    columns[0] = first_column();
    for (int i = 1; i < count; i++) {
        rnd_neighbour++;
        columns[i] = columns[i - 1] + next_random() % 3 - 1;
    }
}

void fill_cell(int value)
{
    cell = value;
}

void clear_cell(void)
{
    cell = 0;
}

int first_helper(void)
{
    return helper();
}

void spin(void)
{
    for (;;) {
    }
}
