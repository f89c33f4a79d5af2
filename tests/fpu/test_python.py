"""eeparity.fpu, against the vectors and against the number format as the manual defines it."""

import csv
import math
import random
import struct
import unittest
from fractions import Fraction

from eeparity import fpu
from harness import VECTORS, main

BINARY = {"add": "add", "adda": "add", "sub": "sub", "suba": "sub", "mul": "mul", "mula": "mul", "div": "div",
          "rsqrt": "rsqrt", "min": "min", "max": "max"}
COMPARISONS = {"c.eq": "eq", "c.lt": "lt", "c.le": "le"}


def signed(word):
    return word - (word >> 31 << 32)


def compute(model, op, *words):
    acc, a, b = map(fpu.from_bits, words)
    if op in COMPARISONS:
        return int(getattr(model, COMPARISONS[op])(a, b))
    if op == "cvt.w.s":
        return model.to_int(a) & 0xFFFFFFFF
    if op == "cvt.s.w":
        return fpu.to_bits(model.from_int(signed(words[1])))
    if op in BINARY:
        return fpu.to_bits(getattr(model, BINARY[op])(a, b))
    if op in ("abs", "neg", "sqrt"):
        return fpu.to_bits(getattr(model, op)(a))
    return fpu.to_bits(getattr(model, op[:4])(acc, a, b))


class Floats(unittest.TestCase):
    def test_the_vectors(self):
        with open(VECTORS / "float-console.tsv") as file:
            rows = list(csv.DictReader(file, delimiter="\t"))
        self.assertEqual(len(rows), 6000)
        for row in rows:
            for model in fpu.manual, fpu.console:
                got = compute(model, row["op"], *(int(row[name], 16) for name in ("acc", "a", "b")))
                self.assertEqual(got, int(row[model.name], 16), (model, row))

    def test_bits_have_their_value_and_come_back(self):
        fractions = [0, 1, 0x3FFFFF, 0x400000, 0x400001, 0x7FFFFF, *random.Random(1).sample(range(1 << 23), 50)]
        for high in range(512):
            sign, exponent = divmod(high, 256)
            for fraction in fractions:
                bits = high << 23 | fraction
                size = (fraction + (exponent > 0) * 2**23) * Fraction(2) ** (max(exponent, 1) - 150)
                value = fpu.from_bits(bits)
                self.assertEqual((abs(value), math.copysign(1, value), fpu.to_bits(value)), (size, 1 - 2 * sign, bits))

    def test_other_numbers_round_to_nearest(self):
        for value, bits in [(0.1, 0x3DCCCCCD), (3, 0x40400000), (1 + 2**-24, 0x3F800000), (1 + 3 * 2**-24, 0x3F800002),
                            (-1e-60, 0x80000000), (2.0**128 - 2.0**103, 0x7F800000), (2.0**128 + 2.0**104, 0x7F800000),
                            (2.0**128 + 3 * 2.0**104, 0x7F800002), (2.0**129, 0x7FFFFFFF), (-10**400, 0xFFFFFFFF),
                            (math.inf, 0x7F800000), (-math.inf, 0xFF800000), (-math.nan, 0x7FC00000)]:
            self.assertEqual(fpu.to_bits(value), bits, value)

    def test_ieee_is_the_hosts_arithmetic(self):
        def single(value):
            return struct.unpack("f", struct.pack("f", value))[0]

        draw = random.Random(2).uniform
        for _ in range(500):
            a, b = single(draw(-99, 99)), single(draw(-99, 99))
            self.assertEqual([fpu.ieee.add(a, b), fpu.ieee.mul(a, b), fpu.ieee.div(a, b)],
                             [single(a + b), single(a * b), single(a / b)])
        self.assertEqual([fpu.ieee.div(1, 0), fpu.ieee.div(0, 0), fpu.ieee.mul(2.0**128, 0.5)],
                         [2.0**128, 1.5 * 2.0**128, 2.0**128])
        self.assertEqual([fpu.console.div(1, 0), fpu.console.mul(2.0**128, 0.5)], [fpu.MAX, 2.0**127])

    def test_fixed_point(self):
        self.assertEqual([fpu.console.from_fixed(-24, 4), fpu.console.to_fixed(-1.99, 4)], [-1.5, -31])

    def test_models_by_name(self):
        self.assertEqual(list(map(fpu.model, ["manual", "Console", "IEEE"])), [fpu.manual, fpu.console, fpu.ieee])

    def test_what_does_not_fit_is_refused(self):
        for error, function, *args in [
                (ValueError, fpu.from_bits, -1), (ValueError, fpu.from_bits, 1 << 32), (TypeError, fpu.from_bits, 1.5),
                (TypeError, fpu.to_bits, "1"), (ValueError, fpu.manual.from_int, 1 << 31),
                (TypeError, fpu.manual.from_int, 1.5), (ValueError, fpu.manual.to_fixed, 1, -1),
                (ValueError, fpu.model, "ps2")]:
            self.assertRaises(error, function, *args)


main()
