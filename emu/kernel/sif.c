/* The IOP's side of the SIF, as far as standard output needs it. A program's own library sends command
 * packets, and takes the replies in its own interrupt handler, so no function of it is recognised or
 * replaced. */
#include <string.h>

#include "base/memory.h"
#include "emu/kernel/state.h"

/* The words of a packet. */
enum {
    SIZE = 0,
    COMMAND = 2,
    OPTION = 3,
    BUFFER = 4,     /* of CHANGE_BUFFER and INITIALISE */
    FLAG_INDEX = 4, /* of SET_FLAG */
    FLAG_VALUE = 5,
    BIND_SERVER = 8,   /* of BIND */
    CALL_FUNCTION = 8, /* of CALL */
    CALL_RESULT = 10,
    CALL_RESULT_SIZE = 11,
    CALL_SERVER = 13,
    END_COMMAND = 8, /* of END */
    END_SERVER = 9,
    END_BUFFER = 10,
};

#define CHANGE_BUFFER 0x80000000U
#define SET_FLAG 0x80000001U
#define INITIALISE 0x80000002U
#define END 0x80000008U
#define BIND 0x80000009U
#define CALL 0x8000000AU

#define FILE_SERVER 0x80000001U

enum {
    FILE_WRITE = 3,
    FROM_IOP_CHANNEL = 5,
    TRANSFER_LIMIT = 32,
    /* Addresses in the IOP's memory. A program only hands them back, so any will do. */
    COMMAND_BUFFER = 0x1000,
    SERVER_BUFFER = 0x2000,
    /* Registers. */
    IOP_BUFFER_REGISTER = 2,
    IOP_FLAGS_REGISTER = 4,
    IOP_READY = 0x70000,
};

int32_t eep_sys_add_dma_handler(eep_kernel *k, const uint32_t *args)
{
    if (args[0] == FROM_IOP_CHANNEL) {
        k->sif.handler = args[1];
        k->sif.handler_gp = (uint32_t)eep_machine_reg(k->m, EEP_REG_GP);
    }
    return 1;
}

/* Registers from 0x80000000 up are the kernel's own, and only remember. */
static uint32_t *kept_register(eep_kernel *k, uint32_t number)
{
    uint32_t index = number - 0x80000000U;
    return index < EEP_COUNT(k->sif.registers) ? &k->sif.registers[index] : NULL;
}

int32_t eep_sys_sif_get_register(eep_kernel *k, const uint32_t *args)
{
    const uint32_t *kept = kept_register(k, args[0]);
    if (kept) {
        return (int32_t)*kept;
    }
    return args[0] == IOP_BUFFER_REGISTER ? COMMAND_BUFFER : args[0] == IOP_FLAGS_REGISTER ? IOP_READY : 0;
}

int32_t eep_sys_sif_set_register(eep_kernel *k, const uint32_t *args)
{
    uint32_t *kept = kept_register(k, args[0]);
    if (kept) {
        *kept = args[1];
    }
    return 0;
}

/* A reply starts as a copy of the request, which holds what the program needs to match the two. */
static uint32_t *add_reply(eep_kernel *k, const uint32_t *request, uint32_t command)
{
    if (k->sif.replies_made - k->sif.replies_delivered >= EEP_SIF_REPLIES) {
        eep_machine_fail(k->m, "the program has not taken the last %d replies of the IOP", EEP_SIF_REPLIES);
    }
    uint32_t *reply = k->sif.replies[k->sif.replies_made++ % EEP_SIF_REPLIES];
    memcpy(reply, request, sizeof k->sif.replies[0]);
    reply[SIZE] = sizeof k->sif.replies[0];
    reply[COMMAND] = command;
    reply[END_COMMAND] = request[COMMAND];
    return reply;
}

