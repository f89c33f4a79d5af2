/* Reads C prototypes. Only the place and the width of each value matter, so most words are passed over. */
#include "equiv/signature.h"

#include <ctype.h>
#include <string.h>

#include "base/memory.h"

typedef struct {
    const char *text;
    size_t length;
} span;

/* Each list of words has a space at both ends. */
static const struct {
    eep_c_type type;
    const char *words;
} named_types[] = {
    {{EEP_C_VOID, 0}, " void "},
    {{EEP_C_BOOL, 1}, " bool _Bool "},
    {{EEP_C_SIGNED, 1}, " char s8 i8 int8_t Sint8 "},
    {{EEP_C_SIGNED, 2}, " short s16 i16 int16_t Sint16 "},
    {{EEP_C_SIGNED, 4}, " s32 i32 int32_t Sint32 ssize_t ptrdiff_t intptr_t BOOL "},
    {{EEP_C_SIGNED, 8}, " s64 i64 int64_t Sint64 "},
    {{EEP_C_UNSIGNED, 1}, " u8 uint8_t Uint8 u_char uchar "},
    {{EEP_C_UNSIGNED, 2}, " u16 uint16_t Uint16 u_short ushort "},
    {{EEP_C_UNSIGNED, 4}, " u32 uint32_t Uint32 u_int uint size_t uintptr_t "},
    {{EEP_C_UNSIGNED, 8}, " u64 uint64_t Uint64 "},
    {{EEP_C_FLOAT, 4}, " float f32 Float32 "},
    {{EEP_C_FLOAT, 8}, " double f64 Float64 "},
    {{EEP_C_UNKNOWN, 0}, " struct union class s128 u128 long128 u_long128 __int128 "},
    {{EEP_C_SIGNED, 4}, " enum "},
};

static const char qualifiers[] = " const volatile register restrict __restrict extern static inline virtual ";

static bool is_among(span word, const char *words)
{
    for (const char *at = words; (at = memmem(at, strlen(at), word.text, word.length)); at++) {
        if (at[-1] == ' ' && at[word.length] == ' ') {
            return true;
        }
    }
    return false;
}

static bool is_in_name(char c)
{
    return isalnum((unsigned char)c) || (c && strchr("_$.:~", c));
}

/* Takes the next word off the front of *rest. */
static bool next_word(span *rest, span *word)
{
    const char *at = rest->text;
    const char *end = at + rest->length;
    while (at < end && !is_in_name(*at)) {
        at++;
    }
    for (word->text = at; at < end && is_in_name(*at);) {
        at++;
    }
    word->length = (size_t)(at - word->text);
    *rest = (span){at, (size_t)(end - at)};
    return word->length;
}

static const eep_c_type *find_type(span word)
{
    for (size_t i = 0; i < EEP_COUNT(named_types); i++) {
        if (is_among(word, named_types[i].words)) {
            return &named_types[i].type;
        }
    }
    return NULL;
}

/* The type of a declaration, which may end in a name. It is EEP_C_UNKNOWN if there is none. */
static bool parse_type(span text, eep_abi abi, eep_c_type *type, eep_error *err)
{
    *type = (eep_c_type){0};
    if (memmem(text.text, text.length, "::*", 3)) { /* a pointer to a member is no address */
        return true;
    }
    int depth = 0;
    for (size_t i = 0; i < text.length; i++) {
        depth += (text.text[i] == '<') - (text.text[i] == '>');
        if (!depth && strchr("*&[(", text.text[i])) {
            *type = (eep_c_type){EEP_C_POINTER, 4};
            return true;
        }
    }
    const eep_c_type *named = NULL;
    unsigned longs = 0;
    bool is_unsigned = false;
    bool is_integer = false;
    for (span word; next_word(&text, &word);) {
        if (is_among(word, " int long signed unsigned u_long ulong ")) {
            is_integer = true;
            is_unsigned |= word.text[0] == 'u';
            longs += is_among(word, " long u_long ulong ");
        } else if (!named && !is_among(word, qualifiers) && !is_among(word, " ... ")) {
            named = find_type(word);
            if (!named && !is_integer) {
                return eep_fail(err, EEP_BAD_INPUT,
                                "%.*s is not a known type; write what it stands for, such as int, void * or "
                                "struct %.*s",
                                (int)EEP_MIN(word.length, 80), word.text, (int)EEP_MIN(word.length, 80),
                                word.text);
            }
        }
    }
    bool is_wide = longs > 1 || (longs && abi == EEP_ABI_EABI);
    *type = named ? *named : is_integer ? (eep_c_type){EEP_C_SIGNED, is_wide ? 8 : 4} : (eep_c_type){0};
    if (is_unsigned && type->class == EEP_C_SIGNED) {
        type->class = EEP_C_UNSIGNED;
    }
    return true;
}

