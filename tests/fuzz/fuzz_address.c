/* A keyword address. Letter case changes nothing, and its numbers are the same address. */
#include <ctype.h>

#include "targets/hack/keywords.h"
#include "tests/fuzz/support.h"

/* Few, because a refusal compares the text with each; and some texts can be divided in two ways. */
static const eep_keywords *few_keywords(void)
{
    static const eep_keyword servers[] = {{"Delta", 0}, {"Δ", 0}, {"Theta", 1}, {"Θ", 1}, {"Lambda", 2}};
    static const eep_keyword first[] = {{"Bursting", 0}, {"Old", 1}, {"Old Red", 2}, {"Delta", 3}};
    static const eep_keyword second[] = {{"Passed Over", 13}, {"Red", 14}, {"Red Sea", 15}, {"Sea", 16}};
    static const eep_keyword third[] = {{"Aqua Field", 26}, {"Cat's Half-Moon", 27}, {"Sea Wall", 28}};
    static eep_keywords *keywords;
    if (!keywords) {
        const eep_keyword_list slots[] = {
            {first, EEP_COUNT(first)}, {second, EEP_COUNT(second)}, {third, EEP_COUNT(third)}};
        keywords = eep_keywords_create((eep_keyword_list){servers, EEP_COUNT(servers)}, slots);
    }
    return keywords;
}

static void require_address(const char *text, const eep_address *expected)
{
    eep_address address;
    eep_error err;
    REQUIRE(eep_keywords_address(few_keywords(), text, true, &address, &err));
    REQUIRE(memcmp(&address, expected, sizeof address) == 0);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = fuzz_text(data, size);
    eep_address address;
    eep_error err = {0};
    if (fuzz_accepted(eep_keywords_address(few_keywords(), text, true, &address, &err), &err)) {
        for (char *c = text; *c; c++) {
            *c = (char)toupper((unsigned char)*c);
        }
        require_address(text, &address);
        eep_buffer numbers = {0};
        if (address.server != EEP_NO_SERVER) {
            eep_buffer_printf(&numbers, "%d: ", address.server);
        }
        eep_buffer_printf(&numbers, "%d,%d,%d", address.ids[0], address.ids[1], address.ids[2]);
        require_address(numbers.data, &address);
        eep_buffer_free(&numbers);
    }
    free(text);
    return 0;
}
