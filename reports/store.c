#include "reports/store.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "base/memory.h"

enum {
    APPLICATION_ID = 0x45455059, /* "EEPY" */
    PATIENCE_MS = 600000,        /* for another writer: merging a whole sweep takes a while */
    MOST_UNPACKED = 256 << 20,
    SHARED_LOCK_START = 0x40000002, /* the bytes of a database that SQLite's readers lock */
    SHARED_LOCK_SIZE = 510,
};

typedef struct {
    const char *sql;
    sqlite3_stmt *statement;
} cached_statement;

struct eep_store {
    sqlite3 *db;
    char *path;
    bool in_memory;
    cached_statement *cache;
    size_t cached, cache_capacity;
    eep_error error;
    int lock;           /* a guest's, or -1 */
    bool unseen;        /* writers do not know of this reader */
    struct stat opened; /* the file as such a reader found it */
};

void eep_store_fail(eep_store *store, const char *format, ...)
{
    if (!store->error.status) {
        char message[sizeof store->error.message];
        va_list args;
        va_start(args, format);
        vsnprintf(message, sizeof message, format, args);
        va_end(args);
        eep_fail(&store->error, EEP_SYSTEM, "%s: %s", store->path, message);
    }
}

static bool succeeded(eep_store *store, int code)
{
    if (code != SQLITE_OK && code != SQLITE_ROW && code != SQLITE_DONE) {
        eep_store_fail(store, "%s%s", sqlite3_errmsg(store->db),
                       code == SQLITE_IOERR ? " (is the disk full?)" : "");
    }
    return !store->error.status;
}

bool eep_store_ok(const eep_store *store, eep_error *err)
{
    struct stat now;
    if (store->unseen && fstat(store->lock, &now) == 0 &&
        (now.st_size != store->opened.st_size || now.st_mtim.tv_sec != store->opened.st_mtim.tv_sec ||
         now.st_mtim.tv_nsec != store->opened.st_mtim.tv_nsec)) {
        return eep_fail(err, EEP_SYSTEM, "%s: a run began to write to it while it was read; try again",
                        store->path);
    }
    if (store->error.status) {
        *err = store->error;
    }
    return !store->error.status;
}

static sqlite3_stmt *statement_for(eep_store *store, const char *sql)
{
    for (size_t i = 0; i < store->cached; i++) {
        if (store->cache[i].sql == sql) {
            sqlite3_reset(store->cache[i].statement);
            return store->cache[i].statement;
        }
    }
    sqlite3_stmt *statement = NULL;
    if (!succeeded(store, sqlite3_prepare_v2(store->db, sql, -1, &statement, NULL))) {
        return NULL;
    }
    store->cache = eep_grow(store->cache, &store->cache_capacity, store->cached + 1, sizeof *store->cache);
    store->cache[store->cached++] = (cached_statement){sql, statement};
    return statement;
}

static int bind(sqlite3_stmt *statement, int index, char type, va_list *args)
{
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): this is how SQLite spells "copy the value" */
    sqlite3_destructor_type copy = SQLITE_TRANSIENT;
    switch (type) {
    case 'd':
        return sqlite3_bind_double(statement, index, va_arg(*args, double));
    case 's':
        return sqlite3_bind_text(statement, index, va_arg(*args, const char *), -1, copy);
    case 'v':
        return sqlite3_bind_value(statement, index, va_arg(*args, const sqlite3_value *));
    case 'b': {
        const eep_buffer *blob = va_arg(*args, const eep_buffer *);
        return sqlite3_bind_blob64(statement, index, blob ? eep_buffer_text(blob) : NULL,
                                   blob ? blob->size : 0, copy);
    }
    default: {
        int64_t number = va_arg(*args, int64_t);
        return type == 'n' && number < 0 ? sqlite3_bind_null(statement, index)
                                         : sqlite3_bind_int64(statement, index, number);
    }
    }
}

static sqlite3_stmt *query(eep_store *store, const char *sql, const char *types, va_list *args)
{
    sqlite3_stmt *statement = store->error.status ? NULL : statement_for(store, sql);
    for (int i = 0; statement && types[i]; i++) {
        if (!succeeded(store, bind(statement, i + 1, types[i], args))) {
            return NULL;
        }
    }
    return statement;
}

sqlite3_stmt *eep_store_query(eep_store *store, const char *sql, const char *types, ...)
{
    va_list args;
    va_start(args, types);
    sqlite3_stmt *statement = query(store, sql, types, &args);
    va_end(args);
    return statement;
}

bool eep_store_next(eep_store *store, sqlite3_stmt *row)
{
    if (!row || store->error.status) {
        return false;
    }
    int code = sqlite3_step(row);
    return succeeded(store, code) && code == SQLITE_ROW;
}

