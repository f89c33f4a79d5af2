/* The stand-in's C library. The compiler brings none for this ABI. */
#ifndef STANDIN_LIBC_H
#define STANDIN_LIBC_H

#include "game.h"

void *memset(void *to, int byte, size_t size);
void *memcpy(void *to, const void *from, size_t size);
void *memmove(void *to, const void *from, size_t size);
int memcmp(const void *a, const void *b, size_t size);
size_t strlen(const char *text);
int strcmp(const char *a, const char *b);
int strncmp(const char *a, const char *b, size_t size);
char *copy_text(char *to, const char *from) NAMED("strcpy");
char *append_text(char *to, const char *from) NAMED("strcat");

/* The EE has no doubles, so one is its 64 bits in an integer register. */
typedef uint64_t Double;

Double fptodp(float value);
/* Rounds to nearest, ties to even. */
float dptofp(Double value);
/* The root of a value that is not negative, rounded to nearest. */
Double double_root(Double value) NAMED("sqrt");
/* The exact remainder of a value that is not negative by a positive divisor. */
float float_remainder(float value, float divisor) NAMED("fmodf");

#endif
