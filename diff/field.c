/* The elements of one field of a snapshot. */
#include "diff/snapshot.h"

#include <inttypes.h>
#include <string.h>

#include "base/memory.h"

size_t eep_type_size(eep_type type)
{
    static const uint8_t sizes[] = {
        [EEP_U8] = 1,  [EEP_I8] = 1,  [EEP_U16] = 2, [EEP_I16] = 2,  [EEP_U32] = 4,
        [EEP_I32] = 4, [EEP_I64] = 8, [EEP_F32] = 4, [EEP_TEXT] = 4, [EEP_U64] = 8,
    };
    return sizes[type];
}

/* Both sides of this program are little-endian: an integer's low bytes come first. */
_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "eeparity needs a little-endian host");

static int64_t load(eep_type type, const void *element)
{
    union {
        uint8_t u8;
        int8_t i8;
        uint16_t u16;
        int16_t i16;
        uint32_t u32;
        int32_t i32;
        int64_t i64;
    } as;
    switch (type) {
    case EEP_U8:
    case EEP_I8:
        memcpy(&as, element, 1);
        return type == EEP_U8 ? (int64_t)as.u8 : (int64_t)as.i8;
    case EEP_U16:
    case EEP_I16:
        memcpy(&as, element, 2);
        return type == EEP_U16 ? as.u16 : as.i16;
    case EEP_I64:
    case EEP_U64:
        memcpy(&as, element, 8);
        return as.i64;
    default:
        memcpy(&as, element, 4);
        return type == EEP_I32 ? (int64_t)as.i32 : (int64_t)as.u32;
    }
}

/* Makes room for `count` more elements and 8 spare bytes, so that any one can be stored as 64 bits. */
static uint8_t *extend(eep_field *field, size_t count)
{
    size_t size = eep_type_size(field->type);
    size_t needed = (field->count + count) * size + 8;
    if (field->owner->on_growth) {
        field->owner->on_growth(field->owner->on_growth_data, field);
    }
    if (needed > field->capacity) {
        field->data = eep_grow(field->data, &field->capacity, needed, 1);
    }
    field->count += count;
    return field->data + (field->count - count) * size;
}

static void widen(eep_field *field)
{
    field->data = eep_grow(field->data, &field->capacity, field->count * 8, 1);
    for (size_t i = field->count; i-- > 0;) {
        int64_t value = eep_field_int(field, i);
        memcpy(field->data + 8 * i, &value, 8);
    }
    field->type = EEP_I64;
}

static bool takes(eep_field *field, bool text)
{
    if ((field->type == EEP_TEXT) != text) {
        eep_snapshot_fail(field->owner, EEP_FAULT, "field %s has both text and numbers", field->name);
        return false;
    }
    return true;
}

void eep_field_add_int(eep_field *field, int64_t value)
{
    if (!takes(field, false)) {
        return;
    }
    if (load(field->type, &value) != value) {
        widen(field);
    }
    memcpy(extend(field, 1), &value, 8);
}

void eep_field_add_text(eep_field *field, const char *text)
{
    if (takes(field, true)) {
        uint32_t offset = (uint32_t)field->texts.size;
        eep_buffer_add(&field->texts, text ? text : "", text ? strlen(text) + 1 : 1);
        memcpy(extend(field, 1), &offset, sizeof offset);
    }
}

/* Always inlined with a constant size, which turns each copy into one move. */
static inline void gather(uint8_t *restrict to, const uint8_t *restrict from, size_t count, size_t stride,
                          size_t size)
{
#pragma GCC unroll 8
    for (size_t i = 0; i < count; i++) {
        memcpy(to + i * size, from + i * stride, size);
    }
}

eep_field *eep_snapshot_add(eep_snapshot *snapshot, const char *name, eep_type type, const void *first,
                            size_t count, size_t stride)
{
    eep_field *field = eep_snapshot_field(snapshot, name, type);
    const uint8_t *from = first;
    size_t size = type == EEP_TEXT ? sizeof(char *) : eep_type_size(type);
    stride = stride ? stride : size;
    if (type == EEP_TEXT) {
        for (size_t i = 0; i < count; i++) {
            const char *text = NULL;
            memcpy(&text, from + i * stride, sizeof text);
            eep_field_add_text(field, text);
        }
    } else if (type != field->type && (type == EEP_U64 || field->type == EEP_U64)) {
        eep_snapshot_fail(snapshot, EEP_FAULT, "field %s has both EEP_U64 and another type", name);
    } else if (type != field->type) {
        for (size_t i = 0; i < count; i++) {
            eep_field_add_int(field, load(type, from + i * stride));
        }
    } else if (stride == size && count) {
        memcpy(extend(field, count), from, count * size);
    } else if (size == 1) {
        gather(extend(field, count), from, count, stride, 1);
    } else if (size == 4) {
        gather(extend(field, count), from, count, stride, 4);
    } else {
        gather(extend(field, count), from, count, stride, size);
    }
    return field;
}

void eep_field_set_scalar(eep_field *field)
{
    field->scalar = true;
}

const char *eep_field_name(const eep_field *field)
{
    return field ? field->name : "";
}

eep_type eep_field_type(const eep_field *field)
{
    return field ? field->type : EEP_I64;
}

bool eep_field_is_scalar(const eep_field *field)
{
    return field && field->scalar;
}

void eep_field_print_int(const eep_field *field, size_t index, eep_buffer *out)
{
    if (field->type == EEP_U64) {
        eep_buffer_printf(out, "%" PRIu64, (uint64_t)eep_field_int(field, index));
    } else {
        eep_buffer_int(out, eep_field_int(field, index));
    }
}

size_t eep_field_count(const eep_field *field)
{
    return field ? field->count : 0;
}

int64_t eep_field_int(const eep_field *field, size_t index)
{
    if (index >= eep_field_count(field) || field->type == EEP_TEXT) {
        return 0;
    }
    return load(field->type, field->data + index * eep_type_size(field->type));
}

const char *eep_field_text(const eep_field *field, size_t index)
{
    if (index >= eep_field_count(field) || field->type != EEP_TEXT) {
        return "";
    }
    return field->texts.data + load(EEP_U32, field->data + index * sizeof(uint32_t));
}

void eep_field_note_source(eep_field *field, size_t count, uint32_t address, uint32_t stride, uint32_t size)
{
    if (field->source_count == field->source_capacity) {
        field->sources =
            eep_grow(field->sources, &field->source_capacity, field->source_count + 1, sizeof(eep_source));
    }
    field->sources[field->source_count++] = (eep_source){field->count - count, count, address, stride, size};
}

bool eep_field_source(const eep_field *field, size_t index, uint32_t *address, uint32_t *size)
{
    for (size_t i = 0; field && i < field->source_count; i++) {
        const eep_source *source = &field->sources[i];
        if (index - source->first < source->count) {
            *address = source->address + (uint32_t)(index - source->first) * source->stride;
            *size = source->size;
            return true;
        }
    }
    return false;
}
