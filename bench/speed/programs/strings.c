/* newlib's string functions, on the words of a text. */
#include "program.h"

uint32_t run(uint32_t rounds)
{
    static char text[2000];
    static char copy[sizeof text];
    uint32_t sum = 0;
    for (uint32_t round = 0; round < rounds; round++) {
        make_text(text, sizeof text, round);
        strcpy(copy, text); /* NOLINT(clang-analyzer-security.insecureAPI.strcpy): it is what is measured */
        char *rest = NULL;
        for (const char *word = strtok_r(copy, " ", &rest); word; word = strtok_r(NULL, " ", &rest)) {
            const char *found = strstr(text, word);
            sum = sum * 31 + (uint32_t)(found - text) + strlen(word) + strcspn(word, "0123456789") +
                  (strncmp(found, text, 40) > 0) + (strrchr(word, 'c') != NULL) +
                  (memchr(found, '3', 60) != NULL);
        }
    }
    return sum;
}
