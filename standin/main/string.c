/* The nine string and memory routines. Like the game's, they go 16 bytes at a time, with lq, sq and MMI
 * instructions, when their arguments are aligned. */
#include "libc.h"

#if PORTABLE

typedef uint32_t __attribute__((may_alias)) Block;

INLINE void copy_block(void *to, const void *from)
{
    *(Block *)to = *(const Block *)from;
}

INLINE void fill_blocks(uint8_t *to, const uint8_t *end, uint8_t byte)
{
    for (; to != end; to += sizeof(Block)) {
        *(Block *)to = byte * 0x01010101u;
    }
}

INLINE bool blocks_differ(const void *a, const void *b)
{
    return *(const Block *)a != *(const Block *)b;
}

INLINE bool block_has_zero(const void *at)
{
    uint32_t word = *(const Block *)at;
    return (word - 0x01010101u) & ~word & 0x80808080u;
}

#else

typedef Vector Block;

/* The compiler knows only the low half of a register, so a quadword never outlives one asm statement. */
INLINE void copy_block(void *to, const void *from)
{
    __asm__ volatile("lq $2, 0(%1); sq $2, 0(%0)" : : "r"(to), "r"(from) : "$2", "memory");
}

INLINE void fill_blocks(uint8_t *to, const uint8_t *end, uint8_t byte)
{
    __asm__ volatile("pcpyh $2, %2; pcpyld $2, $2, $2\n"
                     "1: sq $2, 0(%0); addiu %0, %0, 16; bne %0, %1, 1b"
                     : "+&r"(to)
                     : "r"(end), "r"(byte * 0x0101)
                     : "$2", "memory");
}

INLINE bool blocks_differ(const void *a, const void *b)
{
    uint64_t difference;
    __asm__ volatile("lq $2, 0(%1); lq $3, 0(%2); pxor $2, $2, $3; pcpyud $3, $2, $2; or %0, $2, $3"
                     : "=r"(difference)
                     : "r"(a), "r"(b)
                     : "$2", "$3", "memory");
    return difference != 0;
}

/* Only a zero byte has its top bit clear, yet set once 1 is taken from it. */
INLINE bool block_has_zero(const void *at)
{
    uint64_t tops;
    __asm__ volatile("lq $2, 0(%1); pcpyld $3, %2, %2; psubb $3, $2, $3; pnor $2, $0, $2; pand $2, $2, $3\n"
                     "pcpyud $3, $2, $2; or %0, $2, $3"
                     : "=r"(tops)
                     : "r"(at), "r"(UINT64_C(0x0101010101010101))
                     : "$2", "$3", "memory");
    return (tops & UINT64_C(0x8080808080808080)) != 0;
}

#endif

INLINE bool aligned(const void *a, const void *b)
{
    return ((uintptr_t)a | (uintptr_t)b) % sizeof(Block) == 0;
}

void *memset(void *to, int byte, size_t size)
{
    uint8_t *at = to, *end = at + size;
    if (aligned(at, at) && size >= sizeof(Block)) {
        at = end - size % sizeof(Block);
        fill_blocks(to, at, byte);
    }
    while (at != end) {
        *at++ = byte;
    }
    return to;
}

void *memcpy(void *to, const void *from, size_t size)
{
    uint8_t *at = to, *end = at + size;
    const uint8_t *source = from;
    if (aligned(at, source)) {
        for (; at != end - size % sizeof(Block); at += sizeof(Block), source += sizeof(Block)) {
            copy_block(at, source);
        }
    }
    while (at != end) {
        *at++ = *source++;
    }
    return to;
}

void *memmove(void *to, const void *from, size_t size)
{
    /* This memcpy goes upwards, which is safe unless the copy would run into its own source. */
    if ((uintptr_t)to - (uintptr_t)from >= size) {
        return memcpy(to, from, size);
    }
    while (size-- > 0) {
        ((uint8_t *)to)[size] = ((const uint8_t *)from)[size];
    }
    return to;
}

int memcmp(const void *a, const void *b, size_t size)
{
    const uint8_t *left = a, *right = b;
    size_t i = 0;
    while (aligned(a, b) && size - i >= sizeof(Block) && !blocks_differ(left + i, right + i)) {
        i += sizeof(Block);
    }
    while (i < size && left[i] == right[i]) {
        i++;
    }
    return i < size ? left[i] - right[i] : 0;
}

size_t strlen(const char *text)
{
    size_t length = 0;
    while (aligned(text, text) && !block_has_zero(text + length)) {
        length += sizeof(Block);
    }
    while (text[length]) {
        length++;
    }
    return length;
}

INLINE int compare_texts(const char *a, const char *b, size_t size)
{
    size_t i = 0;
    while (aligned(a, b) && size - i >= sizeof(Block) && !blocks_differ(a + i, b + i) &&
           !block_has_zero(a + i)) {
        i += sizeof(Block);
    }
    while (i < size && a[i] && a[i] == b[i]) {
        i++;
    }
    return i < size ? (uint8_t)a[i] - (uint8_t)b[i] : 0;
}

int strcmp(const char *a, const char *b)
{
    return compare_texts(a, b, SIZE_MAX);
}

int strncmp(const char *a, const char *b, size_t size)
{
    return compare_texts(a, b, size);
}

char *copy_text(char *to, const char *from)
{
    return memcpy(to, from, strlen(from) + 1);
}

char *append_text(char *to, const char *from)
{
    copy_text(to + strlen(to), from);
    return to;
}
