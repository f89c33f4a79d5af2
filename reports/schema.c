/* The database's tables. SQLite keeps these comments, so `.schema` in its shell shows them. */
#include "reports/store.h"

const char *const eep_store_schema[] = {
    "CREATE TABLE runs (\n"
    "  id INTEGER PRIMARY KEY,\n"
    "  uid TEXT NOT NULL UNIQUE,       -- random; tells runs apart across databases\n"
    "  started TEXT NOT NULL,          -- UTC, to the millisecond\n"
    "  version TEXT NOT NULL,          -- of eeparity\n"
    "  target TEXT NOT NULL,\n"
    "  disc TEXT NOT NULL,\n"
    "  disc_hash TEXT NOT NULL,\n"
    "  symbols_hash TEXT NOT NULL,     -- of the original's symbols, wherever they came from; else ''\n"
    "  is_game INTEGER NOT NULL,\n"
    "  reference TEXT NOT NULL,        -- 'original', 'digests' or 'none'\n"
    "  fpu TEXT NOT NULL,\n"
    "  port TEXT NOT NULL,             -- 'built-in', a library or a command\n"
    "  port_id TEXT NOT NULL,          -- --port-id, else a hash of the library or the built-in port, else "
    "''\n"
    "  port_version TEXT NOT NULL,     -- what the port's replies said, else ''\n"
    "  adjustments TEXT NOT NULL,      -- options that change a verdict: --only, --ignore, --stub, ...\n"
    "  sides TEXT NOT NULL,            -- the options that replay a case, each after a space\n"
    "  selection TEXT NOT NULL,        -- which cases, in words\n"
    "  selection_hash TEXT NOT NULL,   -- equal for the shards of one sweep\n"
    "  shard INTEGER NOT NULL,         -- from 1; 0 for a run that `merge` made\n"
    "  shards INTEGER NOT NULL,\n"
    "  items INTEGER NOT NULL,         -- an item is a case, or an address with all its cases\n"
    "  items_done INTEGER NOT NULL DEFAULT 0,\n"
    "  cases INTEGER NOT NULL DEFAULT 0,\n"
    "  matched INTEGER NOT NULL DEFAULT 0,\n"
    "  held INTEGER NOT NULL DEFAULT 0,\n"
    "  mismatched INTEGER NOT NULL DEFAULT 0,\n"
    "  errors INTEGER NOT NULL DEFAULT 0,\n"
    "  skipped INTEGER NOT NULL DEFAULT 0,\n"
    "  covered INTEGER NOT NULL DEFAULT 0,  -- how many of the cases ran with --coverage\n"
    "  warnings INTEGER NOT NULL DEFAULT 0, -- the original's misaligned accesses and overflowing adds\n"
    "  instructions INTEGER NOT NULL DEFAULT 0,\n"
    "  seconds REAL NOT NULL DEFAULT 0,\n"
    "  cpu_seconds REAL NOT NULL DEFAULT 0,\n"
    "  interpreter_seconds REAL NOT NULL DEFAULT 0\n"
    ")",

    "CREATE TABLE groups ( -- the cases that did not match, by what went wrong first\n"
    "  id INTEGER PRIMARY KEY,\n"
    "  run INTEGER NOT NULL REFERENCES runs,\n"
    "  verdict TEXT NOT NULL,          -- 'mismatched', 'error' or 'skipped'\n"
    "  kind TEXT NOT NULL,\n"
    "  cause TEXT NOT NULL,            -- the first field that differs, or a failure's first line\n"
    "  cases INTEGER NOT NULL,         -- exact, however few `failures` keeps\n"
    "  simplest TEXT NOT NULL,         -- the case of least cost, then the first in text order\n"
    "  simplest_cost INTEGER NOT NULL,\n"
    "  simplest_summary TEXT NOT NULL, -- its first difference, or its failure\n"
    "  UNIQUE (run, verdict, kind, cause)\n"
    ")",

    "CREATE TABLE failures ( -- the first cases of each group of mismatches or errors\n"
    "  id INTEGER PRIMARY KEY,\n"
    "  group_id INTEGER NOT NULL REFERENCES groups,\n"
    "  case_text TEXT NOT NULL,\n"
    "  params TEXT,                    -- the raw inputs, as a case\n"
    "  message TEXT,                   -- of the side that hung or faulted\n"
    "  port_errors TEXT                -- the end of the port's standard error\n"
    ")",
    "CREATE INDEX failures_by_group ON failures (group_id)",

    "CREATE TABLE differences ( -- one row for each field of a failure that differs\n"
    "  failure INTEGER NOT NULL REFERENCES failures,\n"
    "  position INTEGER NOT NULL,      -- from 0, in the kind's order of fields\n"
    "  field TEXT NOT NULL,            -- or 'outcome', or 'invariant NAME'\n"
    "  first_index INTEGER,            -- flat, from 0\n"
    "  original TEXT,                  -- the values there; floats as hex bits\n"
    "  port TEXT,\n"
    "  differing INTEGER,              -- how many elements\n"
    "  original_length INTEGER NOT NULL,\n"
    "  port_length INTEGER NOT NULL,\n"
    "  summary TEXT NOT NULL,\n"
    "  PRIMARY KEY (failure, position)\n"
    ") WITHOUT ROWID",

    "CREATE VIEW mismatches AS\n"
    "  SELECT g.run, g.kind, f.case_text, d.field, d.first_index, d.original, d.port, d.differing,\n"
    "         d.original_length, d.port_length, d.summary\n"
    "  FROM groups g JOIN failures f ON f.group_id = g.id JOIN differences d ON d.failure = f.id",

    "CREATE TABLE samples ( -- the very first failures of each group, in full\n"
    "  failure INTEGER PRIMARY KEY REFERENCES failures,\n"
    "  picture BLOB,                   -- PNG\n"
    "  original BLOB NOT NULL,         -- the fields as JSON, packed\n"
    "  original_size INTEGER NOT NULL, -- sqlar_uncompress(original, original_size) unpacks it\n"
    "  port BLOB NOT NULL,\n"
    "  port_size INTEGER NOT NULL\n"
    ")",

    "CREATE TABLE batches ( -- every case of a run with its verdict, in the order run\n"
    "  id INTEGER PRIMARY KEY,\n"
    "  run INTEGER NOT NULL REFERENCES runs,\n"
    "  lines BLOB NOT NULL,            -- packed; each is a letter (m, h, x, e, s), a space and a case\n"
    "  size INTEGER NOT NULL\n"
    ")",
    "CREATE INDEX batches_by_run ON batches (run)",

    "CREATE TABLE inputs ( -- how many cases had each value of each input that has few values\n"
    "  run INTEGER NOT NULL REFERENCES runs,\n"
    "  group_id INTEGER NOT NULL,      -- 0 for all the run's cases of the kind\n"
    "  kind TEXT NOT NULL,\n"
    "  key TEXT NOT NULL,\n"
    "  value TEXT NOT NULL,\n"
    "  cases INTEGER NOT NULL,\n"
    "  PRIMARY KEY (run, group_id, kind, key, value)\n"
    ") WITHOUT ROWID",

    "CREATE TABLE rates (\n"
    "  run INTEGER NOT NULL REFERENCES runs,\n"
    "  kind TEXT NOT NULL,\n"
    "  name TEXT NOT NULL,\n"
    "  trials INTEGER NOT NULL,\n"
    "  hits INTEGER NOT NULL,\n"
    "  expected INTEGER NOT NULL,      -- hits, in millionths\n"
    "  variance INTEGER NOT NULL,      -- likewise\n"
    "  PRIMARY KEY (run, kind, name)\n"
    ") WITHOUT ROWID",

    "CREATE TABLE coverage ( -- of the original, one row a function\n"
    "  run INTEGER NOT NULL REFERENCES runs,\n"
    "  address INTEGER NOT NULL,\n"
    "  function TEXT NOT NULL,\n"
    "  flags BLOB NOT NULL,            -- a byte a word: 1 ran, 2 taken, 4 not taken, 8 branch, 16 padding\n"
    "  listing BLOB NOT NULL,          -- packed; a line of disassembly an instruction\n"
    "  listing_size INTEGER NOT NULL,\n"
    "  PRIMARY KEY (run, address)\n"
    ")",

    "CREATE TABLE parts ( -- the shards in a run that `merge` made\n"
    "  run INTEGER NOT NULL REFERENCES runs,\n"
    "  shard INTEGER NOT NULL,\n"
    "  uid TEXT NOT NULL,              -- of the run that it came from\n"
    "  items INTEGER NOT NULL,\n"
    "  items_done INTEGER NOT NULL,\n"
    "  taken TEXT,                     -- while unfinished: the sums merged so far, as JSON\n"
    "  PRIMARY KEY (run, shard)\n"
    ") WITHOUT ROWID",
    NULL,
};

const eep_added_table eep_added_tables[] = {
    {2, "port_files ( -- the files that the port consisted of when the run began\n"
        "  run INTEGER NOT NULL REFERENCES runs,\n"
        "  path TEXT NOT NULL,\n"
        "  hash TEXT NOT NULL,\n"
        "  PRIMARY KEY (run, path)\n"
        ") WITHOUT ROWID"},
    {2, "stalls ( -- a run that --time-limit stopped before it had finished anything\n"
        "  run INTEGER PRIMARY KEY REFERENCES runs,\n"
        "  seconds REAL NOT NULL           -- how long it had waited\n"
        ")"},
    {0},
};
