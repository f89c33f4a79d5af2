#include "cli/values.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

#include <eeparity/debug.h>

#include "base/memory.h"
#include "base/text.h"

/* What follows an out: buffer, to show if the guest writes past its end. */
static const char guard[16] = "\0end of buffer!";

/* Turns the machine's failure, if it has one, into the error. */
static bool machine_ok(eep_machine *m, eep_error *err)
{
    const eep_failure *failure = eep_machine_failure(m);
    bool ok = !failure || eep_fail(err, EEP_BAD_INPUT, "%s", failure->message);
    eep_machine_clear_failure(m);
    return ok;
}

/* The text after `prefix`, in any letter case, or NULL. A C++ name such as d::Run has no prefix. */
static const char *after(const char *text, const char *prefix)
{
    size_t length = strlen(prefix);
    bool found = strncasecmp(text, prefix, length) == 0;
    return found && (text[length] != ':' || strcmp(prefix, "str:") == 0) ? text + length : NULL;
}

static bool parse_size(const char *text, uint32_t *size, eep_error *err)
{
    uint64_t number = 0;
    bool ok = eep_parse_uint(text, &number) && number > 0 && number <= EEP_RAM_SIZE;
    *size = (uint32_t)number;
    return ok || eep_fail(err, EEP_BAD_INPUT, "\"%s\" is not a size from 1 to %u bytes", text, EEP_RAM_SIZE);
}

/* 0x is refused, since it suggests a number, whose bytes would be in the other order. */
static bool parse_bytes(const char *text, eep_buffer *bytes, eep_error *err)
{
    for (const char *at = text; *(at += strspn(at, " ")); at += 2) {
        if (!isxdigit((unsigned char)at[0]) || !isxdigit((unsigned char)at[1])) {
            eep_buffer_clear(bytes);
            break;
        }
        uint8_t byte = (uint8_t)strtoul((char[]){at[0], at[1], '\0'}, NULL, 16);
        eep_buffer_add(bytes, &byte, 1);
    }
    return bytes->size ||
           eep_fail(err, EEP_BAD_INPUT,
                    "\"%.100s\" is not bytes: give two hexadecimal digits for each, in memory's order and "
                    "without 0x, as in 2a000000 for the word 42",
                    text);
}

/* Reads the address that comes before the last `separator`, and returns what follows that. */
static const char *parse_where(const eep_machine *m, const char *text, char separator, const char *form,
                               uint32_t *address, eep_error *err)
{
    const char *rest = strrchr(text, separator);
    if (!rest) {
        eep_fail(err, EEP_BAD_INPUT, "expected %s", form);
        return NULL;
    }
    char *where = eep_format("%.*s", (int)(rest - text), text);
    bool ok = eep_program_address(eep_machine_program(m), where, address, err);
    free(where);
    return ok ? rest + 1 : NULL;
}

bool cli_parse_range(eep_machine *m, const char *text, cli_range *range, eep_error *err)
{
    *range = (cli_range){.text = text};
    const char *size = parse_where(m, text, ':', "WHERE:SIZE", &range->address, err);
    return size && parse_size(size, &range->size, err) &&
           (eep_machine_view(m, range->address, range->size) || machine_ok(m, err));
}

static bool pass_bytes(eep_machine *m, const void *bytes, size_t size, eep_value *value, eep_error *err)
{
    uint32_t address = eep_machine_alloc(m, (uint32_t)size);
    *value = eep_value_i32(address);
    if (address && bytes) {
        eep_machine_write(m, address, bytes, size);
    }
    return machine_ok(m, err);
}

static bool parse_integer(const char *text, uint64_t *bits)
{
    return eep_parse_uint(text, bits) || eep_parse_int(text, (int64_t *)bits);
}

static bool parse_float(const char *text, eep_value *value)
{
    char *end = NULL;
    float number = strtof(text, &end);
    *value = eep_value_f32(eep_f32_from_float(number));
    bool marked = strcasecmp(end, "f") == 0 || (!*end && strchr(text, '.'));
    return end > text && marked && isfinite(number);
}

static bool parse_double(const char *text, eep_value *value)
{
    char *end = NULL;
    *value = eep_value_f64(strtod(text, &end));
    return end > text && !*end;
}

