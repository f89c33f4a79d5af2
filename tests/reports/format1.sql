-- A database of format 1, as eeparity 1.0.0 wrote it, less all pictures but one. Never regenerate or edit it.
PRAGMA application_id = 1162170457;
PRAGMA user_version = 1;
PRAGMA journal_mode = wal;
PRAGMA foreign_keys=OFF;
BEGIN TRANSACTION;
CREATE TABLE runs (
  id INTEGER PRIMARY KEY,
  uid TEXT NOT NULL UNIQUE,       -- random; tells runs apart across databases
  started TEXT NOT NULL,          -- UTC, to the millisecond
  version TEXT NOT NULL,          -- of eeparity
  target TEXT NOT NULL,
  disc TEXT NOT NULL,
  disc_hash TEXT NOT NULL,
  symbols_hash TEXT NOT NULL,     -- of the original's symbols, wherever they came from; else ''
  is_game INTEGER NOT NULL,
  reference TEXT NOT NULL,        -- 'original', 'digests' or 'none'
  fpu TEXT NOT NULL,
  port TEXT NOT NULL,             -- 'built-in', a library or a command
  port_id TEXT NOT NULL,          -- --port-id, else a hash of the library or the built-in port, else ''
  port_version TEXT NOT NULL,     -- what the port's replies said, else ''
  adjustments TEXT NOT NULL,      -- options that change a verdict: --only, --ignore, --stub, ...
  sides TEXT NOT NULL,            -- the options that replay a case, each after a space
  selection TEXT NOT NULL,        -- which cases, in words
  selection_hash TEXT NOT NULL,   -- equal for the shards of one sweep
  shard INTEGER NOT NULL,         -- from 1; 0 for a run that `merge` made
  shards INTEGER NOT NULL,
  items INTEGER NOT NULL,         -- an item is a case, or an address with all its cases
  items_done INTEGER NOT NULL DEFAULT 0,
  cases INTEGER NOT NULL DEFAULT 0,
  matched INTEGER NOT NULL DEFAULT 0,
  held INTEGER NOT NULL DEFAULT 0,
  mismatched INTEGER NOT NULL DEFAULT 0,
  errors INTEGER NOT NULL DEFAULT 0,
  skipped INTEGER NOT NULL DEFAULT 0,
  covered INTEGER NOT NULL DEFAULT 0,  -- how many of the cases ran with --coverage
  warnings INTEGER NOT NULL DEFAULT 0, -- the original's misaligned accesses and overflowing adds
  instructions INTEGER NOT NULL DEFAULT 0,
  seconds REAL NOT NULL DEFAULT 0,
  cpu_seconds REAL NOT NULL DEFAULT 0,
  interpreter_seconds REAL NOT NULL DEFAULT 0
);
INSERT INTO runs VALUES(1,'fd3350a80bd0a9e58cdf8fc3a1e4abf0','2026-12-25T19:12:09Z','1.0.0','toy','reports_toy.elf','c591448a5efb2774d690a47cb264544d7fd02b68b3e10bdb5cd8101e23e2a12e','2fa6539b946628905a4faf3f405e729903f8629913b17442964a79f3c4173ecb',0,'original','manual','./port','','one',' --target sha256:44d3f433659dde0b',' --target ./toy.so --port-cmd ./port','--cases cases.txt','bd7eb29f6596aea8d099945e037fa9f1b8a4b62e2b2be89b40de3516bfcb7961',1,1,15,15,15,7,4,2,1,1,15,0,1140,0.17479286299999330367,0.011738254999999999522,0.00016758800000000000887);
INSERT INTO runs VALUES(2,'b0df4336d3ff61600667d892852bd3c1','2026-12-25T19:12:09Z','1.0.0','toy','reports_toy.elf','c591448a5efb2774d690a47cb264544d7fd02b68b3e10bdb5cd8101e23e2a12e','2fa6539b946628905a4faf3f405e729903f8629913b17442964a79f3c4173ecb',0,'original','manual','./port','','two',' --target sha256:44d3f433659dde0b',' --target ./toy.so --port-cmd ./port','--cases cases.txt','bd7eb29f6596aea8d099945e037fa9f1b8a4b62e2b2be89b40de3516bfcb7961',1,1,15,15,15,7,4,2,1,1,15,0,1140,0.24915360600016356329,0.01345004100000000112,0.00016984199999999999102);
INSERT INTO runs VALUES(3,'40215e9e70dcc732590fe52773eb959f','2026-12-25T19:12:09Z','1.0.0','toy','reports_toy.elf','c591448a5efb2774d690a47cb264544d7fd02b68b3e10bdb5cd8101e23e2a12e','2fa6539b946628905a4faf3f405e729903f8629913b17442964a79f3c4173ecb',0,'original','manual','./port','','two',' --target sha256:44d3f433659dde0b',' --target ./toy.so --port-cmd ./port','--cases cases.txt','bd7eb29f6596aea8d099945e037fa9f1b8a4b62e2b2be89b40de3516bfcb7961',1,2,8,8,8,5,2,0,1,0,8,0,1070,0.12396548500009885174,0.0030561579999999997914,0.00018475499999999998868);
INSERT INTO runs VALUES(4,'292883b02d921931bdf57afe2427d0b2','2026-12-25T19:12:10Z','1.0.0','toy','reports_toy.elf','c591448a5efb2774d690a47cb264544d7fd02b68b3e10bdb5cd8101e23e2a12e','2fa6539b946628905a4faf3f405e729903f8629913b17442964a79f3c4173ecb',0,'original','manual','./port','','two',' --target sha256:44d3f433659dde0b',' --target ./toy.so --port-cmd ./port','--cases cases.txt','bd7eb29f6596aea8d099945e037fa9f1b8a4b62e2b2be89b40de3516bfcb7961',2,2,7,5,5,2,0,2,0,1,5,0,70,0.32598494600006233667,0.021935327999999996995,8.8651000000000002151e-05);
INSERT INTO runs VALUES(5,'fb5d62e66321e4f8eefeb8addc89af77','2026-12-25T19:12:09Z','1.0.0','toy','reports_toy.elf','c591448a5efb2774d690a47cb264544d7fd02b68b3e10bdb5cd8101e23e2a12e','2fa6539b946628905a4faf3f405e729903f8629913b17442964a79f3c4173ecb',0,'original','manual','./port','','two',' --target sha256:44d3f433659dde0b',' --target ./toy.so --port-cmd ./port','--cases cases.txt','bd7eb29f6596aea8d099945e037fa9f1b8a4b62e2b2be89b40de3516bfcb7961',0,2,15,12,12,7,2,1,1,1,12,0,1126,0.31193599999999999106,0.015637999999999999123,0.00023599999999999999016);
CREATE TABLE groups ( -- the cases that did not match, by what went wrong first
  id INTEGER PRIMARY KEY,
  run INTEGER NOT NULL REFERENCES runs,
  verdict TEXT NOT NULL,          -- 'mismatched', 'error' or 'skipped'
  kind TEXT NOT NULL,
  cause TEXT NOT NULL,            -- the first field that differs, or a failure's first line
  cases INTEGER NOT NULL,         -- exact, however few `failures` keeps
  simplest TEXT NOT NULL,         -- the case of least cost, then the first in text order
  simplest_cost INTEGER NOT NULL,
  simplest_summary TEXT NOT NULL, -- its first difference, or its failure
  UNIQUE (run, verdict, kind, cause)
);
INSERT INTO "groups" VALUES(1,1,'skipped','sum','the port does not support this case',1,'sum n=3 type=7',14,'the port does not support this case');
INSERT INTO "groups" VALUES(2,1,'mismatched','sum','total',2,'sum n=5 type=7',14,'total: original 12, port 13');
INSERT INTO "groups" VALUES(3,1,'error','sum','the original hangs',1,'sum n=999 type=0',1000,replace('the original hangs\nthe budget of 1000 instructions is spent\n  at pc 0x00100050 in sum+0x50: nop','\n',char(10)));
INSERT INTO "groups" VALUES(4,2,'skipped','sum','the port does not support this case',1,'sum n=3 type=7',14,'the port does not support this case');
INSERT INTO "groups" VALUES(5,2,'mismatched','sum','total',2,'sum n=7 type=7',14,'total: original 14, port 15');
INSERT INTO "groups" VALUES(6,2,'error','sum','the original hangs',1,'sum n=999 type=0',1000,replace('the original hangs\nthe budget of 1000 instructions is spent\n  at pc 0x00100050 in sum+0x50: nop','\n',char(10)));
INSERT INTO "groups" VALUES(7,3,'error','sum','the original hangs',1,'sum n=999 type=0',1000,replace('the original hangs\nthe budget of 1000 instructions is spent\n  at pc 0x00100050 in sum+0x50: nop','\n',char(10)));
INSERT INTO "groups" VALUES(8,4,'skipped','sum','the port does not support this case',1,'sum n=3 type=7',14,'the port does not support this case');
INSERT INTO "groups" VALUES(9,4,'mismatched','sum','total',2,'sum n=7 type=7',14,'total: original 14, port 15');
INSERT INTO "groups" VALUES(10,5,'error','sum','the original hangs',1,'sum n=999 type=0',1000,replace('the original hangs\nthe budget of 1000 instructions is spent\n  at pc 0x00100050 in sum+0x50: nop','\n',char(10)));
INSERT INTO "groups" VALUES(11,5,'skipped','sum','the port does not support this case',1,'sum n=3 type=7',14,'the port does not support this case');
INSERT INTO "groups" VALUES(12,5,'mismatched','sum','total',1,'sum n=7 type=7',14,'total: original 14, port 15');
CREATE TABLE failures ( -- the first cases of each group of mismatches or errors
  id INTEGER PRIMARY KEY,
  group_id INTEGER NOT NULL REFERENCES groups,
  case_text TEXT NOT NULL,
  params TEXT,                    -- the raw inputs, as a case
  message TEXT,                   -- of the side that hung or faulted
  port_errors TEXT                -- the end of the port's standard error
);
INSERT INTO failures VALUES(1,2,'sum n=5 type=7','sum n=5 type=7',NULL,replace('wrong on purpose\n','\n',char(10)));
INSERT INTO failures VALUES(2,2,'sum n=7 type=7','sum n=7 type=7',NULL,replace('wrong on purpose\n','\n',char(10)));
INSERT INTO failures VALUES(3,3,'sum n=999 type=0','sum n=999 type=0',replace('the original hangs\nthe budget of 1000 instructions is spent\n  at pc 0x00100050 in sum+0x50: nop','\n',char(10)),NULL);
INSERT INTO failures VALUES(4,5,'sum n=7 type=7','sum n=7 type=7',NULL,replace('wrong on purpose\n','\n',char(10)));
INSERT INTO failures VALUES(5,5,'sum n=9 type=7','sum n=9 type=7',NULL,replace('wrong on purpose\n','\n',char(10)));
INSERT INTO failures VALUES(6,6,'sum n=999 type=0','sum n=999 type=0',replace('the original hangs\nthe budget of 1000 instructions is spent\n  at pc 0x00100050 in sum+0x50: nop','\n',char(10)),NULL);
INSERT INTO failures VALUES(7,7,'sum n=999 type=0','sum n=999 type=0',replace('the original hangs\nthe budget of 1000 instructions is spent\n  at pc 0x00100050 in sum+0x50: nop','\n',char(10)),NULL);
INSERT INTO failures VALUES(8,9,'sum n=7 type=7','sum n=7 type=7',NULL,replace('wrong on purpose\n','\n',char(10)));
INSERT INTO failures VALUES(9,10,'sum n=999 type=0','sum n=999 type=0',replace('the original hangs\nthe budget of 1000 instructions is spent\n  at pc 0x00100050 in sum+0x50: nop','\n',char(10)),NULL);
INSERT INTO failures VALUES(10,12,'sum n=7 type=7','sum n=7 type=7',NULL,replace('wrong on purpose\n','\n',char(10)));
INSERT INTO failures VALUES(11,9,'sum n=9 type=7','sum n=9 type=7',NULL,replace('wrong on purpose\n','\n',char(10)));
CREATE TABLE differences ( -- one row for each field of a failure that differs
  failure INTEGER NOT NULL REFERENCES failures,
  position INTEGER NOT NULL,      -- from 0, in the kind's order of fields
  field TEXT NOT NULL,            -- or 'outcome', or 'invariant NAME'
  first_index INTEGER,            -- flat, from 0
  original TEXT,                  -- the values there; floats as hex bits
  port TEXT,
  differing INTEGER,              -- how many elements
  original_length INTEGER NOT NULL,
  port_length INTEGER NOT NULL,
  summary TEXT NOT NULL,
  PRIMARY KEY (failure, position)
) WITHOUT ROWID;
INSERT INTO differences VALUES(1,0,'total',0,'12','13',1,1,1,'total: original 12, port 13');
INSERT INTO differences VALUES(2,0,'total',0,'14','15',1,1,1,'total: original 14, port 15');
INSERT INTO differences VALUES(4,0,'total',0,'14','15',1,1,1,'total: original 14, port 15');
INSERT INTO differences VALUES(5,0,'total',0,'16','17',1,1,1,'total: original 16, port 17');
INSERT INTO differences VALUES(8,0,'total',0,'14','15',1,1,1,'total: original 14, port 15');
INSERT INTO differences VALUES(10,0,'total',0,'14','15',1,1,1,'total: original 14, port 15');
INSERT INTO differences VALUES(11,0,'total',0,'16','17',1,1,1,'total: original 16, port 17');
CREATE TABLE samples ( -- the very first failures of each group, in full
  failure INTEGER PRIMARY KEY REFERENCES failures,
  picture BLOB,                   -- PNG
  original BLOB NOT NULL,         -- the fields as JSON, packed
  original_size INTEGER NOT NULL, -- sqlar_uncompress(original, original_size) unpacks it
  port BLOB NOT NULL,
  port_size INTEGER NOT NULL
);
INSERT INTO samples VALUES(1,X'89504e470d0a1a0a0000000d4948445200000290000000cc08020000004b0404a2000000017352474200aece1ce9000006b049444154789ceddd4d6edb46008661a9f03d62205ec40b03bd87d7bd4e2f9333f8240ea08d17be09b3202010a4480d29fe7dd2f3a0281c77cc19270c5f8d28abc7aaaa0e00c0befdb3f5020080eb041b000208360004106c000820d8001040b001208060034000c1068000820d0001041b000208360004106c000820d80010e069eb055cf6fcf2dafce5f7d7a96f58df7f5a61760058cd4e837dd83493cda95bf106804d1c47fdffb09bf5fafe3a3537b8f5c7ad012507395cdad14e3e4ec97ace9fec9bbd3985ed35007b3062875d58af73c807c6b7b2da1d5652cde129fae6ea465d9201d8bf11c16e6e58e78ddccaf78c5bd3f5cd6e7b0dc07e8cbb87bd50ccba879a76fcd673e0e743b566691d599501d8bf714f899f3fae23773190b328dccd9f877563dcf7e58537c8016057c6bde86cffba2f28936400eec0bd051b00ee92773a038000820d0001041b000208360004106c000820d8001040b001208060034000c1068000820d0001041b000208360004106c000820d8001040b001208060034000c10680004fdb4efffcf27a381cbebf4e3b394ec92cb5a5e7620fd639af48d7779e949c3f255715571e6a76d8001060e31df65c8f16d779d459cfd27cb40bd0a7646f7dfb181e871d36000418bdc3eeee2f9b8ffe9a8f0787efbb8cbd73333c63c92c7d47e81be951eddeccf5a7597296363fef0e224d25cfb1955f976e3f0397b8260fafa76f4cf948d7db69ecb00120c0881d76f92b214b3e337c3f7878aea692fbca256b9ef60a4fd637fc2735d7593a7c341ed35cd7a592b3ab64cc5c677bf971a6fded9bb666baecb00120c022af12ef3e4adaffe326affd7e3489672974955cbb4acef635af81aeb7d3d8610340808d7f0ebbcf9a3ff15c7e5f8a3df0fa5268ca7a378bf5e7ba2776d8001060c40ebb6fd73bedb152f7a70ca7dd652939ceb069bb79af69dccaf0eff9bc6769c94faff238caaf15b75f976e5f4ff98c6b1e67aeb91e931d360004385655b5f51a7ab95b49936735804766870d000176bdc306006a76d8001040b001208060034000c1068000820d0001041b00020836000418f15ee2c7e372cbe07195bf1180339025949f811f1f1f4b2e8407f5fefe5e38d20e1b000208360004106c000820d8001040b001208060034000c1068000820d0001041b00028c78a7b32baa82b7a13a16bfa5108c5572061e9c842ce5edededea98eadffffffcfe6f85c57097ecb001208060034000c1068000820d0001041b000208360004106c000820d8001040b00120c07cef74e60da4d89633904d7d7e7e5e1fe46dceb8811d360004106c000820d8001040b001208060034000c1068000820d0001041b000208360004106c000820d8001040b001208060034000c1068000820d0001041b000208360004106c000820d8001040b001208060034000c1068000820d0001041b000208360004106c000820d8001040b001208060034000c1068000820d0001041b000208360004106c000820d8001040b001208060034000c1068000820d0001041b000208360004106c000820d8001040b001208060034000c1068000820d0001041b000208360004106c000820d8001040b001208060034000c1068000820d0001041b000208360004106c000820d8001040b001208060034000c1068000820d0001041b000208360004106c000820d8001040b001208060034000c1068000820d0001041b000208360004106c000820d8001040b001208060034000c1068000820d00018e55556dbd0600e00a3b6c000820d8001040b001208060034000c1068000820d0001041b000208360004106c000820d8001040b001208060034000c1068000e382fdfcf23ad7989261d3ccb5c8ee974c3872fd55cb7db30353170e5b7385004cb6cd0efbfbebb4edc1272ca0e44bba2dfcfe3ad5ffeca488fb5f2100173d950fad2fe8f5bfcff53a5fe5ebcf948c1938fed501adb9ce9969cdd53c4eb343cd4576973761cd2dadec4d7b5c52b29eeef77ef1777ea11502b0816a8c1f3f7ff5fdf2fc716bccd5f113a6ae3ffef1f3d7c549e7fa78da9a2f1e61d4377bf13bed7ea6fbbd17ce72fb0a0158df881df664cb3dd77ade20cebe539c6bcd579f36986cc6efbdb96bbf7559002c63f1603733b0fe5dd269b766e75a735f02c73ef9bf1c910648312ed8adfba6cd1c36377c7d635a5ab5188ec7c5b92e1eb375a86e7abb6306e61a5ef3d5d9a7dd306e8d2cfcdebb77f4afaeb0f0c8006cee5855d5d66b58d6de8254b2bddec95201d88ffb0f3600dc01ef74060001041b000208360004106c000820d8001040b001208060034000c1068000820d0001041b000208360004106c000820d8001040b001208060034000c1068000820d0001fe021253587b59bea2960000000049454e44ae426082',X'7b22746f74616c223a31322c226563686f223a357d',21,X'7b22746f74616c223a31332c226563686f223a357d',21);
INSERT INTO samples VALUES(2,NULL,X'7b22746f74616c223a31342c226563686f223a377d',21,X'7b22746f74616c223a31352c226563686f223a377d',21);
INSERT INTO samples VALUES(4,NULL,X'7b22746f74616c223a31342c226563686f223a377d',21,X'7b22746f74616c223a31352c226563686f223a377d',21);
INSERT INTO samples VALUES(5,NULL,X'7b22746f74616c223a31362c226563686f223a397d',21,X'7b22746f74616c223a31372c226563686f223a397d',21);
INSERT INTO samples VALUES(8,NULL,X'7b22746f74616c223a31342c226563686f223a377d',21,X'7b22746f74616c223a31352c226563686f223a377d',21);
INSERT INTO samples VALUES(10,NULL,X'7b22746f74616c223a31342c226563686f223a377d',21,X'7b22746f74616c223a31352c226563686f223a377d',21);
INSERT INTO samples VALUES(11,NULL,X'7b22746f74616c223a31362c226563686f223a397d',21,X'7b22746f74616c223a31372c226563686f223a397d',21);
CREATE TABLE batches ( -- every case of a run with its verdict, in the order run
  id INTEGER PRIMARY KEY,
  run INTEGER NOT NULL REFERENCES runs,
  lines BLOB NOT NULL,            -- packed; each is a letter (m, h, x, e, s), a space and a case
  size INTEGER NOT NULL
);
INSERT INTO batches VALUES(1,1,X'789ccb55282ecd55c8b3355028a92c48b535e0ca850a184204cce102463015c5500163741526301515500153741566e82accd15558a0bbc312a62215266069095393a1909c9f9907723d826988601a2198c65c00f2e04710',233);
INSERT INTO batches VALUES(2,2,X'789ccb55282ecd55c8b3355028a92c48b535e0ca850a184204cce102463015c5500163741526e86698a2ab3083a9a8800a98a3abb04057610953910a13b0b484a9c95048cecfcc03b91ec13444308d104c632e00eff44710',233);
INSERT INTO batches VALUES(3,3,X'789ccb55282ecd55c8b3355028a92c48b535e0ca850a18a10b98a00b98a10b58c00452a10296969630a10c85e4fccc3ca098218269cc0500a9dc263c',126);
INSERT INTO batches VALUES(4,4,X'789ccb55282ecd55c8b3355428a92c48b535e72a860a18c30472a102a630810aa880394c0000e2c31516',68);
INSERT INTO batches VALUES(5,5,X'789ccb55282ecd55c8b3355028a92c48b535e0ca850a18a10b98a00b98a10b58c00452a10296969630a10c85e4fccc3ca098218269cc0500a9dc263c',126);
INSERT INTO batches VALUES(6,5,X'789ccb55282ecd55c8b3355428a92c48b535e72a860a18c30472a102a630810aa880394c0000e2c31516',68);
INSERT INTO batches VALUES(7,4,X'782073756d206e3d3920747970653d370a',17);
CREATE TABLE inputs ( -- how many cases had each value of each input that has few values
  run INTEGER NOT NULL REFERENCES runs,
  group_id INTEGER NOT NULL,      -- 0 for all the run's cases of the kind
  kind TEXT NOT NULL,
  key TEXT NOT NULL,
  value TEXT NOT NULL,
  cases INTEGER NOT NULL,
  PRIMARY KEY (run, group_id, kind, key, value)
) WITHOUT ROWID;
INSERT INTO inputs VALUES(1,0,'sum','type','0',6);
INSERT INTO inputs VALUES(1,0,'sum','type','7',5);
INSERT INTO inputs VALUES(1,1,'sum','type','7',1);
INSERT INTO inputs VALUES(1,2,'sum','type','7',2);
INSERT INTO inputs VALUES(1,3,'sum','type','0',1);
INSERT INTO inputs VALUES(2,0,'sum','type','0',6);
INSERT INTO inputs VALUES(2,0,'sum','type','7',5);
INSERT INTO inputs VALUES(2,4,'sum','type','7',1);
INSERT INTO inputs VALUES(2,5,'sum','type','7',2);
INSERT INTO inputs VALUES(2,6,'sum','type','0',1);
INSERT INTO inputs VALUES(3,0,'sum','type','0',6);
INSERT INTO inputs VALUES(3,7,'sum','type','0',1);
INSERT INTO inputs VALUES(4,0,'sum','type','7',5);
INSERT INTO inputs VALUES(4,8,'sum','type','7',1);
INSERT INTO inputs VALUES(4,9,'sum','type','7',2);
INSERT INTO inputs VALUES(5,0,'sum','type','0',6);
INSERT INTO inputs VALUES(5,0,'sum','type','7',4);
INSERT INTO inputs VALUES(5,10,'sum','type','0',1);
INSERT INTO inputs VALUES(5,11,'sum','type','7',1);
INSERT INTO inputs VALUES(5,12,'sum','type','7',1);
CREATE TABLE rates (
  run INTEGER NOT NULL REFERENCES runs,
  kind TEXT NOT NULL,
  name TEXT NOT NULL,
  trials INTEGER NOT NULL,
  hits INTEGER NOT NULL,
  expected INTEGER NOT NULL,      -- hits, in millionths
  variance INTEGER NOT NULL,      -- likewise
  PRIMARY KEY (run, kind, name)
) WITHOUT ROWID;
INSERT INTO rates VALUES(1,'coin','heads',4,2,2000000,1000000);
INSERT INTO rates VALUES(2,'coin','heads',4,2,2000000,1000000);
INSERT INTO rates VALUES(3,'coin','heads',2,2,1000000,500000);
INSERT INTO rates VALUES(5,'coin','heads',2,2,1000000,500000);
CREATE TABLE coverage ( -- of the original, one row a function
  run INTEGER NOT NULL REFERENCES runs,
  address INTEGER NOT NULL,
  function TEXT NOT NULL,
  flags BLOB NOT NULL,            -- a byte a word: 1 ran, 2 taken, 4 not taken, 8 branch, 16 padding
  listing BLOB NOT NULL,          -- packed; a line of disassembly an instruction
  listing_size INTEGER NOT NULL,
  PRIMARY KEY (run, address)
);
INSERT INTO coverage VALUES(1,1048576,'sum',X'010f010101010b01000000000101100101010101011010',X'789c7d90c10e82300c86ef7b8a1e76d038932e430d89f15d3ad84182801be8e2d3bb3141038987eed0bffbfbfda5b2bc0ec07b14c05fc6b602d02b7362dadc8153ec46093da244c4ac80b31b6e3bf45971614ddb314aff5d27d2b3472f91b927704b0236a1b79d667e76e44c3726f8cb85bfc2c95f61f2afa89ed543d86ec99ab5728c5cfda0b52993a8bf9633b2fa20c7aa978081ef11f9c6c8245965e3c02ade984effb9c7546f57c35e4a',344);
INSERT INTO coverage VALUES(1,1048668,'rare',X'0000',X'6a2030783030313030303634203c7461696c3e0a6e6f700a',24);
INSERT INTO coverage VALUES(1,1048676,'tail',X'0000',X'6a72202472610a6e6f700a',11);
INSERT INTO coverage VALUES(2,1048576,'sum',X'010f010101010b01000000000101100101010101011010',X'789c7d90c10e82300c86ef7b8a1e76d038932e430d89f15d3ad84182801be8e2d3bb3141038987eed0bffbfbfda5b2bc0ec07b14c05fc6b602d02b7362dadc8153ec46093da244c4ac80b31b6e3bf45971614ddb314aff5d27d2b3472f91b927704b0236a1b79d667e76e44c3726f8cb85bfc2c95f61f2afa89ed543d86ec99ab5728c5cfda0b52993a8bf9633b2fa20c7aa978081ef11f9c6c8245965e3c02ade984effb9c7546f57c35e4a',344);
INSERT INTO coverage VALUES(2,1048668,'rare',X'0000',X'6a2030783030313030303634203c7461696c3e0a6e6f700a',24);
INSERT INTO coverage VALUES(2,1048676,'tail',X'0000',X'6a72202472610a6e6f700a',11);
INSERT INTO coverage VALUES(3,1048576,'sum',X'010f010101010b01000000000101100101010101011010',X'789c7d90c10e82300c86ef7b8a1e76d038932e430d89f15d3ad84182801be8e2d3bb3141038987eed0bffbfbfda5b2bc0ec07b14c05fc6b602d02b7362dadc8153ec46093da244c4ac80b31b6e3bf45971614ddb314aff5d27d2b3472f91b927704b0236a1b79d667e76e44c3726f8cb85bfc2c95f61f2afa89ed543d86ec99ab5728c5cfda0b52993a8bf9633b2fa20c7aa978081ef11f9c6c8245965e3c02ade984effb9c7546f57c35e4a',344);
INSERT INTO coverage VALUES(3,1048668,'rare',X'0000',X'6a2030783030313030303634203c7461696c3e0a6e6f700a',24);
INSERT INTO coverage VALUES(3,1048676,'tail',X'0000',X'6a72202472610a6e6f700a',11);
INSERT INTO coverage VALUES(4,1048576,'sum',X'010d010101010b01000000000101100101010100001010',X'789c7d90c10e82300c86ef7b8a1e76d038932e430d89f15d3ad84182801be8e2d3bb3141038987eed0bffbfbfda5b2bc0ec07b14c05fc6b602d02b7362dadc8153ec46093da244c4ac80b31b6e3bf45971614ddb314aff5d27d2b3472f91b927704b0236a1b79d667e76e44c3726f8cb85bfc2c95f61f2afa89ed543d86ec99ab5728c5cfda0b52993a8bf9633b2fa20c7aa978081ef11f9c6c8245965e3c02ade984effb9c7546f57c35e4a',344);
INSERT INTO coverage VALUES(4,1048668,'rare',X'0000',X'6a2030783030313030303634203c7461696c3e0a6e6f700a',24);
INSERT INTO coverage VALUES(4,1048676,'tail',X'0000',X'6a72202472610a6e6f700a',11);
INSERT INTO coverage VALUES(5,1048576,'sum',X'010f010101010b01000000000101100101010101011010',X'789c7d90c10e82300c86ef7b8a1e76d038932e430d89f15d3ad84182801be8e2d3bb3141038987eed0bffbfbfda5b2bc0ec07b14c05fc6b602d02b7362dadc8153ec46093da244c4ac80b31b6e3bf45971614ddb314aff5d27d2b3472f91b927704b0236a1b79d667e76e44c3726f8cb85bfc2c95f61f2afa89ed543d86ec99ab5728c5cfda0b52993a8bf9633b2fa20c7aa978081ef11f9c6c8245965e3c02ade984effb9c7546f57c35e4a',344);
INSERT INTO coverage VALUES(5,1048668,'rare',X'0000',X'6a2030783030313030303634203c7461696c3e0a6e6f700a',24);
INSERT INTO coverage VALUES(5,1048676,'tail',X'0000',X'6a72202472610a6e6f700a',11);
CREATE TABLE parts ( -- the shards in a run that `merge` made
  run INTEGER NOT NULL REFERENCES runs,
  shard INTEGER NOT NULL,
  uid TEXT NOT NULL,              -- of the run that it came from
  items INTEGER NOT NULL,
  items_done INTEGER NOT NULL,
  taken TEXT,                     -- while unfinished: the sums merged so far, as JSON
  PRIMARY KEY (run, shard)
) WITHOUT ROWID;
INSERT INTO parts VALUES(5,1,'40215e9e70dcc732590fe52773eb959f',8,8,NULL);
INSERT INTO parts VALUES(5,2,'292883b02d921931bdf57afe2427d0b2',7,4,'{"checksum":987875011,"items_done":4,"cases":4,"matched":2,"held":0,"mismatched":1,"errors":0,"skipped":1,"covered":4,"warnings":0,"instructions":56,"microseconds":187971,"cpu_microseconds":12582,"interpreter_microseconds":51,"cases\nskipped\nsum\nthe port does not support this case":1,"input\nskipped\nthe port does not support this case\nsum\ntype\n7":1,"cases\nmismatched\nsum\ntotal":1,"input\nmismatched\ntotal\nsum\ntype\n7":1,"input\n\n\nsum\ntype\n7":4}');
CREATE INDEX failures_by_group ON failures (group_id);
CREATE VIEW mismatches AS
  SELECT g.run, g.kind, f.case_text, d.field, d.first_index, d.original, d.port, d.differing,
         d.original_length, d.port_length, d.summary
  FROM groups g JOIN failures f ON f.group_id = g.id JOIN differences d ON d.failure = f.id;
CREATE INDEX batches_by_run ON batches (run);
COMMIT;
