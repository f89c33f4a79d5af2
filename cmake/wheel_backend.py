"""What pip calls to build the Python package (PEP 517). It runs CMake, and needs nothing from PyPI."""

import base64
import csv
import hashlib
import io
import os
import re
import shlex
import subprocess
import sysconfig
import tarfile
import tempfile
import zipfile
from pathlib import Path

SOURCE = Path(__file__).resolve().parents[1]
VERSION, SUMMARY = re.findall(r'project\(eeparity VERSION (\S+)[^"]*"(.*)"', (SOURCE / "CMakeLists.txt").read_text())[0]
NAME = f"eeparity-{VERSION}"
# The library is loaded with ctypes, so one wheel serves every version of Python.
TAG = "py3-none-" + re.sub(r"\W", "_", sysconfig.get_platform())


def _metadata() -> dict[str, bytes]:
    """The files of the .dist-info folder, but for RECORD."""
    fields = (f"Metadata-Version: 2.1\nName: eeparity\nVersion: {VERSION}\nSummary: {SUMMARY}\nLicense: MIT\n"
              "Requires-Python: >=3.10\nDescription-Content-Type: text/markdown\n\n")
    return {
        "METADATA": fields.encode() + (SOURCE / "README.md").read_bytes(),
        "LICENSE": (SOURCE / "LICENSE").read_bytes(),
        "WHEEL": f"Wheel-Version: 1.0\nGenerator: eeparity\nRoot-Is-Purelib: false\nTag: {TAG}\n".encode(),
        "entry_points.txt": b"[console_scripts]\neeparity = eeparity.__main__:main\n",
    }


def _compile(build: Path) -> None:
    options = ["-DBUILD_TESTING=OFF", "-DCMAKE_BUILD_TYPE=Release", "-DCMAKE_C_FLAGS_RELEASE=-O2 -DNDEBUG",
               *shlex.split(os.environ.get("CMAKE_ARGS", ""))]
    try:
        subprocess.run(["cmake", "-S", SOURCE, "-B", build, *options], check=True)
        subprocess.run(["cmake", "--build", build, "-j", str(os.cpu_count() or 1)], check=True)
    except (OSError, subprocess.CalledProcessError):
        packages = re.findall(r"^build_packages=\((.*?)\)", (SOURCE / "x").read_text(), re.M | re.S)[0].split()
        libraries = " ".join(package for package in packages if package.endswith("-dev"))
        raise SystemExit("eeparity could not be compiled. It needs a C compiler, CMake and the headers of some "
                         f"libraries. On Debian:\n    sudo apt install gcc make cmake pkg-config {libraries}") from None


def _package(build: Path) -> dict[str, Path]:
    """The package's files by their names in it. The program looks for share/ beside itself, as in a build."""
    files = {path.name: path for path in (build / "python/eeparity").iterdir()}
    files |= {str(path.relative_to(build)): path for path in [build / "eeparity", *build.glob("share/**/*")]}
    return {name: path for name, path in sorted(files.items()) if path.is_file()}


def prepare_metadata_for_build_wheel(metadata_directory: str, config_settings: object = None) -> str:
    folder = Path(metadata_directory, f"{NAME}.dist-info")
    folder.mkdir()
    for name, content in _metadata().items():
        (folder / name).write_bytes(content)
    return folder.name


def build_wheel(wheel_directory: str, config_settings: object = None, metadata_directory: object = None) -> str:
    with tempfile.TemporaryDirectory() as build:
        _compile(Path(build))
        files = {f"eeparity/{name}": path.read_bytes() for name, path in _package(Path(build)).items()}
    files |= {f"{NAME}.dist-info/{name}": content for name, content in _metadata().items()}

    record = io.StringIO()
    rows = csv.writer(record)
    for name, content in files.items():
        digest = base64.urlsafe_b64encode(hashlib.sha256(content).digest()).decode().rstrip("=")
        rows.writerow([name, f"sha256={digest}", len(content)])
    rows.writerow([f"{NAME}.dist-info/RECORD", "", ""])
    files[f"{NAME}.dist-info/RECORD"] = record.getvalue().encode()

    wheel = Path(wheel_directory, f"{NAME}-{TAG}.whl")
    with zipfile.ZipFile(wheel, "w") as archive:
        for name, content in files.items():
            entry = zipfile.ZipInfo(name)
            entry.external_attr = (0o100755 if name == "eeparity/eeparity" else 0o100644) << 16
            archive.writestr(entry, content, zipfile.ZIP_DEFLATED)
    return wheel.name


def build_sdist(sdist_directory: str, config_settings: object = None) -> str:
    """Packs only what git tracks: a checkout may also hold a user's disc."""
    tracked = subprocess.run(["git", "ls-files", "-z"], cwd=SOURCE, check=True, stdout=subprocess.PIPE, text=True)
    sdist = Path(sdist_directory, f"{NAME}.tar.gz")
    with tarfile.open(sdist, "w:gz") as archive:
        for name in tracked.stdout.split("\0")[:-1]:
            archive.add(SOURCE / name, f"{NAME}/{name}")
        metadata = _metadata()["METADATA"]
        entry = tarfile.TarInfo(f"{NAME}/PKG-INFO")
        entry.size = len(metadata)
        archive.addfile(entry, io.BytesIO(metadata))
    return sdist.name
