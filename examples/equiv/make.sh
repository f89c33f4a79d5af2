#!/bin/sh
# Makes a tiny decompilation project in the current folder, to try `eeparity equiv` on.
set -eu
sources=$(dirname "$0")

compile() {
    mipsel-linux-gnu-gcc -march=r5900 -mabi=eabi -mgp64 -mlong32 -msingle-float -mno-abicalls -fno-pic -fwrapv \
        -ffreestanding -G0 "$@"
}

mkdir -p build/src config
compile -O2 -nostdlib -static -no-pie -Wl,-e,main,-Ttext-segment=0x100000 "$sources/player.c" "$sources/item.c" \
    -o SLUS_123.45
mipsel-linux-gnu-nm -S SLUS_123.45 |
    awk 'NF == 4 { printf "%s = 0x%s; // size:0x%s%s\n", $4, $1, $2, $3 == "T" ? " type:func" : "" }' \
        >config/symbol_addrs.txt
mipsel-linux-gnu-strip SLUS_123.45

compile -O1 -DDECOMPILED -c "$sources/player.c" -o build/src/player.o
compile -O0 -c "$sources/item.c" -o build/src/item.o
cat >objdiff.json <<'END'
{"units": [{"name": "main/player", "base_path": "build/src/player.o"},
           {"name": "main/item", "base_path": "build/src/item.o"},
           {"name": "main/enemy"}]}
END
cat >equiv.txt <<'END'
# The menu has eight slots.
NextSlot: a0=0..7
void Damage(Player *p, s32 amount);
END
