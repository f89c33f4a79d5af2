/* What GDB asks of a stopped machine. An empty reply means that the request is not known. */
#include "emu/debugger/session.h"

#include <ctype.h>
#include <unistd.h>

#include "base/memory.h"
#include "emu/loader/program_private.h"

/* Reads a number and the character `after` it. Addresses come sign-extended, so only 32 bits are kept. */
static bool take_number(const char **text, char after, uint32_t *number)
{
    if (!isxdigit((unsigned char)**text)) {
        return false;
    }
    char *end = NULL;
    *number = (uint32_t)strtoull(*text, &end, 16);
    *text = end + (*end != '\0');
    return *end == after;
}

static bool take_prefix(const char **text, const char *prefix)
{
    bool has_it = strncmp(*text, prefix, strlen(prefix)) == 0;
    *text += has_it ? strlen(prefix) : 0;
    return has_it;
}

/* Registers */

static bool get_register(eep_machine *m, size_t number, eep_buffer *reply)
{
    size_t size = eep_gdb_register_size(number);
    eep_quad value = size ? eep_gdb_register(m, number) : (eep_quad){0};
    eep_add_hex(reply, &value, size);
    return size;
}

static bool set_register(eep_machine *m, const char *text)
{
    uint32_t number = 0;
    eep_quad value = {0};
    if (!take_number(&text, '=', &number) || !eep_gdb_register_size(number) ||
        !eep_read_hex(text, &value, eep_gdb_register_size(number))) {
        return false;
    }
    eep_set_gdb_register(m, number, value);
    return true;
}

static bool set_registers(eep_machine *m, const char *text)
{
    uint8_t bytes[EEP_PACKET_LIMIT / 2];
    size_t count = strlen(text) / 2;
    if (!eep_read_hex(text, bytes, count)) {
        return false;
    }
    for (size_t number = 0, at = 0, size; (size = eep_gdb_register_size(number)) && at + size <= count;
         at += size) {
        eep_quad value = {0};
        memcpy(&value, bytes + at, size);
        eep_set_gdb_register(m, number++, value);
    }
    return true;
}

/* Memory */

static bool read_memory(const eep_machine *m, const char *text, eep_buffer *reply)
{
    uint32_t address = 0;
    uint32_t size = 0;
    uint32_t offset = 0;
    bool ok = take_number(&text, ',', &address) && take_number(&text, '\0', &size);
    for (uint32_t i = 0; ok && i < EEP_MIN(size, EEP_PACKET_LIMIT / 2) && eep_locate(address + i, 1, &offset);
         i++) {
        eep_add_hex(reply, &m->memory[offset], 1);
    }
    return reply->size;
}

static bool write_memory(eep_machine *m, const char *text)
{
    uint8_t bytes[EEP_PACKET_LIMIT / 2];
    uint32_t address = 0;
    uint32_t size = 0;
    uint32_t offset = 0;
    return take_number(&text, ',', &address) && take_number(&text, ':', &size) && size <= sizeof bytes &&
           eep_read_hex(text, bytes, size) && eep_locate(address, size, &offset) &&
           eep_machine_write(m, address, bytes, size);
}

/* Breakpoints and watchpoints. Setting one twice, or removing one that is not there, does nothing. */
static bool change_point(eep_debugger *d, bool adds, const char *text)
{
    uint32_t kind = 0;
    eep_point point = {0};
    if (!take_number(&text, ',', &kind) || !take_number(&text, ',', &point.address) ||
        !take_number(&text, '\0', &point.size) || kind > EEP_POINT_ACCESS) {
        return false;
    }
    point.kind = (eep_point_kind)kind;
    for (size_t i = d->point_count; i-- > 0;) {
        if (memcmp(&d->points[i], &point, sizeof point) == 0) {
            d->points[i] = d->points[--d->point_count];
        }
    }
    if (adds && d->point_count == EEP_MOST_POINTS) {
        return false;
    }
    if (adds) {
        d->points[d->point_count++] = point;
    }
    return true;
}

/* Queries */

