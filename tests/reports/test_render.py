"""`render`, and its two kinds of file."""

import re
import shlex
import struct
import sys
import xml.etree.ElementTree as ET
import zlib

import harness
from toy import PORT, TARGET, TYPE_7, ToyTest

DIFFERENT, GREEN = bytes.fromhex("e0115f"), bytes.fromhex("00ff00")
FIELD = "field words=0,13,26 server=0"


def predict(method, left, up, corner):
    if method != 4:
        return (0, left, up, (left + up) // 2)[method]
    return min((left, up, corner), key=lambda value: abs(left + up - corner - value))


def read_png(data):
    """Returns the width and the RGB bytes."""
    assert data[:8] == b"\x89PNG\r\n\x1a\n" and data[24:26] == b"\x08\x02"
    width, height = struct.unpack(">II", data[16:24])
    packed, at = b"", 8
    while at < len(data):
        size, name = struct.unpack_from(">I4s", data, at)
        packed += data[at + 8:at + 8 + size] if name == b"IDAT" else b""
        at += size + 12
    raw, stride = zlib.decompress(packed), 3 * width
    pixels, above = bytearray(), bytes(stride + 3)
    for start in range(0, height * (stride + 1), stride + 1):
        row = bytearray(3) + raw[start + 1:start + 1 + stride]
        for i in range(3, stride + 3) if raw[start] else ():
            row[i] = (row[i] + predict(raw[start], row[i - 3], above[i], above[i - 3])) & 255
        pixels += row[3:]
        above = row
    return width, pixels


def read_svg(data):
    """Paints the strokes as a browser would."""
    root = ET.fromstring(data)
    width = int(root.get("width"))
    pixels = bytearray(b"\x01\x02\x03" * width * int(root.get("height")))
    for group in root:
        colour = bytes.fromhex(group.get("stroke")[1:])
        for path in group:
            x, y, height = 0, 0.0, int(path.get("stroke-width"))
            for dx, dy, length in re.findall(r"[Mm](-?\d+) ([\d.]+)h(\d+)", path.get("d")):
                x, y = x + int(dx), y + float(dy)
                for row in range(int(y - height / 2), int(y + height / 2)):
                    pixels[3 * (row * width + x):3 * (row * width + x + int(length))] = colour * int(length)
                x += int(length)
    return width, pixels


def count(picture, colour):
    pixels = picture[1]
    return sum(pixels[i:i + 3] == colour for i in range(0, len(pixels), 3))


class Toy(ToyTest):
    def render(self, case, bug="", name="out.png"):
        self.done = self.eeparity("render", case, "-o", name, "--target", TARGET, "--port-cmd", PORT,
                                  env=self.prepare([case], bug))
        return (read_svg if name.endswith("svg") else read_png)((self.dir / name).read_bytes())

    def test_the_third_panel_shows_what_the_other_two_do_not_share(self):
        for bug, green, different in ("", 2 * 140, 0), (TYPE_7, 140 + 150, 10):
            picture = self.render("sum n=7 type=7", bug)
            self.assertEqual((count(picture, GREEN), count(picture, DIFFERENT)), (green, different))

    def test_svg_has_the_pixels_of_png(self):
        self.assertEqual(self.render("sum n=7 type=7", TYPE_7, "out.svg"), self.render("sum n=7 type=7", TYPE_7))

    def test_a_side_that_fails_is_not_drawn(self):
        self.assertEqual(count(self.render("sum n=7 type=7", "os._exit(3)"), GREEN), 140)
        self.assertIn("the port gave no result (fault)", self.done.stderr)
        self.assertEqual(count(self.render("sum n=999 type=2"), GREEN), 10)
        self.assertIn("the original gave no result (hang)", self.done.stderr)

    def test_without_an_original_the_port_stands_alone(self):
        self.assertLess(self.render("coin n=1")[0], 2 * 200)


class Hack(harness.CommandTest):
    def marked(self, case, *options):
        self.eeparity("render", case, "-o", "out.svg", *options)
        return "#e0115f" in (self.dir / "out.svg").read_text()

    def test_each_drawn_kind_has_no_mark_until_a_port_changes_one_bit(self):
        for case, field in [(FIELD, "heights"), ("dungeon seed=1 type=0 levels=2 rooms=7 server=0", "rooms.x"),
                            ("story event=14 index=0", "map.next")]:
            with self.subTest(case):
                self.write("reply.json", self.eeparity("dump", "--side", "port", case).stdout)
                script = ("import json; input(); reply = json.load(open('reply.json'));"
                          f"reply['fields'][{field!r}][0] ^= 1; print(json.dumps(reply))")
                self.assertFalse(self.marked(case))
                self.assertTrue(self.marked(case, "--port-cmd", shlex.join([sys.executable, "-Sc", script])))

    def test_the_cases_in_the_help_exist(self):
        examples = self.eeparity("render", "--help").stdout.partition("with the default target")[2]
        cases = re.findall(r"eeparity render ('.*?'(?: --kind \w+)?)", examples)
        self.assertEqual(len(cases), 3)
        for case in cases:
            self.assertFalse(self.marked(*shlex.split(case)))

    def test_refusals(self):
        for args, cause in [
            ([FIELD], "-o"),
            (["init type=0 weather=0", "-o", "out.png"], "has no picture"),
            (["field type=4", "-o", "out.png"], "field"),
            ([FIELD, "-o", "no/folder.png"], "No such file"),
        ]:
            self.refused(["render", *args], cause)
        self.assertFalse((self.dir / "out.png").exists())


if __name__ == "__main__":
    harness.main()
