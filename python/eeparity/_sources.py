"""The code of a target: its file and the local modules that it imports.

Each file is read once. Those bytes are hashed for the run's identity, compiled without regard to .pyc files, and
handed to the port's processes, so an edit during a run changes nothing in it.
"""

from __future__ import annotations

import ast
import hashlib
import importlib.util
import os
import sys
import traceback
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from importlib.machinery import PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

_PACKAGE = Path(__file__).parent
_SYSTEM_FOLDERS = ("/proc/", "/sys/", "/etc/", "/usr/share/")
_MOST_TRACEBACK = 1400  # bytes; a case's message holds about 2,000

running: Sources | None = None
"""The sources that this process was started to run."""


def describe(error: BaseException) -> str:
    """The traceback, with only the user's frames. If it is long, its middle is left out."""
    whole = traceback.TracebackException.from_exception(error)
    parts = [whole]
    for part in parts:
        part.stack[:] = [frame for frame in part.stack
                         if Path(frame.filename).parent != _PACKAGE and not frame.filename.startswith("<frozen")]
        parts += filter(None, (part.__cause__, part.__context__))
    text = "".join(whole.format()).rstrip().replace("\0", "\\0").encode(errors="backslashreplace")
    if len(text) > _MOST_TRACEBACK:
        text = text[:_MOST_TRACEBACK // 2] + b"\n  ...\n" + text[-_MOST_TRACEBACK // 2:]
    return text.decode(errors="ignore")


@dataclass
class Sources:
    file: str
    """The target's file, as it was named."""
    path: str
    """The same in full, with links followed."""
    search_path: list[str] = field(default_factory=list)
    files: dict[str, tuple[str, bytes]] = field(default_factory=dict)
    """By path: the module's name and the file's content."""
    data: dict[str, str] = field(default_factory=dict)
    """By path: the hash of each other file that was opened for reading while the target loaded."""
    sealed: bool = False

    @classmethod
    def of_file(cls, file: str) -> Sources:
        sources = cls(file, os.path.realpath(file))
        sources.search_path = [os.path.dirname(sources.path), *sys.path]
        sources._read("", sources.path)
        return sources

    @classmethod
    def of_module(cls, names: Mapping[str, Any]) -> Sources | None:
        """For a module that something else is importing. None if it has no file."""
        if not os.path.isfile(names.get("__file__") or ""):
            return None
        sources = cls.of_file(names["__file__"])
        sources.search_path = [*sys.path, os.path.dirname(sources.path)]
        if names.get("__package__") and names.get("__spec__"):
            sources.files[sources.path] = (names["__spec__"].name, sources.files[sources.path][1])
        sources._read_imports()
        return sources

    @property
    def id(self) -> str:
        """The same on any computer that has the same code."""
        parts = sorted((name, hashlib.sha256(content).hexdigest()) for name, content in self.files.values())
        parts += sorted((os.path.basename(path), digest) for path, digest in self.data.items()
                        if path not in self.files)
        return "sha256:" + hashlib.sha256(repr(parts).encode()).hexdigest()[:16]

    def run(self) -> ModuleType:
        """Imports the file as a script would be, and takes over this process's imports of local modules."""
        global running
        running = self
        get_code = SourceFileLoader.get_code

        def get_read_code(loader: SourceFileLoader, name: str) -> CodeType | None:
            if not self._is_local(loader.path):
                return get_code(loader, name)
            code: CodeType = compile(self._read(name, loader.path), loader.path, "exec", dont_inherit=True)
            return code

        setattr(SourceFileLoader, "get_code", get_read_code)
        sys.path[:] = self.search_path
        sys.argv[:] = [self.file]
        name, content = self.files[self.path]
        module = ModuleType(name or Path(self.path).stem)
        module.__file__, module.__package__ = self.path, name.rpartition(".")[0]
        sys.modules.setdefault(module.__name__, module)
        if not self.sealed:
            sys.addaudithook(self._note_data)
        exec(compile(content, self.path, "exec", dont_inherit=True), vars(module))
        return module

    def _note_data(self, event: str, arguments: tuple[Any, ...]) -> None:
        if self.sealed or event != "open" or isinstance(arguments[0], int) or arguments[2] & os.O_ACCMODE:
            return
        path = os.path.realpath(os.fsdecode(arguments[0]))
        if (path in self.data or path.endswith(".pyc") or path.startswith(_SYSTEM_FOLDERS)
                or not os.path.isfile(path) or not os.access(path, os.R_OK) or not self._is_local(path)):
            return
        self.data[path] = ""  # first, since reading it comes back here
        self.data[path] = hashlib.sha256(Path(path).read_bytes()).hexdigest()

    def seal(self) -> None:
        """Adds the modules that functions will import later, and compiled ones. No other can be imported after."""
        for name, module in list(sys.modules.items()):
            path = getattr(getattr(module, "__spec__", None), "origin", None)
            if isinstance(path, str) and path.endswith(".so") and self._is_local(path):
                self._read(name, path)
        self._read_imports()
        self.sealed = True

    def _is_local(self, path: str) -> bool:
        file = Path(os.path.realpath(path))
        if file.parent == _PACKAGE.resolve() or file.is_relative_to(Path(os.__file__).resolve().parent):
            return False
        folder = Path(self.path).parent
        parts = file.relative_to(folder).parts if file.is_relative_to(folder) else file.parts
        return not {"site-packages", "dist-packages"}.intersection(parts)

    def _read(self, name: str, path: str) -> bytes:
        path = os.path.realpath(path)
        if path not in self.files:
            if self.sealed:
                raise ImportError(f"{path} was not loaded with the target, so an edit of it would go unnoticed; "
                                  "import it at the top of the target's file")
            self.files[path] = (name, Path(path).read_bytes())
        return self.files[path][1]

    def _read_imports(self) -> None:
        done: set[str] = set()
        while waiting := self.files.keys() - done:
            for path in sorted(waiting):
                done.add(path)
                name, content = self.files[path]
                package = name if path.endswith("__init__.py") else name.rpartition(".")[0]
                for imported in _imports(content, package):
                    self._read_module(imported.split("."))

    def _read_module(self, parts: list[str]) -> None:
        """Reads a module and the packages above it, without running any."""
        folders: Sequence[str] = [] if parts[0] in sys.builtin_module_names else sys.path
        for depth, part in enumerate(parts):
            spec = PathFinder.find_spec(part, folders)
            if not spec or (spec.origin and not self._is_local(spec.origin)):
                return
            if spec.origin and os.path.isfile(spec.origin):
                self._read(".".join(parts[:depth + 1]), spec.origin)
            folders = list(spec.submodule_search_locations or ())


def _imports(content: bytes, package: str) -> list[str]:
    """Every name that an import statement could load. What is wrong with the file shows if it is ever imported."""
    names = []
    try:
        for node in ast.walk(ast.parse(content)):
            if isinstance(node, ast.Import):
                names += [alias.name for alias in node.names]
            elif isinstance(node, ast.ImportFrom) and (package or not node.level):
                base = importlib.util.resolve_name("." * node.level + (node.module or ""), package)
                names += [f"{base}.{alias.name}" for alias in node.names]
    except (SyntaxError, ValueError, ImportError):
        pass
    return names
