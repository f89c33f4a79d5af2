"""Builds a scene file in which each model has the dummies that dummies.tsv gives it.

Everything else in the file is there to mislead a careless reader.
"""

import struct
from random import Random

import tsv
from tsv import Row

HEADER, INDEX, END, TEXTURE, ANIMATION, MODEL, LINK = 0x0001, 0x0002, 0x0005, 0x0300, 0x0700, 0x0800, 0x0A00
OBJECT_TRACK, MATERIAL_TRACK = 0x0102, 0x0202
TAG = 0xCCCC
MOST_HOPS = 16
MODEL_TYPES = (0, 0x40, 0x200, 0x400, 0x640, 2, 0x42, 4, 6, 8)
NEAR_MISSES = ("OBJ_floor", "OBJ_wall0", "OBJ_0ppg1", "OBJ_o_fountain_l0_1", "OBJ_0ps4", "OBJ_0pp")


def words(*values: int) -> bytes:
    return struct.pack(f"<{len(values)}I", *values)


def padded(size: int) -> int:
    return (size + 3) // 4 * 4


def chunk(kind: int, payload: bytes, size_error: int = 0, tag: int = TAG) -> bytes:
    return struct.pack("<HHI", kind, tag, len(payload) // 4 + size_error) + payload


class Scene:
    def __init__(self, name: str, version: int) -> None:
        self.name, self.version = name, version
        self.random = Random(name)
        self.objects = [""]
        self.links: list[bytes] = []

    def new_object(self, name: str) -> int:
        self.objects.append(name)
        return len(self.objects) - 1

    def reach(self, name: str, hops: int, alias: str = "OBJ_link") -> int:
        """Returns an object that stands, through a chain of links, for the one with this name."""
        target = self.objects.index(name) if name in self.objects else self.new_object(name)
        for _ in range(hops):
            link = self.new_object(f"{alias}{len(self.objects)}")
            self.links.append(chunk(LINK, words(link, 0, target), tag=self.random.choice((TAG, 0))))
            target = link
        return target

    def noise(self, size: int) -> bytes:
        """Bytes that mean nothing; a large run repeats, so that it compresses."""
        block = self.random.randbytes(min(size, 4096))
        return (block * (size // 4096 + 1))[:size]

    def wrong_size(self) -> int:
        return self.random.choice((-2, -1, 1, 50))

    def texture(self, extra_levels: int, size: int) -> bytes:
        payload = words(self.new_object(f"TEX_{len(self.objects)}"))
        payload += self.noise(8 if self.version >= 0x92 else 4)
        payload += self.noise(2) + bytes([extra_levels]) + self.noise(5)
        for level in range(extra_levels + 1):
            count = size // 4 >> 2 * level
            payload += self.noise(4) + words(count) + self.noise(4 * count)
        return chunk(TEXTURE, payload, self.wrong_size())

    def model_part(self, kind: int, vertices: int, weighted: int) -> bytes:
        if kind & 2:
            header = self.noise(8) + words(vertices) + self.noise(4) + words(weighted)
        elif kind & 4:
            header = self.noise(4) + words(vertices, weighted)
        else:
            header = b"" if kind & 8 else self.noise(8) + words(vertices)

        if kind & 4 and weighted:
            entries = self.noise(8 * weighted)
            return header + entries + self.noise(4 * weighted + sum(4 for last in entries[7::8] if last & 2))
        if kind & 4:
            return header + self.noise(padded(4 + 6 * vertices) + 8 * vertices)
        if kind & 8:
            indices = 7
            body = self.noise(padded(6 * vertices) + 12 * (indices // 3)) if vertices else b""
            return header + words(vertices, indices) + body
        arrays = sum(not kind & bit for bit in (0x40, 0x200, 0x400))
        return header + self.noise(padded(6 * vertices) + 4 * vertices * arrays)

    def model(self, kind: int) -> bytes:
        # Before version 0x100 the high byte is stored too, but does not count.
        in_effect = kind if self.version >= 0x100 else kind & 0xFF
        parts = [self.model_part(in_effect, *shape) for shape in ((5, 0), (0, 0), (8, 6))]
        header = words(self.new_object(f"MDL_{len(self.objects)}")) + self.noise(4)
        header += struct.pack("<HH", kind, len(parts)) + self.noise(8)
        return chunk(MODEL, header + b"".join(parts), self.wrong_size())

    def track(self, kind: int, target: int) -> bytes:
        payload = words(target) + self.noise(4 * self.random.randrange(4))
        return chunk(kind, payload, tag=self.random.choice((TAG, 0)))

    def animation(self, model: Row) -> bytes:
        targets = [self.reach(pattern.replace("*", f"_{copy}" if copy else ""), self.hops())
                   for column, pattern in tsv.DUMMIES.items() for copy in range(int(model[column]))]
        targets.append(self.reach(self.random.choice(NEAR_MISSES), 0))
        # A link that is named like a dummy, and a dummy in a track of another kind: neither counts.
        targets.append(self.reach("OBJ_wall0", 1, alias="OBJ_0ppi_link"))
        tracks = [self.track(OBJECT_TRACK, target) for target in targets]
        tracks.append(self.track(MATERIAL_TRACK, self.reach("OBJ_0ppm", 0)))
        self.random.shuffle(tracks)
        body = b"".join(tracks)
        return chunk(ANIMATION, words(self.new_object(model["model"]), 1, len(body) // 4) + body)

    def hops(self) -> int:
        return self.random.choices((0, 1, 2, 3, MOST_HOPS), weights=(8, 8, 4, 2, 1))[0]

    def preamble(self) -> bytes:
        header = struct.pack("<4s32sH2x3I", b"CCSF", self.name.encode(), self.version, 0, 1, 0)
        files = [b"", f"{self.name}.max".encode()]
        index = words(len(files), len(self.objects)) + b"".join(struct.pack("32s", name) for name in files)
        index += b"".join(struct.pack("<30sH", name.encode(), bool(name)) for name in self.objects)
        return chunk(HEADER, header) + chunk(INDEX, index)


def build(name: str, version: int, models: list[Row], texture_bytes: int) -> bytes:
    scene = Scene(name, version)
    artwork = [scene.texture(0, 64), scene.texture(2, texture_bytes), *map(scene.model, MODEL_TYPES)]
    body = artwork + [scene.animation(model) for model in models] + scene.links
    scene.random.shuffle(body)
    return scene.preamble() + b"".join(body) + chunk(END, words(1)) + scene.noise(64)