static bool parse_number(const char *text, eep_value *value)
{
    uint64_t bits = 0;
    const char *rest = NULL;
    if ((rest = after(text, "d:"))) {
        return parse_double(rest, value);
    }
    if ((rest = after(text, "f:")) && eep_parse_uint(rest, &bits) && bits <= UINT32_MAX) {
        *value = eep_value_f32((eep_f32){(uint32_t)bits});
    } else if ((rest = after(text, "u32:")) && eep_parse_uint(rest, &bits) && bits <= UINT32_MAX) {
        *value = eep_value_i32((uint32_t)bits);
    } else if ((rest = after(text, "u64:")) && eep_parse_uint(rest, &bits)) {
        *value = eep_value_i64(bits);
    } else if (parse_integer(text, &bits)) {
        *value = eep_value_i64(bits);
        if (bits > INT32_MAX && bits <= UINT32_MAX) {
            cli_warn("%s is passed as a 64-bit integer; write u32:%s for a 32-bit one, or u64:%s", text, text,
                     text);
        }
    } else {
        return parse_float(text, value);
    }
    return true;
}

bool cli_parse_value(eep_machine *m, const char *text, eep_value *value, cli_range *out, eep_error *err)
{
    const eep_program *program = eep_machine_program(m);
    const char *rest = NULL;
    uint32_t number = 0;
    if ((rest = after(text, "str:")) && !eep_program_find(program, text)) {
        return pass_bytes(m, rest, strlen(rest) + 1, value, err);
    }
    if ((rest = after(text, "hex:"))) {
        eep_buffer bytes = {0};
        bool ok = parse_bytes(rest, &bytes, err) && pass_bytes(m, bytes.data, bytes.size, value, err);
        eep_buffer_free(&bytes);
        return ok;
    }
    if ((rest = after(text, "out:"))) {
        bool ok = parse_size(rest, &number, err) && pass_bytes(m, NULL, number + sizeof guard, value, err) &&
                  eep_machine_write(m, value->bits.u32[0] + number, guard, sizeof guard);
        if (out) {
            *out = (cli_range){text, value->bits.u32[0], number, true};
        }
        return ok;
    }
    if (parse_number(text, value)) {
        return true;
    }
    if (eep_program_address(program, text, &number, err)) {
        *value = eep_value_i32(number);
        return true;
    }
    return eep_fail_within(err,
                           "\"%.200s\" is not a 64-bit integer, a float like 1.5f, d:2.5, str:TEXT, "
                           "hex:BYTES or out:SIZE; as a symbol",
                           text);
}

bool cli_check_guard(eep_machine *m, const cli_range *range)
{
    return !range->guarded ||
           memcmp(eep_machine_view(m, range->address + range->size, sizeof guard), guard, sizeof guard) ==
               0 ||
           eep_machine_fail(m, "the guest wrote past the end of %s", range->text);
}

static bool place(const cli_args *args, const char *option, eep_machine *m,
                  bool (*put)(eep_machine *, uint32_t, uint32_t), eep_error *err)
{
    const char *text = cli_value(args, option);
    cli_range range;
    return !text ||
           (cli_parse_range(m, text, &range, err) &&
            (put(m, range.address, range.size) || machine_ok(m, err))) ||
           eep_fail_within(err, "--%s %s", option, text);
}

static bool set_memory(eep_machine *m, const char *text, eep_error *err)
{
    uint32_t address = 0;
    eep_buffer bytes = {0};
    const char *hex = parse_where(m, text, '=', "WHERE=HEXBYTES", &address, err);
    bool ok = hex && parse_bytes(hex, &bytes, err) &&
              (eep_machine_write(m, address, bytes.data, bytes.size) || machine_ok(m, err));
    eep_machine_reserve(m, address, (uint32_t)bytes.size);
    eep_buffer_free(&bytes);
    return ok || eep_fail_within(err, "--set %.200s", text);
}

bool cli_lay_out_memory(const cli_args *args, eep_machine *m, eep_error *err)
{
    bool ok = place(args, "heap", m, eep_machine_place_heap, err) &&
              place(args, "stack", m, eep_machine_place_stack, err);
    const char **texts = cli_values(args, "set");
    for (const char **text = texts; ok && *text; text++) {
        ok = set_memory(m, *text, err);
    }
    free(texts);
    return ok;
}