/* A piece of a document, for a request that ends with :OFFSET,LENGTH. */
static void send_piece(const char *request, const char *document, eep_buffer *reply)
{
    uint32_t offset = 0;
    uint32_t size = 0;
    const char *range = strrchr(request, ':') + 1;
    if (!document || !take_number(&range, ',', &offset) || !take_number(&range, '\0', &size)) {
        eep_buffer_puts(reply, "E00");
        return;
    }
    const char *piece = document + strnlen(document, offset);
    size_t length = strnlen(piece, EEP_MIN(size, EEP_PACKET_LIMIT / 2 - 1));
    eep_buffer_puts(reply, piece[length] ? "m" : "l");
    for (size_t i = 0; i < length; i++) {
        bool is_special = strchr("$#}*", piece[i]);
        eep_buffer_printf(reply, "%s%c", is_special ? "}" : "", is_special ? piece[i] ^ 0x20 : piece[i]);
    }
}

/* GDB is on this computer, so it can open the file itself. */
static const char *executable_of(eep_debugger *d)
{
    if (d->symbol_file < 0 && d->m->program->has_mdebug) { /* at which GDB 13 crashes */
        free(d->executable);
        d->executable = NULL;
    }
    if (!d->executable && (d->symbol_file = eep_make_symbol_file(d)) >= 0) {
        d->executable = eep_format("/proc/%d/fd/%d", getpid(), d->symbol_file);
    }
    return d->executable;
}

static void answer_query(eep_debugger *d, const char *request, eep_buffer *reply)
{
    const char *rest = request;
    if (take_prefix(&rest, "qSupported")) {
        eep_buffer_printf(reply, "PacketSize=%x;qXfer:features:read+;qXfer:exec-file:read+",
                          EEP_PACKET_LIMIT);
    } else if (take_prefix(&rest, "qXfer:features:read:")) {
        eep_buffer xml = {0};
        eep_describe_registers(&xml);
        send_piece(request, take_prefix(&rest, "target.xml:") ? xml.data : NULL, reply);
        eep_buffer_free(&xml);
    } else if (take_prefix(&rest, "qXfer:exec-file:read:")) {
        send_piece(request, executable_of(d), reply);
    }
}

/* c and s may say where to go on. C and S have a signal first, which nothing here could take. */
static eep_order resume(eep_debugger *d, const char *request)
{
    const char *text = islower((unsigned char)*request) ? request + 1 : request + strcspn(request, ";");
    uint32_t pc = 0;
    text += *text == ';';
    if (take_number(&text, '\0', &pc)) {
        eep_machine_set_register(d->m, EEP_REG_PC, &(eep_quad){.u32 = {pc}});
    }
    return tolower((unsigned char)*request) == 's' ? EEP_STEP : EEP_CONTINUE;
}

eep_order eep_answer_request(eep_debugger *d, const char *request, eep_buffer *reply)
{
    const char *text = request + (*request != '\0');
    uint32_t number = 0;
    bool ok = true;
    switch (*request) {
    case 'c':
    case 'C':
    case 's':
    case 'S':
        return resume(d, request);
    case 'D':
        return EEP_DETACH;
    case 'k':
        return EEP_KILL;
    case '?':
        eep_buffer_puts(reply, d->stop_reply);
        break;
    case 'g':
        while (get_register(d->m, number++, reply)) {
        }
        break;
    case 'G':
        ok = set_registers(d->m, text);
        break;
    case 'p':
        ok = take_number(&text, '\0', &number) && get_register(d->m, number, reply);
        break;
    case 'P':
        ok = set_register(d->m, text);
        break;
    case 'm':
        ok = read_memory(d->m, text, reply);
        break;
    case 'M':
        ok = write_memory(d->m, text);
        break;
    case 'Z':
    case 'z':
        ok = change_point(d, *request == 'Z', text);
        break;
    case 'H':
        break;
    default:
        answer_query(d, request, reply);
        return EEP_STAY;
    }
    eep_buffer_puts(reply, !ok ? "E01" : reply->size ? "" : "OK");
    return EEP_STAY;
}
