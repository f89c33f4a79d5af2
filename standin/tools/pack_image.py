"""Makes an ISO 9660 image of a disc's folder with genisoimage, the same bytes on every run."""

import argparse
import os
import shutil
import struct
import subprocess
import tempfile
from pathlib import Path

DATE = 1_000_000_000
DATE_TEXT = b"2001090901464000\0"
DESCRIPTOR = 16 * 2048
VOLUME_SIZE, VOLUME_DATES = DESCRIPTOR + 80, (DESCRIPTOR + 813, DESCRIPTOR + 830, DESCRIPTOR + 864)


def mend_descriptor(path: Path, understate: bool) -> None:
    image = bytearray(path.read_bytes())
    # genisoimage has no option for these three.
    for offset in VOLUME_DATES:
        image[offset:offset + len(DATE_TEXT)] = DATE_TEXT
    if understate:
        # Retail discs claim fewer sectors than they have. This one's last files lie beyond the claim.
        sectors = len(image) // 2048 // 2
        image[VOLUME_SIZE:VOLUME_SIZE + 8] = struct.pack("<I", sectors) + struct.pack(">I", sectors)
    path.write_bytes(image)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("genisoimage")
    parser.add_argument("folder", type=Path)
    parser.add_argument("image", type=Path)
    parser.add_argument("--understate", action="store_true", help="record too small a volume size")
    args = parser.parse_args()

    # An image records each file's time, and the build needs the folder's own times left alone.
    with tempfile.TemporaryDirectory() as scratch:
        copy = Path(shutil.copytree(args.folder, Path(scratch) / "disc"))
        for path in (*copy.rglob("*"), copy):
            os.utime(path, (DATE, DATE))
        # It warns that the two dots of STANDIN.ELF.syms break the standard, so it is heard only on failure.
        done = subprocess.run([args.genisoimage, "-no-pad", "-iso-level", "2", "-allow-multidot",
                               "-sysid", "PLAYSTATION", "-V", "STANDIN", "-o", args.image, copy],
                              env=os.environ | {"TZ": "UTC"}, capture_output=True, text=True)
    if done.returncode != 0:
        raise SystemExit(done.stderr)
    mend_descriptor(args.image, args.understate)


if __name__ == "__main__":
    main()
