/* Reads the guest's memory into a snapshot. */
#include <eeparity/target.h>

#include "diff/snapshot.h"

void eep_capture(eep_snapshot *out, const char *name, eep_type type, eep_machine *m, uint32_t address,
                 size_t count, size_t stride)
{
    size_t size = eep_type_size(type);
    stride = stride ? stride : size;
    eep_field *field = eep_snapshot_field(out, name, type);
    if (count > EEP_RAM_SIZE || stride > EEP_RAM_SIZE) {
        eep_machine_fail(m, "field %s would have %zu elements, more than the machine holds", name, count);
        return;
    }
    const uint8_t *bytes = count ? eep_machine_view(m, address, (count - 1) * stride + size) : NULL;
    if (!bytes) {
        return;
    }
    if (type == EEP_TEXT) {
        for (size_t i = 0; i < count; i++) {
            uint32_t pointer = eep_machine_load32(m, address + (uint32_t)(i * stride));
            eep_field_add_text(field, pointer ? eep_machine_text(m, pointer) : "");
        }
    } else {
        eep_snapshot_add(out, name, type, bytes, count, stride);
    }
    eep_field_note_source(field, count, address, (uint32_t)stride, (uint32_t)size);
}
