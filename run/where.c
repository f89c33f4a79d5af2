#include "run/where_private.h"

#include <eeparity/fpu.h>
#include <inttypes.h>
#include <sqlite3.h>
#include <string.h>

#include "base/memory.h"

struct eep_where_tester {
    const eep_where *where;
    sqlite3 *db;
    sqlite3_stmt **statements; /* by kind */
    size_t numbers;            /* the rows of that table */
    eep_snapshot *inputs, *derived;
    const eep_where_kind *kind; /* of the last case */
    const eep_field **fields;   /* for each of its names; NULL if the case lacks it */
    size_t field_capacity;
};

/* The statement's functions */

static json_t *element_json(const eep_field *field, size_t index)
{
    int64_t bits = eep_field_int(field, index);
    return field->type == EEP_TEXT              ? eep_json_text(eep_field_text(field, index))
           : field->type == EEP_F32             ? json_real(eep_f32_to_double((eep_f32){(uint32_t)bits}))
           : field->type == EEP_U64 && bits < 0 ? json_sprintf("0x%016" PRIx64, (uint64_t)bits)
                                                : json_integer(bits);
}

static void fail_call(sqlite3_context *call, char *message)
{
    sqlite3_result_error(call, message, -1);
    free(message);
}

/* What is not there is NULL. */
static void get_value(sqlite3_context *call, int count, sqlite3_value **arguments)
{
    const eep_where_tester *t = sqlite3_user_data(call);
    bool is_signed = sqlite3_value_int(arguments[0]) < 0;
    int number = is_signed ? ~sqlite3_value_int(arguments[0]) : sqlite3_value_int(arguments[0]);
    const eep_where_name *name = &t->kind->names[number];
    const eep_field *field = t->fields[number];
    if (count == 1 && eep_field_count(field) > 1) {
        fail_call(call, eep_format("%s is an array here", name->spelling));
        return;
    }
    uint64_t index = 0;
    for (int i = 1; i < count; i++) {
        uint64_t size = i == 1 ? eep_field_count(field) : name->inner[i - 2];
        uint64_t part = (uint64_t)sqlite3_value_int64(arguments[i]);
        if (part >= size || sqlite3_value_type(arguments[i]) != SQLITE_INTEGER) {
            return;
        }
        index = index * size + part;
    }
    if (index >= eep_field_count(field)) {
        return;
    }
    int64_t bits = eep_field_int(field, index);
    if (field->type == EEP_TEXT) {
        sqlite3_result_text(call, eep_field_text(field, index), -1, SQLITE_STATIC);
    } else if (field->type == EEP_F32) {
        sqlite3_result_double(call, eep_f32_to_double((eep_f32){(uint32_t)bits}));
    } else if (field->type == EEP_U64 && bits < 0 && !is_signed) {
        fail_call(call, eep_format("%s is 2^63 or more, past SQLite's integers; signed(%s) gives its bits",
                                   name->spelling, name->spelling));
    } else {
        sqlite3_result_int64(call, bits);
    }
}

static void get_length(sqlite3_context *call, int count, sqlite3_value **arguments)
{
    const eep_where_tester *t = sqlite3_user_data(call);
    int first = sqlite3_value_int(arguments[0]);
    for (int i = 1; i < count; i++) {
        int other = sqlite3_value_int(arguments[i]);
        if (eep_field_count(t->fields[other]) != eep_field_count(t->fields[first])) {
            fail_call(call, eep_format("%s and %s differ in length, so their elements cannot be paired",
                                       t->kind->names[first].spelling, t->kind->names[other].spelling));
            return;
        }
    }
    sqlite3_result_int64(call, (int64_t)eep_field_count(t->fields[first]));
}

/* Testing */

eep_where_tester *eep_where_tester_create(const eep_where *where)
{
    eep_where_tester *t = eep_alloc(1, sizeof *t);
    *t = (eep_where_tester){.where = where,
                            .statements = eep_alloc(where->kind_count, sizeof(sqlite3_stmt *)),
                            .inputs = eep_snapshot_create(),
                            .derived = eep_snapshot_create()};
    if (sqlite3_open_v2(":memory:", &t->db, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX, NULL) ||
        sqlite3_create_function(t->db, "eep_value", -1, SQLITE_UTF8, t, get_value, NULL, NULL) ||
        sqlite3_create_function(t->db, "eep_length", -1, SQLITE_UTF8 | SQLITE_DETERMINISTIC, t, get_length,
                                NULL, NULL) ||
        sqlite3_exec(t->db, "CREATE TABLE numbers (i INTEGER PRIMARY KEY)", NULL, NULL, NULL)) {
        eep_out_of_memory();
    }
    return t;
}

void eep_where_tester_destroy(eep_where_tester *t)
{
    if (!t) {
        return;
    }
    for (size_t i = 0; i < t->where->kind_count; i++) {
        sqlite3_finalize(t->statements[i]);
    }
    sqlite3_close(t->db);
    eep_snapshot_destroy(t->inputs);
    eep_snapshot_destroy(t->derived);
    free(t->statements);
    free(t->fields);
    free(t);
}

static bool prepare(eep_where_tester *t, size_t kind, eep_error *err)
{
    return t->statements[kind] ||
           sqlite3_prepare_v2(t->db, t->where->kinds[kind].sql.data, -1, &t->statements[kind], NULL) ==
               SQLITE_OK ||
           eep_fail(err, EEP_BAD_INPUT, "%s", sqlite3_errmsg(t->db));
}

