/* The right values in the wrong places. */
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "bisect/diagnose.h"

enum {
    FEWEST_SHIFTED = 3, /* differences that a shift must explain, to be more than an accident */
    PROBES = 16,
};

static bool equal(const eep_field *a, size_t i, const eep_field *b, size_t j)
{
    if (i >= a->count || j >= b->count || (a->type == EEP_TEXT) != (b->type == EEP_TEXT)) {
        return false;
    }
    return a->type == EEP_TEXT ? strcmp(eep_field_text(a, i), eep_field_text(b, j)) == 0
                               : eep_field_int(a, i) == eep_field_int(b, j);
}

/* Whether each plane of `rows` by `columns` has its axes exchanged. */
static bool is_transposed(const eep_field *original, const eep_field *port, size_t rows, size_t columns)
{
    size_t plane = rows * columns;
    if (rows < 2 || columns < 2 || original->count % plane) {
        return false;
    }
    for (size_t i = 0; i < original->count; i++) {
        size_t within = i % plane;
        if (!equal(original, i, port, i - within + within % columns * rows + within / columns)) {
            return false;
        }
    }
    return true;
}

static bool diagnose_transposed(const eep_field_def *def, const eep_field *original, const eep_field *port,
                                eep_diagnosis *d)
{
    size_t columns = def->inner[1] ? def->inner[1] : def->inner[0];
    columns = columns ? columns : (size_t)lround(sqrt((double)original->count));
    size_t rows = def->inner[1] ? def->inner[0] : original->count / EEP_MAX(columns, 1);
    if (is_transposed(original, port, rows, columns) || is_transposed(original, port, columns, rows)) {
        return eep_diagnose(d, EEP_CAUSE_TRANSPOSED,
                            "The port's %s[y][x] is the original's %s[x][y] throughout.", def->name,
                            def->name);
    }
    return original->count == 2 && equal(original, 0, port, 1) && equal(original, 1, port, 0) &&
           eep_diagnose(d, EEP_CAUSE_TRANSPOSED, "The two values of %s are exchanged.", def->name);
}

static bool all_equal(const eep_field *a, const eep_field *b)
{
    size_t i = 0;
    while (b && equal(a, i, b, i)) {
        i++;
    }
    return b && i == a->count && i == b->count;
}

/* One scalar equals another too easily, so only lists count. */
static bool diagnose_exchanged(const eep_field_def *defs, const eep_field *original, const eep_field *port,
                               eep_diagnosis *d)
{
    for (const eep_field_def *def = defs; def->name && original->count > 1; def++) {
        const eep_field *other = eep_snapshot_find(original->owner, def->name);
        if (other && other != original && all_equal(other, port) &&
            all_equal(original, eep_snapshot_find(port->owner, def->name))) {
            return eep_diagnose(d, EEP_CAUSE_TRANSPOSED, "The port has %s and %s exchanged.", original->name,
                                def->name);
        }
    }
    return false;
}

/* Whether port[i + by] is original[i] wherever both exist, and enough of the differences are thus explained.
 * `probes` are some of those, which turn a wrong guess down quickly. */
static bool is_shifted(const eep_field *original, const eep_field *port, ptrdiff_t by, const size_t *probes,
                       size_t probe_count)
{
    size_t count = original->count;
    for (size_t n = 0; n < probe_count; n++) {
        size_t i = probes[n];
        if ((i + by < count && !equal(original, i, port, i + by)) ||
            (i - by < count && !equal(original, i - by, port, i))) {
            return false;
        }
    }
    size_t explained = 0;
    for (size_t i = by < 0 ? -by : 0; i < count && i + by < count; i++) {
        if (!equal(original, i, port, i + by)) {
            return false;
        }
        explained += !equal(original, i, port, i) && !equal(original, i + by, port, i + by);
    }
    return explained >= FEWEST_SHIFTED;
}

static bool diagnose_shifted(const eep_field *original, const eep_field *port, eep_diagnosis *d)
{
    size_t probes[PROBES];
    size_t probe_count = 0;
    for (size_t i = 0; i < original->count && probe_count < PROBES; i++) {
        if (!equal(original, i, port, i)) {
            probes[probe_count++] = i;
        }
    }
    for (ptrdiff_t by = 1; probe_count >= FEWEST_SHIFTED && by <= (ptrdiff_t)original->count / 2; by++) {
        bool later = is_shifted(original, port, by, probes, probe_count);
        if (later || is_shifted(original, port, -by, probes, probe_count)) {
            return eep_diagnose(d, EEP_CAUSE_SHIFTED,
                                "The port's %s[i %c %td] is the original's %s[i] throughout.", original->name,
                                later ? '+' : '-', by, original->name);
        }
    }
    return false;
}

bool eep_diagnose_shape(const eep_field_def *defs, const char *field, const eep_snapshot *original,
                        const eep_snapshot *port, eep_diagnosis *diagnosis)
{
    const eep_field_def *def = eep_field_def_find(defs, field);
    const eep_field *a = eep_snapshot_find(original, field);
    const eep_field *b = eep_snapshot_find(port, field);
    return def && a && b && a->count == b->count &&
           (diagnose_transposed(def, a, b, diagnosis) || diagnose_exchanged(defs, a, b, diagnosis) ||
            diagnose_shifted(a, b, diagnosis));
}