/* Up to the next comma or closing bracket that is in no other brackets. */
static span next_parameter(const char *text)
{
    size_t length = 0;
    for (int depth = 0; text[length] && (depth || !strchr(",)", text[length])); length++) {
        depth += (strchr("(<", text[length]) != NULL) - (strchr(")>", text[length]) != NULL);
    }
    return (span){text, length};
}

static bool parse_parameters(const char *text, eep_abi abi, bool *certain, eep_signature *signature,
                             eep_error *err)
{
    do {
        span parameter = next_parameter(text + 1);
        const char *initial = memchr(parameter.text, '=', parameter.length);
        text = parameter.text + parameter.length;
        parameter.length = (size_t)((initial ? initial : text) - parameter.text);
        eep_c_type type;
        if (!parse_type(parameter, abi, &type, err)) {
            return false;
        }
        if (type.class == EEP_C_VOID || strspn(parameter.text, " ") >= parameter.length) {
            continue;
        }
        *certain &= type.size && signature->count < EEP_MOST_PARAMETERS;
        if (*certain) {
            signature->parameters[signature->count++] = type;
        }
    } while (*text == ',');
    if (*text != ')') {
        return eep_fail(err, EEP_BAD_INPUT, "the parameters have no closing bracket");
    }
    text += 1 + strspn(text + 1, " \t");
    text += strncmp(text, "const", 5) == 0 ? 5 : 0;
    return !text[strspn(text, " \t;{")] ||
           eep_fail(err, EEP_BAD_INPUT, "\"%.80s\" follows the parameters", text);
}

bool eep_signature_add_parameters(const char *list, eep_abi abi, eep_signature *signature)
{
    bool certain = true;
    eep_error unknown_type;
    return parse_parameters(list, abi, &certain, signature, &unknown_type) && certain;
}

bool eep_signature_parse(const char *prototype, eep_abi abi, eep_buffer *name, eep_signature *signature,
                         eep_error *err)
{
    *signature = (eep_signature){0};
    const char *bracket = strchr(prototype, '(');
    const char *end = bracket ? bracket : prototype;
    while (end > prototype && isspace((unsigned char)end[-1])) {
        end--;
    }
    const char *start = end;
    while (start > prototype && is_in_name(start[-1])) {
        start--;
    }
    if (start == end || find_type((span){start, (size_t)(end - start)})) {
        return eep_fail(err, EEP_BAD_INPUT, "expected a prototype such as \"int Foo(Actor *a, short n)\"");
    }
    eep_buffer_clear(name);
    eep_buffer_add(name, start, (size_t)(end - start));

    span result = {prototype, (size_t)(start - prototype)};
    if (!parse_type(result, abi, &signature->result, err)) {
        return false;
    }
    bool is_static = false;
    bool has_result = false;
    for (span word; next_word(&result, &word);) {
        is_static |= is_among(word, " static ");
        has_result |= !is_among(word, qualifiers);
    }
    /* A structure may be returned through a hidden first argument. */
    bool certain = !has_result || signature->result.class != EEP_C_UNKNOWN;
    if (certain && !is_static && strstr(name->data, "::")) {
        signature->parameters[signature->count++] = (eep_c_type){EEP_C_POINTER, 4};
    }
    return parse_parameters(bracket, abi, &certain, signature, err);
}