static void count_up_to(eep_where_tester *t, size_t count)
{
    if (count > t->numbers) {
        char *sql = eep_format("WITH n(i) AS (SELECT %zu UNION ALL SELECT i + 1 FROM n WHERE i + 1 < %zu)"
                               " INSERT INTO numbers SELECT i FROM n",
                               t->numbers, count);
        if (sqlite3_exec(t->db, sql, NULL, NULL, NULL) != SQLITE_OK) {
            eep_out_of_memory();
        }
        free(sql);
        t->numbers = count;
    }
}

static bool uses(const eep_where_kind *kind, eep_name_source source)
{
    for (size_t i = 0; i < kind->count; i++) {
        if (kind->names[i].is_used && kind->names[i].source == source) {
            return true;
        }
    }
    return false;
}

bool eep_where_test(eep_where_tester *t, const eep_resolved_case *resolved, const eep_snapshot *result,
                    bool *holds, eep_error *err)
{
    const eep_sides *sides = t->where->sides;
    size_t number = (size_t)(resolved->kind - sides->target->kinds);
    const eep_where_kind *kind = t->kind = &t->where->kinds[number];
    eep_where_inputs(sides, kind, resolved, t->inputs);
    if (!prepare(t, number, err) ||
        (uses(kind, EEP_NAME_DERIVED) && !eep_where_derive(sides, resolved, result, t->derived, err))) {
        return false;
    }
    t->fields = eep_grow(t->fields, &t->field_capacity, kind->count, sizeof(eep_field *));
    for (size_t i = 0; i < kind->count; i++) {
        const eep_where_name *name = &kind->names[i];
        const eep_snapshot *sources[] = {t->inputs, result, t->derived};
        t->fields[i] = name->is_used ? eep_snapshot_find(sources[name->source], name->spelling) : NULL;
        count_up_to(t, eep_field_count(t->fields[i]));
    }
    sqlite3_stmt *statement = t->statements[number];
    bool ok = sqlite3_step(statement) == SQLITE_ROW ||
              eep_fail(err, EEP_BAD_INPUT, "--where, on %s: %s", resolved->text, sqlite3_errmsg(t->db));
    *holds = ok && sqlite3_column_int(statement, 0);
    sqlite3_reset(statement);
    return ok;
}

json_t *eep_where_values(const eep_where_tester *t)
{
    json_t *values = json_object();
    for (size_t i = 0; i < t->kind->count; i++) {
        const eep_where_name *name = &t->kind->names[i];
        if (eep_field_count(t->fields[i]) == 1 && (!name->is_array || name->may_be_single)) {
            json_object_set_new(values, name->spelling, element_json(t->fields[i], 0));
        }
    }
    return values;
}

/* Making one */

/* A kind that is not asked for by name, and lacks a name or has it in another shape, is passed over. */
static bool translate_for_kinds(eep_where *where, const char *text, const eep_plan *plan, eep_buffer *missing,
                                eep_error *err)
{
    const eep_cases chosen = {.kinds = plan->kinds};
    eep_buffer lacking = {0};
    bool applies = false;
    bool is_refused = false;
    size_t most_used = 0;
    for (size_t i = 0; i < where->kind_count && !is_refused; i++) {
        const eep_kind *kind = &where->sides->target->kinds[i];
        eep_error why;
        eep_buffer_clear(&lacking);
        if (!eep_cases_want(&chosen, kind) || eep_where_translate(text, &where->kinds[i], &lacking, &why)) {
            applies |= where->kinds[i].sql.size > 0;
            continue;
        }
        /* The kind that came furthest has the best explanation. */
        size_t used = 1;
        for (size_t k = 0; k < where->kinds[i].count; k++) {
            used += where->kinds[i].names[k].is_used;
        }
        is_refused = eep_cases_asked_for(&chosen, kind->name);
        used += !lacking.size;
        if (used > most_used || is_refused) {
            most_used = used;
            *err = why;
            eep_buffer_clear(missing);
            eep_buffer_puts(missing, eep_buffer_text(&lacking));
        }
    }
    eep_buffer_free(&lacking);
    return applies && !is_refused;
}

eep_where *eep_where_create(const char *text, const eep_plan *plan, eep_worker *worker, eep_error *err)
{
    eep_where *where = eep_alloc(1, sizeof *where);
    *where =
        (eep_where){plan->sides, eep_alloc(worker->kind_count, sizeof *where->kinds), worker->kind_count};
    eep_buffer missing = {0};
    eep_where_list_declared(where);
    bool ok = eep_where_list_sampled(where, plan, worker, err) &&
              (translate_for_kinds(where, text, plan, &missing, err) ||
               (missing.size && eep_where_explain_missing(where, missing.data, err)));
    eep_where_tester *tester = eep_where_tester_create(where);
    for (size_t i = 0; ok && i < where->kind_count; i++) {
        ok = !where->kinds[i].sql.size || prepare(tester, i, err);
    }
    eep_where_tester_destroy(tester);
    eep_buffer_free(&missing);
    if (!ok) {
        eep_where_destroy(where);
        eep_fail_within(err, "--where");
    }
    return ok ? where : NULL;
}

void eep_where_destroy(eep_where *where)
{
    if (!where) {
        return;
    }
    for (eep_where_kind *kind = where->kinds; kind < where->kinds + where->kind_count; kind++) {
        for (size_t i = 0; i < kind->count; i++) {
            free(kind->names[i].spelling);
            free(kind->names[i].name);
        }
        free(kind->names);
        eep_buffer_free(&kind->sql);
    }
    free(where->kinds);
    free(where);
}

bool eep_where_applies(const eep_where *where, const eep_kind *kind)
{
    return where->kinds[kind - where->sides->target->kinds].sql.size > 0;
}

bool eep_where_needs_result(const eep_where *where, const eep_kind *kind)
{
    const eep_where_kind *own = &where->kinds[kind - where->sides->target->kinds];
    return uses(own, EEP_NAME_FIELD) || uses(own, EEP_NAME_DERIVED);
}
