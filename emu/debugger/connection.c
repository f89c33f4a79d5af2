/* A packet is $TEXT#CHECKSUM, and is answered with + or, to have it sent again, with -. */
#include "emu/debugger/session.h"

#include <ctype.h>
#include <errno.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    CTRL_C = 3,
    GONE = -1,
};

void eep_add_hex(eep_buffer *out, const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++) {
        eep_buffer_printf(out, "%02x", ((const uint8_t *)bytes)[i]);
    }
}

bool eep_read_hex(const char *text, void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++, text += 2) {
        if (!isxdigit((unsigned char)text[0]) || !isxdigit((unsigned char)text[1])) {
            return false;
        }
        ((uint8_t *)bytes)[i] = (uint8_t)strtoul((const char[]){text[0], text[1], '\0'}, NULL, 16);
    }
    return !*text;
}

bool eep_connection_listen(eep_connection *c, uint16_t *port, eep_error *err)
{
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(*port), .sin_addr.s_addr = htonl(INADDR_LOOPBACK)};
    socklen_t size = sizeof address;
    c->listener = socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (c->listener < 0 || setsockopt(c->listener, SOL_SOCKET, SO_REUSEADDR, &(int){1}, sizeof(int)) != 0 ||
        bind(c->listener, (struct sockaddr *)&address, size) != 0 || listen(c->listener, 1) != 0 ||
        getsockname(c->listener, (struct sockaddr *)&address, &size) != 0) {
        return eep_fail(err, EEP_SYSTEM, "cannot listen on port %u: %s", *port, strerror(errno));
    }
    *port = ntohs(address.sin_port);
    return true;
}

static void accept_one(eep_connection *c)
{
    int peer = TEMP_FAILURE_RETRY(accept4(c->listener, NULL, NULL, SOCK_CLOEXEC));
    close(c->listener);
    c->listener = -1;
    c->input = c->output = peer;
    if (peer >= 0) {
        setsockopt(peer, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    }
}

void eep_connection_close(eep_connection *c)
{
    /* Closing a socket with an unread + in it would reset it, and GDB might lose the last packet. */
    if (c->input >= 0 && c->last_sent.size && poll(&(struct pollfd){c->input, POLLIN, 0}, 1, 200) > 0) {
        eep_connection_interrupts(c);
    }
    const int descriptors[] = {c->listener, c->input, c->output == c->input ? -1 : c->output};
    for (size_t i = 0; i < EEP_COUNT(descriptors); i++) {
        if (descriptors[i] >= 0) {
            close(descriptors[i]);
        }
    }
    eep_buffer_free(&c->last_sent);
    *c = (eep_connection){.listener = -1, .input = -1, .output = -1};
}

/* If this fails, the next read finds that GDB has gone. */
static void put(const eep_connection *c, const char *bytes, size_t size)
{
    for (ssize_t done = 0; size && done >= 0; bytes += done, size -= (size_t)done) {
        done = c->output == c->input ? TEMP_FAILURE_RETRY(send(c->output, bytes, size, MSG_NOSIGNAL))
                                     : TEMP_FAILURE_RETRY(write(c->output, bytes, size));
    }
}

static int peek(eep_connection *c)
{
    if (c->next == c->end) {
        ssize_t got = TEMP_FAILURE_RETRY(read(c->input, c->unread, sizeof c->unread));
        c->next = 0;
        c->end = got > 0 ? (size_t)got : 0;
    }
    return c->next < c->end ? (unsigned char)c->unread[c->next] : GONE;
}

static int take(eep_connection *c)
{
    int byte = peek(c);
    c->next += byte != GONE;
    return byte;
}

static uint8_t checksum(const char *text, size_t size)
{
    uint8_t sum = 0;
    while (size) {
        sum += (uint8_t)text[--size];
    }
    return sum;
}

/* After its $. One that is too long is not whole. */
static bool take_packet(eep_connection *c, eep_buffer *packet)
{
    eep_buffer_clear(packet);
    for (int byte; (byte = take(c)) != GONE && byte != '#';) {
        eep_buffer_add(packet, &(char){(char)byte}, packet->size <= EEP_PACKET_LIMIT);
    }
    char digits[3] = "";
    digits[0] = (char)take(c);
    digits[1] = (char)take(c);
    uint8_t sum = 0;
    return packet->size <= EEP_PACKET_LIMIT && eep_read_hex(digits, &sum, 1) &&
           sum == checksum(packet->data, packet->size);
}

bool eep_connection_receive(eep_connection *c, eep_buffer *packet)
{
    if (c->listener >= 0) {
        accept_one(c);
    }
    for (int byte; (byte = take(c)) != GONE;) {
        if (byte == '-') {
            put(c, c->last_sent.data, c->last_sent.size);
        } else if (byte == '$') {
            bool is_whole = take_packet(c, packet);
            put(c, is_whole ? "+" : "-", 1);
            if (is_whole) {
                return true;
            }
        }
    }
    return false;
}

void eep_connection_send(eep_connection *c, const char *packet)
{
    eep_buffer_clear(&c->last_sent);
    eep_buffer_printf(&c->last_sent, "$%s#%02x", packet, checksum(packet, strlen(packet)));
    put(c, c->last_sent.data, c->last_sent.size);
}

bool eep_connection_interrupts(eep_connection *c)
{
    while (c->next < c->end || poll(&(struct pollfd){c->input, POLLIN, 0}, 1, 0) > 0) {
        if (peek(c) == '$') {
            return false; /* a request that was sent ahead waits for the next stop */
        }
        int byte = take(c);
        if (byte == CTRL_C || byte == GONE) {
            return true;
        }
    }
    return false;
}