int64_t eep_store_do(eep_store *store, const char *sql, const char *types, ...)
{
    va_list args;
    va_start(args, types);
    sqlite3_stmt *statement = query(store, sql, types, &args);
    va_end(args);
    int64_t first = 0;
    for (size_t rows = 0; eep_store_next(store, statement); rows++) {
        first = rows ? first : sqlite3_column_int64(statement, 0);
    }
    return first;
}

const char *eep_column_text(sqlite3_stmt *row, int column)
{
    const unsigned char *text = sqlite3_column_text(row, column);
    return text ? (const char *)text : "";
}

void eep_store_begin(eep_store *store, bool writing)
{
    eep_store_do(store, writing ? "BEGIN IMMEDIATE" : "BEGIN", "");
}

bool eep_store_end(eep_store *store, eep_error *err)
{
    for (size_t i = 0; i < store->cached; i++) {
        sqlite3_reset(store->cache[i].statement);
    }
    eep_store_do(store, "COMMIT", "");
    if (store->error.status) {
        sqlite3_exec(store->db, "ROLLBACK", NULL, NULL, NULL);
    }
    return eep_store_ok(store, err);
}

static bool is_empty(eep_store *store)
{
    return eep_store_do(store, "SELECT count(*) FROM sqlite_master", "") == 0 && !store->error.status;
}

/* Write-ahead logging lets a report read while sweeps write. Switching to it does not wait for a lock as
 * other statements do, which matters when several shards make one database at once. */
static void use_wal(eep_store *store)
{
    int code = SQLITE_BUSY;
    for (int waited = 0; code == SQLITE_BUSY && waited < PATIENCE_MS; waited += 10) {
        sqlite3_sleep(waited ? 10 : 0);
        code = sqlite3_exec(store->db, "PRAGMA journal_mode = WAL", NULL, NULL, NULL);
    }
    succeeded(store, code);
}

/* Frees `sql`. */
static void execute(eep_store *store, char *sql)
{
    succeeded(store, sqlite3_exec(store->db, sql, NULL, NULL, NULL));
    free(sql);
}

static bool create_tables(eep_store *store, eep_error *err)
{
    use_wal(store);
    eep_store_begin(store, true);
    if (is_empty(store)) {
        for (const char *const *sql = eep_store_schema; *sql; sql++) {
            eep_store_do(store, *sql, "");
        }
        execute(store, eep_format("PRAGMA application_id = %d; PRAGMA user_version = 1", APPLICATION_ID));
    }
    return eep_store_end(store, err);
}

static bool upgrade(eep_store *store, bool writing, eep_error *err)
{
    eep_store_do(store, "PRAGMA temp_store = MEMORY", "");
    eep_store_begin(store, writing);
    int64_t format = eep_store_do(store, "PRAGMA user_version", ""); /* another writer may have been first */
    for (const eep_added_table *table = eep_added_tables; table->format; table++) {
        if (table->format > format) {
            execute(store, eep_format("CREATE %sTABLE %s", writing ? "" : "TEMP ", table->definition));
        }
    }
    if (writing) {
        execute(store, eep_format("PRAGMA user_version = %d", EEP_STORE_FORMAT));
    }
    return eep_store_end(store, err);
}

static bool has_beside(const char *file, const char *ending)
{
    char *path = eep_format("%s%s", file, ending);
    struct stat status;
    bool found = stat(path, &status) == 0 && status.st_size > 0;
    free(path);
    return found;
}

/* Even to read, SQLite makes a -wal and a -shm file beside a database. A guest is a reader who could not make
 * them, could not remove them, or would make ones that the owner cannot write. */
static bool is_guest(const char *file)
{
    char *folder = eep_strdup(file);
    struct stat status;
    bool guest = stat(file, &status) == 0 && S_ISREG(status.st_mode) &&
                 (access(file, W_OK) != 0 || access(dirname(folder), W_OK) != 0 ||
                  (status.st_uid != geteuid() && !has_beside(file, "-shm")));
    free(folder);
    return guest;
}

/* Returns the options with which SQLite makes no file. The lock keeps a sweep that is ending from removing
 * the files that were found here. */
static const char *enter_as_guest(eep_store *store, const char *file)
{
    struct flock shared = {.l_type = F_RDLCK, .l_start = SHARED_LOCK_START, .l_len = SHARED_LOCK_SIZE};
    store->lock = open(file, O_RDONLY | O_CLOEXEC);
    fcntl(store->lock, F_OFD_SETLKW, &shared); /* an archive's file system may have no locks */
    fstat(store->lock, &store->opened);
    bool has_log = has_beside(file, "-wal");
    store->unseen = !has_log || !has_beside(file, "-shm");
    return !has_log ? "?immutable=1" : store->unseen ? "?mode=ro&vfs=unix-none" : "?mode=ro&readonly_shm=1";
}

