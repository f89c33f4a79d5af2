/* What subjects.c calls. Each is more than a leaf, so that it is not simply run. */
#pragma GCC diagnostic ignored "-Wmissing-prototypes"

extern int counter;
volatile int sink;

__attribute__((noinline)) void note(int n)
{
    sink = n;
}

void log_text(const char *text)
{
    while (*text) {
        note(sink * 31 + *text++);
    }
}

int roll(int sides)
{
    note(sides);
    return sink + counter;
}

void measure(const int *what, int *width)
{
    note(*what);
    *width = sink * 2;
}

void wound(int *fields)
{
    note(1);
    fields[1] -= 3;
}

void spin(int n)
{
    for (int i = 0; i != 0x7FFFFFFF; i++) {
        note(n);
    }
}