bool eep_sif_deliver(eep_kernel *k)
{
    eep_sif *sif = &k->sif;
    if (sif->replies_delivered == sif->replies_made || !sif->handler || !sif->receive_buffer) {
        return false;
    }
    const uint32_t *reply = sif->replies[sif->replies_delivered++ % EEP_SIF_REPLIES];
    return eep_machine_write(k->m, sif->receive_buffer, reply, sizeof sif->replies[0]);
}

static int32_t serve_file(eep_kernel *k, uint32_t function)
{
    uint32_t stream = k->sif.request[0];
    uint32_t size = k->sif.request[2];
    if (function != FILE_WRITE || (stream != 1 && stream != 2)) {
        eep_kernel_out_of_scope(k, "any use of files but writing to standard output and error");
        return -1;
    }
    const uint8_t *bytes = eep_machine_view(k->m, k->sif.request[1], size);
    if (bytes) {
        eep_kernel_write(k, stream, bytes, size);
    }
    return (int32_t)size;
}

static void serve_call(eep_kernel *k, const uint32_t *packet)
{
    int32_t result = 0;
    if (packet[CALL_SERVER] == FILE_SERVER) {
        result = serve_file(k, packet[CALL_FUNCTION]);
    } else {
        eep_kernel_out_of_scope(k, "the IOP's server 0x%08x", packet[CALL_SERVER]);
    }
    uint32_t size = packet[CALL_RESULT_SIZE];
    if (size) {
        eep_machine_fill(k->m, packet[CALL_RESULT], 0, size);
        eep_machine_write(k->m, packet[CALL_RESULT], &result, EEP_MIN(size, sizeof result));
    }
    add_reply(k, packet, END);
}

static void take_command(eep_kernel *k, const uint32_t *packet)
{
    if (packet[COMMAND] == CHANGE_BUFFER || (packet[COMMAND] == INITIALISE && !packet[OPTION])) {
        k->sif.receive_buffer = packet[BUFFER];
    } else if (packet[COMMAND] == INITIALISE) {
        uint32_t *reply = add_reply(k, packet, SET_FLAG); /* flag 0 says that calls can be made */
        reply[FLAG_INDEX] = 0;
        reply[FLAG_VALUE] = 1;
    } else if (packet[COMMAND] == BIND) {
        uint32_t *reply = add_reply(k, packet, END);
        reply[END_SERVER] = packet[BIND_SERVER]; /* a handle, which comes back in each call */
        reply[END_BUFFER] = SERVER_BUFFER;
    } else if (packet[COMMAND] == CALL) {
        serve_call(k, packet);
    } else {
        eep_kernel_out_of_scope(k, "the IOP's command 0x%08x", packet[COMMAND]);
    }
}

static void read_start(eep_kernel *k, uint32_t address, uint32_t size, uint32_t *words, size_t capacity)
{
    size_t length = EEP_MIN(size, capacity);
    const uint8_t *bytes = eep_machine_view(k->m, address, length);
    memset(words, 0, capacity);
    if (bytes) {
        memcpy(words, bytes, length);
    }
}

/* Takes a list of transfers, each a source, a destination, a size and attributes. */
int32_t eep_sys_sif_send(eep_kernel *k, const uint32_t *args)
{
    if (args[1] > TRANSFER_LIMIT) {
        return 0;
    }
    for (uint32_t i = 0; i < args[1]; i++) {
        uint32_t transfer[4];
        uint32_t packet[EEP_SIF_PACKET_WORDS];
        read_start(k, args[0] + i * sizeof transfer, sizeof transfer, transfer, sizeof transfer);
        if (transfer[1] == COMMAND_BUFFER) {
            read_start(k, transfer[0], transfer[2], packet, sizeof packet);
            take_command(k, packet);
        } else if (transfer[1] == SERVER_BUFFER) {
            read_start(k, transfer[0], transfer[2], k->sif.request, sizeof k->sif.request);
        } else {
            eep_kernel_out_of_scope(k, "the IOP's memory");
        }
    }
    return 1;
}