static void open_file(eep_store *store, bool create)
{
    /* With a folder in front, SQLite takes no name for a database in memory. */
    eep_buffer uri = {0};
    eep_buffer_puts(&uri, store->path[0] == '/' ? "file:" : "file:./");
    for (const char *c = store->path; *c; c++) {
        eep_buffer_printf(&uri, "%%%02X", (unsigned char)*c);
    }
    char *file = create ? NULL : realpath(store->path, NULL);
    eep_buffer_puts(&uri, store->in_memory         ? "?mode=memory"
                          : file && is_guest(file) ? enter_as_guest(store, file)
                                                   : "");
    free(file);
    int flags = SQLITE_OPEN_URI | SQLITE_OPEN_READWRITE | (create ? SQLITE_OPEN_CREATE : 0);
    succeeded(store, sqlite3_open_v2(uri.data, &store->db, flags, NULL));
    if (store->unseen && !store->error.status) {
        /* In this mode the index of the -wal is kept in memory, and not in a -shm. */
        sqlite3_exec(store->db, "PRAGMA locking_mode = EXCLUSIVE", NULL, NULL, NULL);
        sqlite3_db_config(store->db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    }
    eep_buffer_free(&uri);
}

static bool open_database(eep_store *store, bool create, eep_error *err)
{
    if (!create && access(store->path, F_OK) != 0) {
        return eep_fail(err, EEP_NOT_FOUND, "%s: %s; `eeparity check` makes a database, and --db names one",
                        store->path, strerror(errno));
    }
    open_file(store, create);
    sqlite3_busy_timeout(store->db, PATIENCE_MS);
    if (is_empty(store) && !(create ? create_tables(store, err)
                                    : eep_fail(err, EEP_BAD_INPUT, "%s: holds no runs", store->path))) {
        return false;
    }
    int64_t application = eep_store_do(store, "PRAGMA application_id", "");
    int64_t format = eep_store_do(store, "PRAGMA user_version", "");
    if (!eep_store_ok(store, err)) {
        return false;
    }
    if (application != APPLICATION_ID) {
        return eep_fail(err, EEP_BAD_INPUT,
                        "%s: a database of some other program; name another file with --db", store->path);
    }
    if (format < 1 || format > EEP_STORE_FORMAT) {
        return eep_fail(err, EEP_BAD_INPUT,
                        "%s: database format version %lld is from a newer eeparity; this reads up to %d",
                        store->path, (long long)format, EEP_STORE_FORMAT);
    }
    return format == EEP_STORE_FORMAT || upgrade(store, create, err);
}

eep_store *eep_store_open(const char *path, bool create, eep_error *err)
{
    eep_store *store = eep_alloc(1, sizeof *store);
    store->path = eep_strdup(path ? path : "the database in memory");
    store->in_memory = !path;
    store->lock = -1;
    if (!open_database(store, create, err)) {
        eep_store_close(store);
        return NULL;
    }
    return store;
}

void eep_store_close(eep_store *store)
{
    if (!store) {
        return;
    }
    for (size_t i = 0; i < store->cached; i++) {
        sqlite3_finalize(store->cache[i].statement);
    }
    sqlite3_close(store->db);
    if (store->lock >= 0) {
        close(store->lock);
    }
    free(store->cache);
    free(store->path);
    free(store);
}

const char *eep_store_path(const eep_store *store)
{
    return store->path;
}

int64_t eep_store_latest_run(eep_store *store)
{
    return eep_store_do(
        store,
        "SELECT max(ifnull((SELECT max(id) FROM runs), 0), ifnull((SELECT max(id) FROM equiv_runs), 0))", "");
}

bool eep_store_is_equiv_run(eep_store *store, int64_t id)
{
    return eep_store_do(store, "SELECT count(*) FROM equiv_runs WHERE id = ?", "i", id);
}

void eep_store_pack(const eep_buffer *plain, eep_buffer *packed)
{
    uLongf size = compressBound(plain->size);
    Bytef *bytes = eep_alloc(size, 1);
    bool smaller = compress(bytes, &size, (const Bytef *)eep_buffer_text(plain), plain->size) == Z_OK &&
                   size < plain->size;
    eep_buffer_clear(packed);
    eep_buffer_add(packed, smaller ? (const void *)bytes : plain->data, smaller ? size : plain->size);
    free(bytes);
}

bool eep_store_unpack(eep_store *store, sqlite3_stmt *row, int column, eep_buffer *plain)
{
    const void *packed = sqlite3_column_blob(row, column);
    int64_t packed_size = sqlite3_column_bytes(row, column);
    int64_t size = sqlite3_column_int64(row, column + 1);
    eep_buffer_clear(plain);
    if (size == packed_size) {
        eep_buffer_add(plain, packed, (size_t)size);
        return true;
    }
    uLongf got = size > 0 && size <= MOST_UNPACKED ? (uLongf)size : 0;
    Bytef *bytes = eep_alloc(got, 1);
    bool ok = uncompress(bytes, &got, packed, (uLong)packed_size) == Z_OK && (int64_t)got == size;
    if (ok) {
        eep_buffer_add(plain, bytes, got);
    } else {
        eep_store_fail(store, "a packed column is damaged");
    }
    free(bytes);
    return ok;
}
