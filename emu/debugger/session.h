/* The inside of a debugger.
 *
 * connection.c  packets
 * debugger.c    when the machine stops
 * requests.c    what GDB asks while it is stopped
 * registers.c   the registers as GDB numbers them
 * symbols.c     the file from which GDB takes names */
#ifndef EEP_EMU_DEBUGGER_SESSION_H
#define EEP_EMU_DEBUGGER_SESSION_H

#include "emu/core.h"
#include "emu/debugger/debugger.h"

enum {
    EEP_PACKET_LIMIT = 0x4000,
    EEP_MOST_POINTS = 1024,
};

typedef struct {
    int listener, input, output; /* -1 if not open */
    eep_buffer last_sent;
    char unread[4096];
    size_t next, end;
} eep_connection;

/* As the Z packets number them. */
typedef enum {
    EEP_POINT_BREAK,
    EEP_POINT_HARDWARE_BREAK,
    EEP_POINT_WRITE,
    EEP_POINT_READ,
    EEP_POINT_ACCESS,
} eep_point_kind;

typedef struct {
    eep_point_kind kind;
    uint32_t address, size;
} eep_point;

typedef enum {
    EEP_STAY,
    EEP_CONTINUE,
    EEP_STEP,
    EEP_DETACH,
    EEP_KILL,
} eep_order;

struct eep_debugger {
    eep_connection connection;
    eep_machine *m;
    eep_order order;     /* the last; EEP_STAY before the first stop */
    uint64_t resumed_at; /* the count of instructions then */
    bool is_interrupted;
    unsigned fault; /* the signal of the last stop, if that was a fault */
    char stop_reply[48];
    eep_point points[EEP_MOST_POINTS];
    size_t point_count;

    char *executable;
    int symbol_file;
    eep_symbol *added;
    size_t added_count, added_capacity;
};

/* connection.c */

bool eep_connection_listen(eep_connection *c, uint16_t *port, eep_error *err);
void eep_connection_close(eep_connection *c);

/* Waits for GDB and for its next packet. Returns false once it has gone. */
bool eep_connection_receive(eep_connection *c, eep_buffer *packet);
void eep_connection_send(eep_connection *c, const char *packet);

/* Never waits. Whether GDB has sent Ctrl-C or has gone. */
bool eep_connection_interrupts(eep_connection *c);

void eep_add_hex(eep_buffer *out, const void *bytes, size_t size);

/* False unless `text` is exactly so many bytes. */
bool eep_read_hex(const char *text, void *bytes, size_t size);

/* requests.c: fills in the reply if the order is to stay. */
eep_order eep_answer_request(eep_debugger *d, const char *request, eep_buffer *reply);

/* registers.c */

void eep_describe_registers(eep_buffer *xml);

/* In bytes; 0 past the last. */
size_t eep_gdb_register_size(size_t number);
eep_quad eep_gdb_register(eep_machine *m, size_t number);
void eep_set_gdb_register(eep_machine *m, size_t number, eep_quad value);

/* symbols.c: returns a descriptor of an ELF file, or -1. */
int eep_make_symbol_file(const eep_debugger *d);

#endif
